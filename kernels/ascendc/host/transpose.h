// The host's side of the library's Transpose and of TransData.
#pragma once

#include <array>
#include <cstring>

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/transpose/volumes.h"

namespace tiletune::ascendc::host {

// The values of TransposeType that host code passes.
enum class Transposing : uint32_t {
  kSwapToNd = 1,
  kSwapToNz,
  kSplitToNz,
  kSplitToNd,
  kJoinToNd,
  kJoinToNz,
  kMatrix
};

// The shape is [B, N, S, H / N], or [H, W] for a matrix.
inline TempNeed transpose_need(const Query& q, Transposing type) {
  if (type < Transposing::kSwapToNd || type > Transposing::kMatrix)
    return refused("the type must be 1 to 7");
  if (q.dims.size() < (type == Transposing::kMatrix ? 2 : 4))
    return refused("the shape has too few axes");
  if (q.element_bytes != 2 && q.element_bytes != 4)
    return refused("an element must have 2 or 4 bytes");
  const int64_t square_bytes = 256 * q.element_bytes;
  if (type <= Transposing::kSwapToNz)
    return {square_bytes, divide_up(q.dims[2], 16) * square_bytes};
  const int64_t bytes = type == Transposing::kMatrix ? 0 : 2 * square_bytes;
  return {bytes, bytes};
}

// The tiling's fields have only numbers, and a meaning that depends on the type.
using TransposeFields = std::array<int64_t, 18>;

inline TransposeFields transpose_fields(const Query& q, Transposing type, int64_t temp_bytes) {
  const int64_t block = q.block_elements();
  if (type == Transposing::kMatrix)
    return {block, q.dims[0], q.dims[1], q.dims[0] / 16, q.dims[0], q.dims[1] / block};

  const int64_t batches = q.dims[0], heads = q.dims[1], rows = up(q.dims[2], 16);
  const int64_t head = q.dims[3], padded_head = up(head, 16);
  const int64_t joined = heads * head, padded_joined = up(joined, 16), split = heads * padded_head;
  // clang-format off
  if (type <= Transposing::kSwapToNz) {
    const int64_t at_once = temp_bytes / q.element_bytes / 256 * 16;  // rows
    const int64_t rounds = at_once == 0 ? 0 : rows / at_once;
    return {block, batches, heads, padded_head, rows, padded_head / 16,
            16 * at_once, at_once, 16 * rows, rounds, 16 * (rows - rounds * at_once),
            rows * padded_head, rows * split, split, 16 * heads, rounds * at_once * split};
  }
  if (type == Transposing::kSplitToNz) {
    return {block, batches, heads, head, 16 / block, joined,
            padded_joined / 16, rows / 16, padded_joined, rows, padded_head / 16, padded_head,
            padded_head - head, 16 * rows, split / 16, rows * split, rows * padded_joined};
  }
  if (type == Transposing::kSplitToNd) {
    return {block, batches, heads, head, joined, padded_joined / 16,
            rows / 16, padded_head / 16, padded_head, padded_head - head, 16 * rows, split / 16,
            rows * padded_head, 16 * padded_head, block * padded_head,
            rows * split, rows * padded_joined, 16 / block};
  }
  return {block, batches, heads, head, joined, padded_joined / 16,
          rows / 16, padded_head / 16, padded_joined, 16 * rows, 16 * padded_joined,
          block * padded_joined, rows * split, rows * padded_joined, 16 / block};
  // clang-format on
}

inline TempNeed trans_data_need(const Volumes& volumes, const Features& chip) {
  if (!chip.library_reductions) return refused("this chip's library has no TransData");
  if (volumes.refusal != nullptr) return refused(volumes.refusal);
  return {volumes.temp_bytes(), volumes.temp_bytes()};
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize,
                                      uint32_t transposeType, uint32_t& maxValue,
                                      uint32_t& minValue) {
  namespace host = tiletune::ascendc::host;
  host::transpose_need({srcShape.GetDims(), typeSize}, host::Transposing{transposeType})
      .give(maxValue, minValue);
}

inline void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                   uint32_t typeSize, uint32_t transposeType,
                                   tiling::ConfusionTransposeTiling& tiling) {
  namespace host = tiletune::ascendc::host;
  const host::Query query(srcShape.GetDims(), typeSize);
  const host::Transposing type{transposeType};
  if (host::transpose_need(query, type).refusal != nullptr) return;
  const host::TransposeFields fields = host::transpose_fields(query, type, stackBufferSize);
  std::array<uint32_t, std::tuple_size_v<host::TransposeFields>> words{};
  static_assert(sizeof words == sizeof tiling);
  std::copy(fields.begin(), fields.end(), words.begin());
  std::memcpy(static_cast<void*>(&tiling), words.data(), sizeof words);
}

// The older names.
inline void GetConfusionTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize,
                                               uint32_t transposeType, uint32_t& maxValue,
                                               uint32_t& minValue) {
  GetTransposeMaxMinTmpSize(srcShape, typeSize, transposeType, maxValue, minValue);
}

inline void GetConfusionTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                            uint32_t typeSize, uint32_t transposeType,
                                            tiling::ConfusionTransposeTiling& tiling) {
  GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, transposeType, tiling);
}

inline void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                                uint32_t typeSize,
                                                tiling::ConfusionTransposeTiling& tiling) {
  constexpr auto kMatrix = static_cast<uint32_t>(tiletune::ascendc::host::Transposing::kMatrix);
  GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, kMatrix, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                      const ge::Shape& srcShape, const ge::Shape& dstShape,
                                      ge::DataType dataType, const TransDataConfig& config,
                                      uint32_t& maxValue, uint32_t& minValue) {
  const bool has_16_bits = dataType == ge::DT_FLOAT16 || dataType == ge::DT_BF16 ||
                           dataType == ge::DT_INT16 || dataType == ge::DT_UINT16;
  return has_16_bits && tiletune::ascendc::host::trans_data_need(
                            {config, srcShape.GetDims(), dstShape.GetDims()}, platform.features())
                            .give(maxValue, minValue);
}

}  // namespace AscendC
