// The fields of a template tiling key, which host code puts together and a kernel takes apart.
#pragma once

#include <cstdint>
#include <initializer_list>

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

namespace tiletune::ascendc::keys {

constexpr int kKeyBits = 64;
constexpr uint64_t kNoValue = ~uint64_t{0};

struct Values {
  // The key holds a position among the values, which are then written as a form and its numbers.
  bool is_indexed;
  const uint64_t* begin;
  const uint64_t* end;

  // Calls `visit(first, last)` for each run of values, in order.
  template <class Visit>
  constexpr void for_each_run(Visit visit) const {
    const uint64_t* at = begin;
    if (is_indexed && *at++ != ASCENDC_TPL_UI_LIST) {
      for (uint64_t ranges = *at++; ranges > 0; --ranges, at += 2) visit(at[0], at[1]);
    }
    for (; at != end; ++at) visit(*at, *at);
  }

  [[nodiscard]] constexpr uint64_t value_at(uint64_t position) const {
    uint64_t value = kNoValue;
    for_each_run([&](uint64_t first, uint64_t last) {
      if (value == kNoValue && position <= last - first) value = first + position;
      position -= last - first + 1;
    });
    return value;
  }

  [[nodiscard]] constexpr uint64_t position_of(uint64_t value) const {
    uint64_t position = kNoValue;
    uint64_t passed = 0;
    for_each_run([&](uint64_t first, uint64_t last) {
      if (position == kNoValue && first <= value && value <= last)
        position = passed + value - first;
      passed += last - first + 1;
    });
    return position;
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

struct Field {
  const char* name;
  int bits;
  bool is_indexed;
  std::initializer_list<uint64_t> numbers;

  [[nodiscard]] constexpr Values values() const {
    return {is_indexed, numbers.begin(), numbers.end()};
  }
};

}  // namespace tiletune::ascendc::keys
