// The rules of SoftMax's kin, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

struct SoftmaxKin : Rules {
  static const char* refusal(const Portion& p) {
    if (p.in_registers()) return nullptr;
    return p.columns > 16895 || (p.rows > 255 && p.columns >= 128 && p.columns < 512)
               ? "a repeat count passes 255 and is cut to 8 bits"
               : nullptr;
  }
  static ge::Shape padded(const Portion& p) { return shape({p.rows, p.pitch}); }
  static bool is_in_strips(const Portion& p) { return p.rows % 8 == 0 && p.columns % 64 == 0; }
};

struct LogSoftmax : SoftmaxKin {
  static TempRange temp(const Portion& p) {
    return {AscendC::GetLogSoftMaxMinTmpSize(padded(p), p.element_bytes, false),
            AscendC::GetLogSoftMaxMaxTmpSize(padded(p), p.element_bytes, false)};
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::LogSoftMaxTiling t;
    AscendC::LogSoftMaxTilingFunc(padded(p), p.element_bytes, temp_bytes, t);
    save(t, words);
  }
};

// Attribute 1 is front.
struct SoftmaxGradient : SoftmaxKin {
  static TempRange temp(const Portion& p) {
    return {AscendC::GetSoftMaxGradMinTmpSize(padded(p), p.element_bytes, p.is_set(1), false),
            AscendC::GetSoftMaxGradMaxTmpSize(padded(p), p.element_bytes, p.is_set(1), false)};
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::SoftMaxTiling t;
    AscendC::SoftMaxGradTilingFunc(padded(p), p.element_bytes, temp_bytes, t, p.is_set(1));
    save(t, words);
  }
};

// Attribute 1 is update.
struct FlashV1 : SoftmaxKin {
  static TempRange temp(const Portion& p) {
    return {AscendC::GetSoftMaxFlashMinTmpSize(padded(p), p.element_bytes, p.is_set(1), false),
            AscendC::GetSoftMaxFlashMaxTmpSize(padded(p), p.element_bytes, p.is_set(1), false)};
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::SoftMaxTiling t;
    AscendC::SoftMaxFlashTilingFunc(padded(p), p.element_bytes, temp_bytes, t, p.is_set(1));
    save(t, words);
  }
};

struct FlashV2 : SoftmaxKin {
  enum Attribute : uint32_t { kNarrowValues = 1, kUpdate, kBasicBlock, kPacked };

  static const char* refusal(const Portion& p) {
    if (p.is_set(kBasicBlock) && (!is_in_strips(p) || p.columns >= 2048))
      return "a basic block has a multiple of 8 rows, whose length is a multiple of 64 under 2048";
    if (!is_sound(p, tiling_in(p, temp(p).least_bytes)))
      return "its rounds would not start on blocks";
    return SoftmaxKin::refusal(p);
  }
  static TempRange temp(const Portion& p) {
    return {AscendC::GetSoftMaxFlashV2MinTmpSize(padded(p), p.element_bytes, value_bytes(p),
                                                 p.is_set(kUpdate), p.is_set(kBasicBlock),
                                                 p.is_set(kPacked)),
            AscendC::GetSoftMaxFlashV2MaxTmpSize(padded(p), p.element_bytes, value_bytes(p),
                                                 p.is_set(kUpdate), p.is_set(kBasicBlock),
                                                 p.is_set(kPacked))};
  }
  // In some sizes the vendor's rule gives rounds that its kernel gets wrong, so it is offered less.
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    const TempRange range = temp(p);
    uint64_t bytes = smaller(temp_bytes, larger(range.least_bytes, range.most_bytes));
    while (bytes > range.least_bytes && !is_sound(p, tiling_in(p, bytes)))
      bytes = larger(range.least_bytes, bytes - range.least_bytes / 2);
    save(tiling_in(p, bytes), words);
  }

 private:
  static uint32_t value_bytes(const Portion& p) { return p.is_set(kNarrowValues) ? 2 : 4; }
  static AscendC::tiling::SoftMaxTiling tiling_in(const Portion& p, uint64_t bytes) {
    AscendC::tiling::SoftMaxTiling t;
    AscendC::SoftMaxFlashV2TilingFunc(padded(p), p.element_bytes, value_bytes(p),
                                      static_cast<uint32_t>(bytes), t, p.is_set(kUpdate),
                                      p.is_set(kBasicBlock), p.is_set(kPacked));
    return t;
  }
  static bool is_sound(const Portion& p, const AscendC::tiling::SoftMaxTiling& t) {
    if (p.in_registers()) return true;
    if (p.is_set(kBasicBlock) && (t.tailM != 0 || t.splitM % 8 != 0)) return false;
    return !p.is_set(kPacked) || t.splitM == t.srcM ||
           t.splitM * p.element_bytes % kBlockBytes == 0;
  }
};

struct FlashV3 : SoftmaxKin {
  enum Attribute : uint32_t { kUpdate = 1, kAlpha };

  static const char* refusal(const Portion& p) {
    if (p.attributes[kAlpha] >= 1) return "alpha must be below 1";
    if (!is_in_strips(p) || p.columns < 512)
      return "it takes a multiple of 8 rows, whose length is a multiple of 64 from 512 on";
    return SoftmaxKin::refusal(p);
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetSoftMaxFlashV3MaxMinTmpSize(padded(p), p.element_bytes, sizeof(float),
                                            range.most_bytes, range.least_bytes, p.is_set(kUpdate));
    return range;
  }
  static void tile(const Portion& p, uint32_t temp_bytes, uint32_t* words) {
    AscendC::tiling::SoftMaxTiling t;
    AscendC::SoftMaxFlashV3TilingFunc(padded(p), p.element_bytes, sizeof(float), temp_bytes, t,
                                      p.is_set(kUpdate));
    save(t, words);
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
