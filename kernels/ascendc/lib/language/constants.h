// The rarer constants of the vendor's headers, with its types.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace AscendC {

constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = ONE_REPEAT_HALF_SIZE * MAX_REPEAT_TIMES;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = ONE_REPEAT_FLOAT_SIZE * MAX_REPEAT_TIMES;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr uint32_t BRCB_MAX_REPEAT_SIZE = BRCB_BROADCAST_NUMBER * MAX_REPEAT_TIMES;
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr int32_t HALF_FACTOR = 2, DOUBLE_FACTOR = 2;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1, VREDUCE_PER_REP_OUTPUT = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr int32_t DEFAULT_C0_SIZE = 32, DEFAULT_BLOCK_SIZE = 256, MIN_BLOCK_LEN = 1;
constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;
constexpr uint32_t TMP_UB_SIZE = 8192;
constexpr uint32_t TMP_UB_OFFSET = (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr std::size_t RESERVED_WORKSPACE = (__NPU_ARCH__ == 2002 ? 2 : 16) << 20;

}  // namespace AscendC
