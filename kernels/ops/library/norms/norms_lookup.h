// The rules of the library's norms, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

// These functions take eps in the type of x.
inline const char* lost_eps(const Portion& p, uint32_t attribute) {
  constexpr float kRoundsToZero = 1.0F / (1 << 25);
  return p.element_bytes == 2 && p.attributes[attribute] <= kRoundsToZero ? "eps is 0 as an f16"
                                                                          : nullptr;
}

struct DeepNorm : Rules {
  enum Attribute : uint32_t { kBasicBlock = 1, kAlpha, kEps };

  static const char* refusal(const Portion& p) {
    if (p.columns == 1 || p.pitch > 2040) return "its padded rows must have 2 to 2040 elements";
    if (p.is_set(kBasicBlock) && (p.rows % 8 != 0 || p.columns % 64 != 0))
      return "basic_block needs rows in multiples of 64, and a multiple of 8 of them";
    return lost_eps(p, kEps);
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetDeepNormMaxMinTmpSize(shape({1, p.rows, p.pitch}), p.element_bytes,
                                      p.reuses_source(), p.is_set(kBasicBlock), range.most_bytes,
                                      range.least_bytes);
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::DeepNormTiling t;
    AscendC::GetDeepNormTilingInfo(shape({1, p.rows, p.pitch}), shape({1, p.rows, p.columns}),
                                   temp_bytes, p.element_bytes, p.reuses_source(),
                                   p.is_set(kBasicBlock), t);
    save(t, words);
  }
};

struct Normalize : Rules {
  static TempRange temp(const Portion& p) {
    constexpr uint32_t kGamma = 3;
    TempRange range = TempRange();
    AscendC::GetNormalizeMaxMinTmpSize(shape({p.rows, p.columns}),
                                       p.variant->form.element_bytes[kGamma], p.element_bytes,
                                       false, true, false, range.most_bytes, range.least_bytes);
    return range;
  }
};

struct LayerNormRstd : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetLayerNormMaxMinTmpSize(shape({p.rows, p.columns}), p.element_bytes, false, true,
                                       false, range.most_bytes, range.least_bytes);
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::LayerNormSeparateTiling t;
    AscendC::GetLayerNormNDTilingInfo(shape({p.rows, p.columns}), temp_bytes, p.element_bytes,
                                      false, true, t);
    save(t, words);
  }
};

// The vendor's sizes count floats as halves, and its tiling rounds the rows of a round up to a
// block of them, beyond the temp buffer. So it is asked for just that many, and then scaled.
struct LayerNormGrad : Rules {
  static const char* refusal(const Portion& p) { return lost_eps(p, 1); }
  static uint32_t row_bytes(const Portion& p) {
    return static_cast<uint32_t>(4 * p.pitch *
                                 (p.element_bytes == 2 ? 9
                                  : p.reuses_source()  ? 4
                                                       : 6));
  }
  static TempRange temp(const Portion& p) {
    TempRange range = {row_bytes(p), static_cast<uint32_t>(p.rows) * row_bytes(p)};
    if (p.in_registers())
      AscendC::GetLayerNormGradMaxMinTmpSize(shape({1, p.rows, p.pitch, p.columns}),
                                             p.element_bytes, p.reuses_source(), range.most_bytes,
                                             range.least_bytes);
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    const uint32_t block = kBlockBytes / p.element_bytes, rows = static_cast<uint32_t>(p.rows);
    const uint32_t fitting = temp_bytes / row_bytes(p);
    const uint32_t round = fitting >= rows    ? rows
                           : fitting >= block ? fitting / block * block
                                              : fitting;
    AscendC::tiling::LayerNormGradTiling t;
    AscendC::GetLayerNormGradNDTilingInfo(shape({1, p.rows, p.pitch, p.columns}),
                                          p.in_registers() ? temp_bytes : block * row_bytes(p),
                                          p.element_bytes, p.reuses_source(), t);
    if (p.in_registers()) return save(t, words);
    for (uint32_t* floats :
         {&t.oneCalSize, &t.tmpTensorBSHPos, &t.tmpTensorBSHSize, &t.pdVarTensorPos,
          &t.pdVarTensorSize, &t.pdMeanTensorPos, &t.pdMeanTensorSize, &t.x1TensorPos,
          &t.x1TensorSize, &t.x2TensorPos, &t.x2TensorSize, &t.x3TensorPos, &t.x3TensorSize,
          &t.tmpTensorPos, &t.tmpTensorSize, &t.tmpTensor1Pos, &t.tmpTensor1Size, &t.tmpTensor2Pos,
          &t.tmpTensor2Size})
      *floats = *floats / block * round;
    t.stackBufferSize = temp_bytes;
    t.nohCalSize = round;
    t.loopNum = rows / round;
    t.nohTailSize = rows % round;
    t.tailSize = t.nohTailSize * t.hLength;
    save(t, words);
  }
};

struct LayerNormGradBeta : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetLayerNormGradBetaMaxMinTmpSize(shape({1, p.rows, p.pitch, p.columns}),
                                               p.element_bytes, p.reuses_source(), range.most_bytes,
                                               range.least_bytes);
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::LayerNormGradBetaTiling t;
    AscendC::GetLayerNormGradBetaNDTilingInfo(shape({1, p.rows, p.pitch, p.columns}), temp_bytes,
                                              p.element_bytes, p.reuses_source(), t);
    save(t, words);
  }
};

struct BatchNorm : Rules {
  enum Attribute : uint32_t { kBasicBlock = 1, kEps };

  static const char* refusal(const Portion& p) {
    if (p.pitch != p.columns) return "its last two axes together must be a multiple of 32 B";
    if (p.is_set(kBasicBlock) &&
        (p.rows % 8 != 0 || p.rows >= 256 || p.columns % 64 != 0 || p.columns >= 2048))
      return "basic_block needs a batch in multiples of 8 under 256, and the other axes together "
             "in multiples of 64";
    return lost_eps(p, kEps);
  }
  static TempRange temp(const Portion& p) {
    const ge::Shape batch = shape({p.rows, 1, p.columns});
    TempRange range = TempRange();
    AscendC::GetBatchNormMaxMinTmpSize(batch, batch, p.element_bytes, false, range.most_bytes,
                                       range.least_bytes, p.is_set(kBasicBlock));
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    const ge::Shape batch = shape({p.rows, 1, p.columns});
    AscendC::tiling::BatchNormTiling t;
    AscendC::GetBatchNormNDTilingInfo(batch, batch, temp_bytes, p.element_bytes, false, t,
                                      p.is_set(kBasicBlock));
    save(t, words);
  }
};

struct WelfordFinalize : Rules {
  static const char* refusal(const Portion& p) {
    return p.pitch != p.columns ? "its length must be a multiple of 8" : nullptr;
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetWelfordFinalizeMaxMinTmpSize(shape({p.columns}), p.element_bytes, false,
                                             range.most_bytes, range.least_bytes);
    return range;
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
