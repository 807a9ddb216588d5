// What the generated caller of a user's kernel needs.
#pragma once

// The vendor's header brings these along, and kernels count on it.
#include <cfloat>
#include <climits>
#include <limits>
#include <utility>

#define TILETUNE_DEFINES_POINTER_HOOKS
#define TILETUNE_LIBRARY_ON_DEMAND
#include "kernels/ascendc/kernel_operator.h"
#include "kernels/ascendc/pointer_hooks.h"

// GCC would expand it in place, where no hook sees it.
#define __builtin_memset __wrap_memset

#define TILETUNE_LAUNCH(...) void()

// For the chip it expands to nothing, so some kernels give it no semicolon.
#undef KERNEL_TASK_TYPE_DEFAULT
#define KERNEL_TASK_TYPE_DEFAULT(type) TILETUNE_KERNEL_TYPE(type, false, true);

// They tell the automatic synchronisation which pipes a function uses.
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

// Kernels use these without an include. The C library's headers would also take names such as div
// and select, which may be entries.
#define assert(condition, ...) TILETUNE_ASSERT(condition)
#define __bf16 bfloat16_t
using uint = unsigned int;
using float16_t = half;
using float32_t = float;
using tiletune::ascendc::api::printf, tiletune::ascendc::api::PRINTF;
template <class T, class... None>  // the empty pack lets any other abs win
constexpr T abs(T value, None... /*none*/) {
  return value < T(0) ? T(-value) : value;
}

// Some kernels qualify these.
namespace tiletune::ascendc::api {
using ::bfloat16_t, ::GetTPipePtr, ::max, ::min;
}

namespace tiletune::ascendc {

// The initialisers of global variables run before any core does.
[[gnu::no_sanitize_thread, gnu::noinline]] inline void count_on_core(int operations,
                                                                     int divisions) {
  if (emu::running_core.machine != nullptr)
    emu::running_core.machine->count_arithmetic(operations, divisions);
}

// Called wherever kernels/user/source/arithmetic.h puts it, which may be in a constexpr function.
constexpr void count_block(int operations, int divisions) {
  if (!__builtin_is_constant_evaluated()) count_on_core(operations, divisions);
}

// Holds any 64-bit integer exactly.
using Number = long double;

// Becomes whatever the entry's parameter is: a pointer, or a struct by value.
struct AddressArgument {
  uint8_t* address;

  template <class T>
  operator T() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(address);
    } else {
      return *reinterpret_cast<const T*>(address);
    }
  }
};

template <class T>
constexpr bool kIsWhole = std::is_integral_v<std::decay_t<T>> || std::is_enum_v<std::decay_t<T>>;

struct NumberArgument {
  Number value;
  const char* complaint;

  template <class T>
  operator T() const {
    using Plain = std::conditional_t<std::is_enum_v<T>, int64_t, T>;
    const auto converted = static_cast<T>(static_cast<Plain>(value));
    check(converted);
    return converted;
  }

  // The vendor's setters would cut it silently. A bit-field shows that only once it is stored.
  template <class T>
  void check(T held) const {
    bool fits = false;
    if constexpr (kIsWhole<T>) {
      fits = static_cast<Number>(held) == value;
    } else {
      fits = __builtin_isinf(static_cast<double>(held)) == 0 || __builtin_isinf(value) != 0;
    }
    if (!fits) core().refuse(emu::Refusal::kRange, complaint, {});
  }
};

}  // namespace tiletune::ascendc
