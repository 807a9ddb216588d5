// Applies a formula on floats to a tensor of halves or floats, in passes.
//
// The formulas have no branches and no Compare, which would need whole repeats. Where cases differ,
// they clamp, or multiply by a register of ones and zeros.
#pragma once

#include "kernels/ascendc/lib/copies.h"
#include "kernels/ascendc/lib/math/registers.h"
#include "kernels/ascendc/lib/math/temp_rules.h"

namespace tiletune::ascendc::lib::math {

// What a formula works with. For halves, and in place, y is x.
class Work {
 public:
  Work(Stream& stream, const Pass& pass, const Floats& from, const Floats& to, bool is_widened)
      : x(stream, from), y(stream, to), is_half(is_widened), stream_(stream), pass_(pass) {}

  [[nodiscard]] Register spare(uint32_t index) const {
    return {stream_, pass_.slot(index + (is_half ? 1 : 0))};
  }

  const Register x;
  Register y;
  const bool is_half;  // then x takes the first slot

 private:
  Stream& stream_;
  const Pass& pass_;
};

template <class T, class Formula>
void evaluate(const Pass& pass, const LocalTensor<T>& dst, const LocalTensor<T>& src,
              Formula formula) {
  Stream stream(pass.count);
  if constexpr (std::is_same_v<T, float>) {
    Work work(stream, pass, src[pass.first], dst[pass.first], false);
    formula(work);
    stream.finish();
  } else if constexpr (std::is_same_v<T, half>) {
    Work work(stream, pass, pass.slot(0), pass.slot(0), true);
    widen(pass.slot(0), src[pass.first], pass.count);
    barrier();
    formula(work);
    stream.finish();
    narrow(dst[pass.first], pass.slot(0), pass.count);
    barrier();
  }
}

// In registers a formula needs no temp buffer, but a few of the vendor's functions use
// `temp_bytes`.
template <class T>
void evaluate(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LocalTensor<uint8_t>& temp, uint32_t count, const TempRule& rule,
              void (*formula)(Work&), uint64_t temp_bytes = 0) {
  if (uses_registers()) {
    FunctionCall call{Function::kFormula, {dst, src}, count, 1, count, temp, temp_bytes};
    call.formula = formula;
    return in_registers(call);
  }
  in_passes<T>(temp, count, rule.used_each, rule.most_bytes(count),
               [&](const Pass& pass) { evaluate(pass, dst, src, formula); });
}

template <class T>
bool is_in_place(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  return dst.GetPhyAddr() == src.GetPhyAddr();
}

// The manual forbids this of nearly all functions, but most of the vendor's work all the same.
// It is for the others, none of which is in registers.
template <class T>
void require_apart(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  require(uses_registers() || !is_in_place(dst, src),
          "this function cannot work in place; give it another dst");
}

inline constexpr Interface kChosenAlgorithm{
    "Sin, Cos, Tanh, Atan, Erf or Fmod with a config", {}, {}, {}, kNumberTypes,
    "Of the types that the function takes without one"};

}  // namespace tiletune::ascendc::lib::math

// Declares Name(dst, src, sharedTmpBuffer, count) from kName, kNameCopies and a formula.
#define TILETUNE_FORMULA(Name, formula)                                                 \
  template <class T, bool isReuseSource = false>                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                       \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,                \
            tiletune::emu::Site site = tiletune::emu::caller()) {                       \
    namespace lib = tiletune::ascendc::lib;                                             \
    const auto call = lib::enter<lib::k##Name, T>(site);                                \
    lib::math::evaluate(dst, src, sharedTmpBuffer, count,                               \
                        {tiletune::ascendc::k##Name##Copies, sizeof(T), isReuseSource}, \
                        lib::math::formula);                                            \
  }

// The forms of Name whose third template argument is a Config. `run` makes the call.
#define TILETUNE_FORMS_WITH_CONFIG(Name, Config, run)                                              \
  template <class T, bool isReuseSource, const Config& config>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,                           \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    tiletune::ascendc::offered(tiletune::ascendc::lib::math::kChosenAlgorithm, site);              \
    run(dst, src, sharedTmpBuffer, count, site);                                                   \
  }                                                                                                \
  template <class T, bool isReuseSource, const Config& config>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,                  \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src, tiletune::ascendc::lib::stack_buffer(), count, site); \
  }                                                                                                \
  template <class T, bool isReuseSource, const Config& config>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                                           \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src, sharedTmpBuffer, src.GetSize(), site);                \
  }                                                                                                \
  template <class T, bool isReuseSource, const Config& config>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src, src.GetSize(), site);                                 \
  }

// The other forms of Name(dst, src0, src1, sharedTmpBuffer, count, site).
#define TILETUNE_FORMS_OF_TWO_SOURCES(Name)                                                       \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {                 \
    Name<T, isReuseSource>(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count, site); \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                                          \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    tiletune::ascendc::lib::require(src0.GetSize() == src1.GetSize(),                             \
                                    "without a count, the sources must have one size", site);     \
    Name<T, isReuseSource>(dst, src0, src1, sharedTmpBuffer, src0.GetSize(), site);               \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    Name<T, isReuseSource>(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), site);        \
  }
