// Template tiling keys: a header lists the values of an entry's template parameters, and the key
// holds one field of bits for each, the first in the lowest bits.
#pragma once

#include <initializer_list>

#include "kernels/ascendc/kernel_operator.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

#define C_DT_FLOAT 0
#define C_DT_FLOAT16 1
#define C_DT_INT8 2
#define C_DT_INT32 3
#define C_DT_UINT8 4
#define C_DT_INT16 6
#define C_DT_UINT16 7
#define C_DT_UINT32 8
#define C_DT_INT64 9
#define C_DT_UINT64 10
#define C_DT_DOUBLE 11
#define C_DT_BOOL 12
#define C_DT_COMPLEX64 16
#define C_DT_BF16 27
#define C_DT_INT4 29
#define C_FORMAT_NCHW 0
#define C_FORMAT_NHWC 1
#define C_FORMAT_ND 2
#define C_FORMAT_NC1HWC0 3
#define C_FORMAT_FRACTAL_NZ 29

// The lists matter only where the spec leaves the entry's arguments to the key.
#ifdef TILETUNE_KEY_CHOOSES_ARGUMENTS
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                  \
  constexpr auto tiletune_decoded =                                     \
      ::tiletune::ascendc::keys::decode(TILING_KEY_VAR, {__VA_ARGS__}); \
  static_assert(sizeof(::tiletune::ascendc::keys::Publisher<tiletune_decoded>) != 0);
#define ASCENDC_TPL_SEL(...)                                                                     \
  static_assert(::tiletune::ascendc::keys::is_selected(::tiletune::ascendc::keys::published<>(), \
                                                       {__VA_ARGS__}),                           \
                "ASCENDC_TPL_SEL lists no kernel for the spec's tiling_key; change the key");
#else
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#endif

#define TILETUNE_KEY_FIELD(name, bits, is_indexed, ...) \
  ::tiletune::ascendc::keys::Field {                    \
    name, bits, is_indexed, { __VA_ARGS__ }             \
  }
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) TILETUNE_KEY_FIELD(#name, bits, true, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) TILETUNE_KEY_FIELD(#name, 1, false, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) TILETUNE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_ARGS_SEL(...) \
  { __VA_ARGS__ }
#define ASCENDC_TPL_UINT_SEL(name, ...) TILETUNE_KEY_FIELD(#name, 0, true, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_DTYPE_DECL
// These name no parameter.
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) TILETUNE_KEY_FIELD("", 0, false, )
#define ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_KERNEL_TYPE_SEL
#define ASCENDC_TPL_TILING_STRUCT_SEL ASCENDC_TPL_KERNEL_TYPE_SEL

namespace tiletune::ascendc::keys {

constexpr int kKeyBits = 64;
constexpr uint64_t kNoValue = ~uint64_t{0};

struct Field {
  const char* name;
  int bits;
  // The key holds a position among the values, which are then written as a form and its numbers.
  bool is_indexed;
  std::initializer_list<uint64_t> numbers;

  // Calls `visit(first, last)` for each run of values, in order.
  template <class Visit>
  constexpr void for_each_run(Visit visit) const {
    const uint64_t* at = numbers.begin();
    if (is_indexed && *at++ != ASCENDC_TPL_UI_LIST) {
      for (uint64_t ranges = *at++; ranges > 0; --ranges, at += 2) visit(at[0], at[1]);
    }
    for (; at != numbers.end(); ++at) visit(*at, *at);
  }

  [[nodiscard]] constexpr uint64_t value_at(uint64_t position) const {
    uint64_t value = kNoValue;
    for_each_run([&](uint64_t first, uint64_t last) {
      if (value == kNoValue && position <= last - first) value = first + position;
      position -= last - first + 1;
    });
    return value;
  }

  // The type of an input or output may be any.
  [[nodiscard]] constexpr bool lists(uint64_t value) const {
    bool found = false;
    for_each_run([&](uint64_t first, uint64_t last) {
      found = found || (first <= value && value <= last) ||
              (!is_indexed && first >= ASCENDC_TPL_INPUT(0));
    });
    return found;
  }
};

struct Decoded {
  const char* names[kKeyBits]{};
  uint64_t values[kKeyBits]{};
  int count = 0;
  bool is_declared = true;  // each value, and no bit is left over
};

constexpr Decoded decode(uint64_t key, std::initializer_list<Field> fields) {
  Decoded decoded;
  for (const Field& field : fields) {
    const uint64_t rest = field.bits < kKeyBits ? key >> field.bits : 0;
    const uint64_t code = field.bits < kKeyBits ? key - (rest << field.bits) : key;
    const uint64_t value = field.is_indexed ? field.value_at(code) : code;
    decoded.names[decoded.count] = field.name;
    decoded.values[decoded.count++] = value;
    decoded.is_declared = decoded.is_declared && field.lists(value);
    key = rest;
  }
  decoded.is_declared = decoded.is_declared && key == 0;
  return decoded;
}

constexpr bool is_selected(const Decoded& decoded,
                           std::initializer_list<std::initializer_list<Field>> selections) {
  for (const std::initializer_list<Field>& selection : selections) {
    bool fits = true;
    for (const Field& field : selection) {
      for (int i = 0; fits && i < decoded.count; ++i)
        fits =
            __builtin_strcmp(field.name, decoded.names[i]) != 0 || field.lists(decoded.values[i]);
    }
    if (fits) return true;
  }
  return false;
}

// The lists may stand in any namespace. A friend that they define can be found from all others.
struct Mailbox {
  friend constexpr const Decoded& delivered(Mailbox);
};

template <const Decoded& kDecoded>
struct Publisher {
  static_assert(kDecoded.is_declared,
                "the spec's tiling_key stands for no values of ASCENDC_TPL_ARGS_DECL; give the "
                "number that GET_TPL_TILING_KEY returns, or the arguments in the entry");
  friend constexpr const Decoded& delivered(Mailbox /*box*/) { return kDecoded; }
};

template <class Box = Mailbox>
constexpr const Decoded& published() {
  return delivered(Box{});
}

// Becomes whatever the entry's template parameter is.
template <int kIndex, class Box = Mailbox>
struct ValueAt {
  static_assert(kIndex < published<Box>().count,
                "the entry has more template parameters than ASCENDC_TPL_ARGS_DECL lists");

  template <class T>
  constexpr operator T() const {
    return static_cast<T>(published<Box>().values[kIndex]);
  }
};

}  // namespace tiletune::ascendc::keys

#define TILETUNE_TYPE_OF_ID(id, Type) \
  template <>                         \
  struct TypeFromId<id> {             \
    using type = Type;                \
  };

extern "C++" {
template <int kId>
struct TypeFromId {
  using type = void;
};
}

TILETUNE_TYPE_OF_ID(C_DT_FLOAT, float)
TILETUNE_TYPE_OF_ID(C_DT_FLOAT16, half)
TILETUNE_TYPE_OF_ID(C_DT_INT8, int8_t)
TILETUNE_TYPE_OF_ID(C_DT_INT32, int32_t)
TILETUNE_TYPE_OF_ID(C_DT_UINT8, uint8_t)
TILETUNE_TYPE_OF_ID(C_DT_INT16, int16_t)
TILETUNE_TYPE_OF_ID(C_DT_UINT16, uint16_t)
TILETUNE_TYPE_OF_ID(C_DT_UINT32, uint32_t)
TILETUNE_TYPE_OF_ID(C_DT_INT64, int64_t)
TILETUNE_TYPE_OF_ID(C_DT_UINT64, uint64_t)
TILETUNE_TYPE_OF_ID(C_DT_DOUBLE, double)
TILETUNE_TYPE_OF_ID(C_DT_BOOL, bool)
TILETUNE_TYPE_OF_ID(C_DT_BF16, bfloat16_t)
TILETUNE_TYPE_OF_ID(C_DT_INT4, AscendC::int4b_t)

#undef TILETUNE_TYPE_OF_ID
