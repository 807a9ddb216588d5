// Template tiling keys: a header lists the values of an entry's template parameters, and the key
// holds one field of bits for each, the first in the lowest bits.
#pragma once

#include <initializer_list>

#include "kernels/ascendc/kernel_operator.h"
#include "kernels/ascendc/lib/language/key_fields.h"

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
// It may stand before ASCENDC_TPL_ARGS_DECL, so it is only worked out for the call of the entry.
#define ASCENDC_TPL_SEL(...)                                                                \
  struct TiletuneSelection {                                                                \
    template <class Box>                                                                    \
    static constexpr uint64_t kernel_type() {                                               \
      constexpr auto kSelected = ::tiletune::ascendc::keys::select(                         \
          ::tiletune::ascendc::keys::published<Box>(), {__VA_ARGS__});                      \
      static_assert(kSelected.is_listed,                                                    \
                    "ASCENDC_TPL_SEL lists no kernel for this tiling key; change the key"); \
      return kSelected.kernel_type;                                                         \
    }                                                                                       \
  };                                                                                        \
  static_assert(sizeof(::tiletune::ascendc::keys::SelectionPublisher<TiletuneSelection>) != 0);
#else
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#endif

#define ASCENDC_TPL_ARGS_SEL(...) \
  { __VA_ARGS__ }
#define TILETUNE_KEY_TEXT(...) #__VA_ARGS__
#define TILETUNE_KEY_CHOICE(name, kind, ...)                                      \
  ::tiletune::ascendc::keys::Choice {                                             \
    name, ::tiletune::ascendc::keys::Choice::kind, TILETUNE_KEY_TEXT(__VA_ARGS__) \
  }
#define ASCENDC_TPL_UINT_SEL(name, ...) TILETUNE_KEY_CHOICE(#name, kIndexed, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) TILETUNE_KEY_CHOICE(#name, kPlain, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_BOOL_SEL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_BOOL_SEL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_BOOL_SEL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) \
  TILETUNE_KEY_CHOICE(#name, kKernelType, __VA_ARGS__)
// These name no parameter.
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) TILETUNE_KEY_CHOICE("", kKernelType, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) TILETUNE_KEY_CHOICE("", kPlain, )
#define ASCENDC_TPL_TILING_STRUCT_SEL ASCENDC_TPL_DETERMINISTIC_SEL

namespace tiletune::ascendc::keys {

// The vendor's build reads a selection as text, so it may hold a name that is defined nowhere.
struct Choice {
  enum Kind : uint8_t { kPlain, kIndexed, kKernelType };
  static constexpr int kMostNumbers = 64;

  const char* name;
  Kind kind;
  const char* text;

  // Returns how many there are; 0 unless the text is a short list of decimal numbers.
  constexpr int read(uint64_t (&numbers)[kMostNumbers]) const {
    int count = 0;
    for (const char* at = text; *at != '\0';) {
      if (*at == ',' || *at == ' ') {
        ++at;
        continue;
      }
      if (*at < '0' || *at > '9' || count == kMostNumbers) return 0;
      for (; *at >= '0' && *at <= '9'; ++at) numbers[count] = 10 * numbers[count] + (*at - '0');
      ++count;
    }
    return count;
  }

  // What cannot be read rules nothing out.
  [[nodiscard]] constexpr bool allows(uint64_t value) const {
    uint64_t numbers[kMostNumbers]{};
    const int count = read(numbers);
    return count == 0 || Values{kind == kIndexed, numbers, numbers + count}.lists(value);
  }

  [[nodiscard]] constexpr uint64_t first() const {
    uint64_t numbers[kMostNumbers]{};
    return read(numbers) == 0 ? kNoValue : numbers[0];
  }
};

struct Decoded {
  const char* names[kKeyBits]{};
  uint64_t values[kKeyBits]{};
  int count = 0;
  bool is_declared = true;  // each value, and no bit is left over

  [[nodiscard]] constexpr uint64_t value_of(const char* name) const {
    for (int i = 0; i < count; ++i) {
      if (__builtin_strcmp(name, names[i]) == 0) return values[i];
    }
    return kNoValue;
  }
};

constexpr Decoded decode(uint64_t key, std::initializer_list<Field> fields) {
  Decoded decoded;
  for (const Field& field : fields) {
    const uint64_t rest = field.bits < kKeyBits ? key >> field.bits : 0;
    const uint64_t code = field.bits < kKeyBits ? key - (rest << field.bits) : key;
    const uint64_t value = field.is_indexed ? field.values().value_at(code) : code;
    decoded.names[decoded.count] = field.name;
    decoded.values[decoded.count++] = value;
    decoded.is_declared = decoded.is_declared && field.values().lists(value);
    key = rest;
  }
  decoded.is_declared = decoded.is_declared && key == 0;
  return decoded;
}

struct Selected {
  bool is_listed = false;
  uint64_t kernel_type = kNoValue;
};

constexpr Selected select(const Decoded& decoded,
                          std::initializer_list<std::initializer_list<Choice>> selections) {
  for (const std::initializer_list<Choice>& selection : selections) {
    Selected selected{true};
    for (const Choice& choice : selection) {
      const uint64_t value = decoded.value_of(choice.name);
      if (choice.kind == Choice::kKernelType)
        selected.kernel_type = value == kNoValue ? choice.first() : value;
      selected.is_listed = value == kNoValue || choice.allows(value);
      if (!selected.is_listed) break;
    }
    if (selected.is_listed) return selected;
  }
  return {};
}

// The lists may stand in any namespace. A friend that they define can be found from all others.
struct Mailbox {
  friend constexpr const Decoded& delivered(Mailbox);
  friend constexpr auto delivered_selection(Mailbox);
};

template <const Decoded& kDecoded>
struct Publisher {
  static_assert(kDecoded.is_declared,
                "the tiling key stands for no values of ASCENDC_TPL_ARGS_DECL; give the number "
                "that GET_TPL_TILING_KEY returns");
  friend constexpr const Decoded& delivered(Mailbox /*box*/) { return kDecoded; }
};

template <class Box = Mailbox>
constexpr const Decoded& published() {
  return delivered(Box{});
}

template <class Selection>
struct SelectionPublisher {
  friend constexpr auto delivered_selection(Mailbox /*box*/) { return Selection{}; }
};

// The first form exists only after an ASCENDC_TPL_SEL.
template <class Box>
constexpr auto published_type(Box box) -> decltype(delivered_selection(box), uint64_t{}) {
  return decltype(delivered_selection(box))::template kernel_type<Box>();
}
template <class... Boxes>
constexpr uint64_t published_type(Boxes... /*boxes*/) {
  return kNoValue;
}

template <class Box = Mailbox>
void declare_selected_type() {
  constexpr uint64_t kType = published_type(Box{});
  if (kType == kNoValue) return;
  declare_kernel_type(
      kType == ASCENDC_TPL_MIX_AIC_1_2 ? KERNEL_TYPE_MIX_AIC_1_2 : KERNEL_TYPE_AIV_ONLY, true);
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
