// The rules of the library's TopK, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

struct TopK : Rules {
  enum Attribute : uint32_t { kCount = 1, kLargest, kSmallMode, kHasIndices };

  static const char* refusal(const Portion& p) {
    if (p.columns % 32 != 0 || p.columns > 4096)
      return "rows must be padded to a multiple of 32 elements, up to 4096";
    if (k(p) > p.columns) return "k is more than a row's length";
    if (p.is_set(kSmallMode) && (p.columns != 32 || k(p) * p.element_bytes % kBlockBytes != 0))
      return "the small mode takes rows of 32, and here a k that fills whole blocks";
    if (p.is_set(kSmallMode) && p.rows > 255) return "one call takes fewer rows";
    if (!p.is_v200) return nullptr;
    if (p.element_bytes == 2 && p.columns > 2048 && !p.is_set(kHasIndices))
      return "this chip numbers at most 2048 halves";
    return p.columns * (p.is_set(kSmallMode) ? p.rows : 1) > 4080
               ? "this chip sorts at most 4080 elements at once"
               : nullptr;
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetTopKMaxMinTmpSize(*p.platform, static_cast<int32_t>(p.columns),
                                  static_cast<int32_t>(p.rows), false, p.is_set(kHasIndices),
                                  mode(p), p.is_set(kLargest), p.element_bytes, range.most_bytes,
                                  range.least_bytes);
    return range;
  }
  static void tile(const Portion& p, uint32_t /*temp_bytes*/, uint32_t* words) {
    AscendC::tiling::TopkTiling t;
    AscendC::TopKTilingFunc(*p.platform, static_cast<int32_t>(p.columns),
                            static_cast<int32_t>(p.rows), k(p), p.element_bytes,
                            p.is_set(kHasIndices), mode(p), p.is_set(kLargest), t);
    save(t, words);
  }

 private:
  static int32_t k(const Portion& p) { return static_cast<int32_t>(p.attributes[kCount]); }
  static AscendC::TopKMode mode(const Portion& p) {
    return p.is_set(kSmallMode) ? AscendC::TopKMode::TOPK_NSMALL : AscendC::TopKMode::TOPK_NORMAL;
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
