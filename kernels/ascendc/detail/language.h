// What the vendor's compiler predefines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/ascendc/detail/tiling_macros.h"
#include "kernels/emulator/isa.h"
#include "kernels/emulator/values/float_formats.h"

#ifdef TILETUNE_DIALECT_CHECK  // the marks that kernels/user/compile/dialect.query looks for
#define cce_aicore annotate("device")
#define __aicore__ __attribute__((cce_aicore))
#define __global__ __attribute__((cce_aicore, used))
#define __BLOCK_LOCAL__ __aicore__
#else
#define __aicore__
#define __global__
#define __BLOCK_LOCAL__
#endif
#define __host_aicore__ __aicore__
#define __host__
#define __forceinline__ inline
#define __vector__
#define __gm__
#define __ubuf__
#define __mix__(cube, vector)
#define __cube__  // the launcher refuses such an entry, but the file may have others
#define __schedmode__(mode)
// Not a typedef: `const GM_ADDR` must point to const.
#define GM_ADDR uint8_t*

// The built-in kernels name no generation and are compiled once for all.
#ifdef __NPU_ARCH__
#if __NPU_ARCH__ == 2201
#define __CCE_AICORE__ 220
#define __DAV_VEC__ 1
#define __DAV_C220_VEC__ 1
#elif __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#define __DAV_VEC__ 1
#define __DAV_C310__ 1
#define __DAV_C310_VEC__ 1
#elif __NPU_ARCH__ == 3002
#define __CCE_AICORE__ 300
#define __DAV_M300__ 1
#else
#define __CCE_AICORE__ 200
#define __DAV_M200__ 1
#endif
#else
#define TILETUNE_EVERY_GENERATION
#define __NPU_ARCH__ 2201
#define __DAV_VEC__ 1
#define __CCE_AICORE__ (tiletune::emu::running_core.features->aicore)
#endif

// Where vector cores are apart from cube cores, a kernel is compiled for each kind in turn.
#ifdef __DAV_VEC__
constexpr int32_t g_coreType = 2;  // AIV
#else
constexpr int32_t g_coreType = 0;  // MIX
#endif
#define ASCEND_IS_AIV constexpr(g_coreType != 0)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType == 0)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)

#define TILETUNE_ASSERT(condition)                                                                \
  ((condition) ? void()                                                                           \
               : tiletune::ascendc::core().refuse(tiletune::emu::Refusal::kAssertion, #condition, \
                                                  {__FILE__, __LINE__}))
#define ascendc_assert(condition, ...) TILETUNE_ASSERT(condition)
#define ASSERT_MSG(condition, ...) TILETUNE_ASSERT(condition)
// The chip's build drops these. They are checked here unless the kernel only compiles without them.
#ifdef TILETUNE_EMPTY_ASSERTS
#define ASSERT(...)
#else
#define ASSERT(condition) TILETUNE_ASSERT(condition)
#endif
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#define ASCENDC_DEBUG_ASSERT(condition, ...) ASSERT(condition)
#define DEBUG_CODE(...)
#define KERNEL_LOG(...)
#define TILETUNE_JOIN_NOW(a, b) a##b
#define TILETUNE_JOIN(a, b) TILETUNE_JOIN_NOW(a, b)
#define TILETUNE_KERNEL_TYPE(type, is_keyed, applies)                             \
  [[maybe_unused]] const bool TILETUNE_JOIN(tiletune_kernel_type_, __COUNTER__) = \
      (applies) && tiletune::ascendc::declare_kernel_type(type, is_keyed)
#define KERNEL_TASK_TYPE_DEFAULT(type) TILETUNE_KERNEL_TYPE(type, false, true)
#define KERNEL_TASK_TYPE(key, type) TILETUNE_KERNEL_TYPE(type, true, TILING_KEY_IS(key))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };
enum event_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

namespace tiletune::ascendc {

inline emu::Machine& core() { return *emu::running_core.machine; }
inline const Features& chip() { return *emu::running_core.features; }

// Mixed arithmetic goes through float, by the implicit conversion.
template <class Format>
class Float16 {
 public:
  Float16() = default;
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  constexpr Float16(T value) : bits_(Format::encode(static_cast<double>(value))) {}
  template <class Other>
  constexpr explicit Float16(Float16<Other> value) : Float16(static_cast<float>(value)) {}
  constexpr operator float() const { return Format::decode(bits_); }

  constexpr Float16 operator-() const { return -static_cast<float>(*this); }
  constexpr Float16& operator+=(float other) { return *this = *this + other; }
  constexpr Float16& operator-=(float other) { return *this = *this - other; }
  constexpr Float16& operator*=(float other) { return *this = *this * other; }
  constexpr Float16& operator/=(float other) { return *this = *this / other; }

 private:
  std::uint16_t bits_;
};

#define TILETUNE_FLOAT16_OPERATOR(op)                                           \
  template <class Format>                                                       \
  constexpr Float16<Format> operator op(Float16<Format> a, Float16<Format> b) { \
    return static_cast<float>(a) op static_cast<float>(b);                      \
  }
TILETUNE_FLOAT16_OPERATOR(+)
TILETUNE_FLOAT16_OPERATOR(-)
TILETUNE_FLOAT16_OPERATOR(*)
TILETUNE_FLOAT16_OPERATOR(/)
#undef TILETUNE_FLOAT16_OPERATOR

}  // namespace tiletune::ascendc

using half = tiletune::ascendc::Float16<tiletune::emu::HalfFormat>;
using bfloat16_t = tiletune::ascendc::Float16<tiletune::emu::Bfloat16Format>;

// A template, so that it yields to the C library's where a file includes that.
template <class T, class = std::enable_if_t<std::is_same_v<T, float>>>
float sqrt(T value) {
  tiletune::ascendc::core().count_scalar_sqrt();
  return __builtin_sqrtf(value);
}

// The empty packs make these yield to any other function of the name.
template <class A, class B, class... None>
constexpr std::common_type_t<A, B> min(const A& a, const B& b, const None&... /*none*/) {
  return b < a ? b : a;
}
template <class A, class B, class... None>
constexpr std::common_type_t<A, B> max(const A& a, const B& b, const None&... /*none*/) {
  return a < b ? b : a;
}

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }

namespace tiletune::ascendc {

template <class T>
constexpr DType dtype_of() {
  constexpr bool kSigned = std::is_signed_v<T>;
  if (std::is_same_v<T, half>) return DType::kF16;
  if (std::is_same_v<T, bfloat16_t>) return DType::kBf16;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::kF32 : DType::kF64;
  if (sizeof(T) == 1) return kSigned ? DType::kI8 : DType::kU8;
  if (sizeof(T) == 2) return kSigned ? DType::kI16 : DType::kU16;
  if (sizeof(T) == 4) return kSigned ? DType::kI32 : DType::kU32;
  return kSigned ? DType::kI64 : DType::kU64;
}

template <class T>
std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
std::remove_cv_t<T> from_bits(std::uint64_t bits) {
  std::remove_cv_t<T> value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

}  // namespace tiletune::ascendc
