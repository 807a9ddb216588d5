// Lets the host code in a kernel's file compile. It never runs, so nothing is done.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/ascendc/detail/language.h"

using aclError = int;
using aclrtStream = void*;
using aclrtContext = void*;
using aclFloat16 = uint16_t;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0;
enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST,
  ACL_MEM_MALLOC_HUGE_ONLY,
  ACL_MEM_MALLOC_NORMAL_ONLY
};
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE
};

#define TILETUNE_HOST_CALL(name)                \
  template <class... Arguments>                 \
  aclError name(Arguments&&... /*arguments*/) { \
    return ACL_SUCCESS;                         \
  }

TILETUNE_HOST_CALL(aclInit)
TILETUNE_HOST_CALL(aclFinalize)
TILETUNE_HOST_CALL(aclrtSetDevice)
TILETUNE_HOST_CALL(aclrtResetDevice)
TILETUNE_HOST_CALL(aclrtCreateStream)
TILETUNE_HOST_CALL(aclrtDestroyStream)
TILETUNE_HOST_CALL(aclrtSynchronizeStream)
TILETUNE_HOST_CALL(aclrtSynchronizeDevice)
TILETUNE_HOST_CALL(aclrtCreateContext)
TILETUNE_HOST_CALL(aclrtDestroyContext)
TILETUNE_HOST_CALL(aclrtMalloc)
TILETUNE_HOST_CALL(aclrtMallocHost)
TILETUNE_HOST_CALL(aclrtFree)
TILETUNE_HOST_CALL(aclrtFreeHost)
TILETUNE_HOST_CALL(aclrtMemcpy)
TILETUNE_HOST_CALL(aclrtMemcpyAsync)
TILETUNE_HOST_CALL(aclrtMemset)

#undef TILETUNE_HOST_CALL

inline float aclFloat16ToFloat(aclFloat16 bits) { return __builtin_bit_cast(half, bits); }
inline aclFloat16 aclFloatToFloat16(float value) {
  return __builtin_bit_cast(aclFloat16, half(value));
}
