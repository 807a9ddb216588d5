// Calls whose scalar may come first or second, and may be a value or one element of a tensor.
#pragma once

#include "kernels/ascendc/detail/compare_select.h"
#include "kernels/ascendc/extended/lane_calls.h"

namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // of two tensors, the one that stands for its first element
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

}  // namespace AscendC

namespace tiletune::ascendc {

template <class T>
inline constexpr bool kIsLocalTensor = false;
template <class T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

// Two operands, sorted into the vector and the scalar.
template <class T>
struct Mixed {
  AscendC::LocalTensor<T> vector;
  AscendC::LocalTensor<T> element;  // unset if the scalar is a value
  uint64_t scalar_bits = 0;
  bool scalar_is_first = false;

  [[nodiscard]] bool has_element() const { return element.view().buffer != emu::UbView::kUnset; }
};

template <class A, class B>
auto mixed(const A& a, const B& b, AscendC::BinaryConfig config) {
  static_assert(kIsLocalTensor<A> || kIsLocalTensor<B>, "one of the operands must be a tensor");
  using T = typename std::conditional_t<kIsLocalTensor<A>, A, B>::PrimType;
  if constexpr (!kIsLocalTensor<A>) {
    return Mixed<T>{b, {}, bits_of(static_cast<T>(a)), true};
  } else if constexpr (!kIsLocalTensor<B>) {
    return Mixed<T>{a, {}, bits_of(static_cast<T>(b)), false};
  } else {
    return config.scalarTensorIndex == 0 ? Mixed<T>{b, a, 0, true} : Mixed<T>{a, b, 0, false};
  }
}

template <class Dst, class T>
void issue_mixed(emu::Opcode opcode, const Sweep& sweep, Local<Dst> dst, const Mixed<T>& operands,
                 Site site) {
  if (operands.scalar_is_first && opcode == emu::Opcode::kSubs) opcode = emu::Opcode::kScalarSub;
  if (operands.scalar_is_first && opcode == emu::Opcode::kDivs) opcode = emu::Opcode::kScalarDiv;
  emu::Elementwise record =
      lane_record(opcode, sweep, dst, operands.vector,
                  operands.has_element() ? operands.element : operands.vector, site);
  record.scalar_bits = operands.scalar_bits;
  record.src1_is_scalar = operands.has_element();
  core().execute(record);
}

template <class T>
void compare_mixed(AscendC::CMPMODE mode, const Sweep& sweep, emu::UbView bits,
                   const Mixed<T>& operands, Site site) {
  using emu::Relation;
  constexpr Relation kMirrored[]{Relation::kGt, Relation::kLt, Relation::kEq,
                                 Relation::kGe, Relation::kLe, Relation::kNe};
  const Relation relation =
      operands.scalar_is_first ? kMirrored[static_cast<int>(mode)] : static_cast<Relation>(mode);
  refuse_unemulated<T>(site);
  core().execute(emu::Comparison{relation,
                                 dtype_of<T>(),
                                 bits,
                                 sweep.operand(1, operands.vector),
                                 {operands.element.view()},
                                 operands.scalar_bits,
                                 sweep.mask,
                                 sweep.repeats,
                                 site,
                                 operands.has_element()});
}

template <class T>
void select_mixed(const Sweep& sweep, Local<T> dst, emu::UbView bits, const Mixed<T>& operands,
                  Site site) {
  core().execute(emu::Selection{emu::SelectMode::kScalar,
                                dtype_of<T>(),
                                false,
                                sweep.operand(0, dst),
                                bits,
                                sweep.operand(operands.scalar_is_first ? 2 : 1, operands.vector),
                                {operands.element.view()},
                                operands.scalar_bits,
                                sweep.mask,
                                sweep.repeats,
                                site,
                                operands.has_element(),
                                operands.scalar_is_first});
}

}  // namespace tiletune::ascendc

#define TILETUNE_MIXED_CALL(Name)                                                                \
  template <class Unused = BinaryDefaultType, bool isSetMask = true,                             \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class A, class B>      \
  void Name(Local<T> dst, const A& a, const B& b, int32_t count, Site site = emu::caller()) {    \
    issue_mixed<T, T>(emu::Opcode::k##Name, counted<T>(count), dst, mixed(a, b, kConfig), site); \
  }                                                                                              \
  template <class Unused = BinaryDefaultType, bool isSetMask = true,                             \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class A, class B>      \
  void Name(Local<T> dst, const A& a, const B& b, Mask mask, uint8_t repeats,                    \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                        \
    issue_mixed<T, T>(emu::Opcode::k##Name, repeated(mask.argument(isSetMask), repeats, params), \
                      dst, mixed(a, b, kConfig), site);                                          \
  }

#define TILETUNE_MIXED_CAST(Name)                                                                \
  template <class Unused0 = BinaryDefaultType, class Unused1 = BinaryDefaultType,                \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class Dst, class A, class B>    \
  void Name(Local<Dst> dst, const A& a, const B& b, uint32_t count, Site site = emu::caller()) { \
    issue_mixed<Dst, float>(emu::Opcode::kMulsCast, counted<Dst, float>(count), dst,             \
                            mixed(a, b, kConfig), site);                                         \
  }

#define TILETUNE_MIXED_COMPARISON(Name)                                                          \
  template <class Unused0 = BinaryDefaultType, class Unused1 = BinaryDefaultType,                \
            bool isSetMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class D, \
            class A, class B>                                                                    \
  void Name(Local<D> dst, const A& a, const B& b, CMPMODE mode, uint32_t count,                  \
            Site site = emu::caller()) {                                                         \
    compare_mixed(mode, counted<D>(count), dst.view(), mixed(a, b, kConfig), site);              \
  }                                                                                              \
  template <class Unused0 = BinaryDefaultType, class Unused1 = BinaryDefaultType,                \
            bool isSetMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class D, \
            class A, class B>                                                                    \
  void Name(Local<D> dst, const A& a, const B& b, CMPMODE mode, Mask mask, uint8_t repeats,      \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                        \
    compare_mixed(mode, repeated(mask.argument(isSetMask), repeats, params), dst.view(),         \
                  mixed(a, b, kConfig), site);                                                   \
  }

namespace tiletune::ascendc::api {

TILETUNE_MIXED_CALL(Adds)
TILETUNE_MIXED_CALL(Subs)
TILETUNE_MIXED_CALL(Muls)
TILETUNE_MIXED_CALL(Divs)
TILETUNE_MIXED_CALL(Maxs)
TILETUNE_MIXED_CALL(Mins)
TILETUNE_MIXED_CALL(Ands)
TILETUNE_MIXED_CALL(Ors)
TILETUNE_MIXED_CAST(MulsCast)
TILETUNE_MIXED_CAST(FusedMulsCast)
TILETUNE_MIXED_COMPARISON(Compares)
TILETUNE_MIXED_COMPARISON(CompareScalar)

template <class Unused0 = BinaryDefaultType, class Unused1 = BinaryDefaultType,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class S, class A, class B>
void Select(Local<T> dst, Local<S> bits, const A& a, const B& b, SELMODE /*mode*/, uint32_t count,
            Site site = emu::caller()) {
  select_mixed<T>(counted<T>(count), dst, bits.view(), mixed(a, b, kConfig), site);
}

template <class Unused0 = BinaryDefaultType, class Unused1 = BinaryDefaultType,
          bool isSetMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T,
          class S, class A, class B>
void Select(Local<T> dst, Local<S> bits, const A& a, const B& b, SELMODE /*mode*/, Mask mask,
            uint8_t repeats, const BinaryRepeatParams& params, Site site = emu::caller()) {
  select_mixed<T>(repeated(mask.argument(), repeats, params), dst, bits.view(),
                  mixed(a, b, kConfig), site);
}

template <class T>
void Duplicate(Local<T> dst, Local<T> element, int32_t count, Site site = emu::caller()) {
  const emu::Operand whole{dst.view()};
  core().execute(emu::Elementwise{emu::Opcode::kDuplicate,
                                  dtype_of<T>(),
                                  dtype_of<T>(),
                                  whole,
                                  whole,
                                  {element.view()},
                                  counted<T>(count).mask,
                                  1,
                                  0,
                                  emu::Rounding::kNone,
                                  site,
                                  true});
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_MIXED_CALL
#undef TILETUNE_MIXED_CAST
#undef TILETUNE_MIXED_COMPARISON
