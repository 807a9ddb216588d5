// The host side of LayerNormGrad.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

// Of a round's size, in floats.
inline int64_t layernorm_grad_areas(const NormRows& rows, bool reuse) {
  return rows.is_narrow ? 9 : reuse ? 4 : 6;
}

// That the budget holds.
inline int64_t layernorm_grad_rows_in(const NormRows& rows, bool reuse, int64_t budget_bytes) {
  return budget_bytes / 4 / layernorm_grad_areas(rows, reuse) / rows.pitch;
}

// A round's means and variances must start on a block.
inline int64_t layernorm_grad_grain(const NormRows& rows) { return rows.is_narrow ? 16 : 8; }

inline TempNeed layernorm_grad_need(const NormRows& rows, bool reuse) {
  const int64_t row_bytes = 4 * layernorm_grad_areas(rows, reuse) * rows.pitch;
  const int64_t counted = rows.is_narrow ? row_bytes / 2 : row_bytes;
  TempNeed need{counted * std::min(rows.count(), rows.pitch),
                counted * std::max(rows.count(), rows.pitch)};
  need.really_min_bytes = row_bytes;
  if (rows.is_narrow) need.warnings.push_back("the vendor counts f32 scratch as 2 bytes");
  if (rows.count() < rows.pitch)
    need.warnings.push_back("the vendor's max_bytes grows with the square of the row length");
  const auto overruns = [&](int64_t bytes) {
    return std::max<int64_t>(bytes / row_bytes, 1) % layernorm_grad_grain(rows) != 0;
  };
  if (overruns(need.min_bytes) || overruns(need.max_bytes)) {
    need.warnings.push_back(
        rows.is_narrow ? "the vendor's tiling rounds up to 16 rows, and its kernel then writes "
                         "beyond the buffer; give a multiple of 576 B times the padded row length"
                       : "the vendor's tiling rounds up to 8 rows, and its kernel then writes "
                         "beyond the buffer; give a multiple of 192 B, or with reuse_source 128 B, "
                         "times the padded row length");
  }
  return need;
}

// In registers it keeps two rows, unless it may destroy those of its inputs.
inline TempNeed layernorm_grad_register_need(const NormRows& rows, bool reuse) {
  return exactly(reuse && !rows.is_narrow ? 0 : 8 * up(rows.pitch, 8));
}

inline TempNeed layernorm_grad_need(const Query& q) {
  if (q.in_registers()) return layernorm_grad_register_need(NormRows::of(q), q.reuses_source);
  return layernorm_grad_need(NormRows::of(q), q.reuses_source);
}

inline AscendC::tiling::LayerNormGradTiling layernorm_grad_tiling(const NormRows& rows, bool reuse,
                                                                  int64_t round_rows,
                                                                  int64_t budget_bytes) {
  auto t = describing<AscendC::tiling::LayerNormGradTiling>(rows);
  const uint32_t area = field(round_rows * rows.pitch);
  t.stackBufferSize = field(budget_bytes);
  t.nohCalSize = field(round_rows);
  t.loopNum = field(rows.count() / round_rows);
  t.nohTailSize = field(rows.count() % round_rows);
  t.tailSize = t.nohTailSize * t.hLength;
  t.oneCalSize = t.tmpTensorBSHSize = t.pdVarTensorSize = t.pdMeanTensorSize = area;
  t.x1TensorSize = t.x2TensorSize = t.x3TensorSize = area;
  t.tmpTensorSize = t.tmpTensor1Size = t.tmpTensor2Size = area;

  uint32_t position = 0;
  const auto place = [&](std::initializer_list<uint32_t*> areas) {
    for (uint32_t* next : areas) *next = std::exchange(position, position + area);
  };
  place({&t.tmpTensorBSHPos, &t.pdVarTensorPos, &t.pdMeanTensorPos});
  if (rows.is_narrow || !reuse) place({&t.x1TensorPos, &t.x2TensorPos});
  place({&t.x3TensorPos});
  if (rows.is_narrow) place({&t.tmpTensorPos, &t.tmpTensor1Pos, &t.tmpTensor2Pos});

  t.lastDimValueBack = __builtin_bit_cast(uint32_t, rows.reciprocal());
  t.lastDimValueBackMulTwo = __builtin_bit_cast(uint32_t, 2 * rows.reciprocal());
  return t;
}

// The kernel reads only the shape. The other fields are those of rounds of one element.
inline AscendC::tiling::LayerNormGradTiling layernorm_grad_register_tiling(const NormRows& rows,
                                                                           bool reuse,
                                                                           int64_t budget_bytes) {
  NormRows elements = rows;
  elements.sequence *= std::exchange(elements.pitch, 1);
  auto t = layernorm_grad_tiling(elements, reuse, 1, budget_bytes);
  t.sLength = field(rows.sequence);
  t.hLength = field(rows.pitch);
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [B, S, padded H, H].
inline void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                          const bool isReuseSource, uint32_t& maxValue,
                                          uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  const NormRows rows = NormRows::of(srcShape, typeSize);
  (platform_has_registers() ? layernorm_grad_register_need(rows, isReuseSource)
   : rows.pitch > 0         ? layernorm_grad_need(rows, isReuseSource)
                            : TempNeed{})
      .give(maxValue, minValue);
}

// All zeros if not one row fits. The rows of a round are rounded up, beyond the budget.
inline void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape,
                                         const uint32_t stackBufferSize, const uint32_t typeSize,
                                         const bool isReuseSource,
                                         tiling::LayerNormGradTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  const NormRows rows = NormRows::of(srcShape, typeSize);
  if (rows.is_empty()) return;
  if (platform_has_registers()) {
    tiling = layernorm_grad_register_tiling(rows, isReuseSource, stackBufferSize);
    return;
  }
  const int64_t round_rows =
      up(layernorm_grad_rows_in(rows, isReuseSource, stackBufferSize), layernorm_grad_grain(rows));
  if (round_rows > 0)
    tiling = layernorm_grad_tiling(rows, isReuseSource, round_rows, stackBufferSize);
}

}  // namespace AscendC
