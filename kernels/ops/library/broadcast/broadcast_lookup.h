// The rules of the library's Broadcast, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

// Attribute 1 says whether the input is a column, rather than a row.
struct Broadcast : Rules {
  static const char* refusal(const Portion& p) {
    const bool is_ragged = p.rows > 1 && p.rows * p.element_bytes % kBlockBytes != 0;
    return p.is_v200 && p.is_set(1) && is_ragged ? "the column must be a multiple of 32 B"
                                                 : nullptr;
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetBroadCastMaxMinTmpSize(
        *p.platform, p.is_set(1) ? shape({p.rows, 1}) : shape({1, p.pitch}),
        shape({p.rows, p.pitch}), p.element_bytes, false, range.most_bytes, range.least_bytes);
    return range;
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
