// The rules of the library's AscendDequant, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

struct AscendDequant : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetAscendDequantMaxMinTmpSize(shape({p.rows, p.pitch}), p.element_bytes,
                                           range.most_bytes, range.least_bytes);
    return range;
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
