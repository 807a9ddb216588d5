// The rules of the library's reductions, for shapes that were not tuned. C++11.
#pragma once

#include "kernels/ascendc/lib/reduce/reduce_tiling.h"
#include "kernels/patterns/call/toolkit_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

using PatternQuery = void (*)(const ge::Shape&, ge::DataType, AscendC::ReducePattern, bool, bool,
                              uint32_t&, uint32_t&);

// In registers, the vendor's kernel may use more than its query answers.
inline TempRange at_least(const Portion& p, TempRange range, int64_t used_bytes) {
  if (p.in_registers())
    range.least_bytes = static_cast<uint32_t>(larger(range.least_bytes, used_bytes));
  return range;
}

// Attribute 1 is the pattern.
template <PatternQuery kQuery>
struct ByPattern : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    kQuery(shape({p.rows, p.columns}),
           p.element_bytes == 4   ? ge::DT_FLOAT
           : p.element_bytes == 2 ? ge::DT_FLOAT16
                                  : ge::DT_UINT8,
           p.is_set(1) ? AscendC::ReducePattern::RA : AscendC::ReducePattern::AR, true,
           p.reuses_source(), range.most_bytes, range.least_bytes);
    return at_least(
        p, range,
        ascendc::folded_bytes(p.rows, p.pitch, p.element_bytes, !p.is_set(1), p.reuses_source()));
  }
};

// With more rows, the vendor's sums along them go wrong.
template <PatternQuery kQuery>
struct SumByPattern : ByPattern<kQuery> {
  static const char* refusal(const Portion& p) {
    const bool has_too_many = (p.columns <= 8 && p.rows > 4079) ||
                              (p.pitch == 2048 && p.rows > 16) ||
                              (p.columns > 64 && p.reuses_source() && p.rows > 248);
    return !p.is_set(1) && has_too_many ? "one call takes fewer rows" : nullptr;
  }
};

using ReduceSum = SumByPattern<AscendC::GetReduceSumMaxMinTmpSize>;
using ReduceMean = SumByPattern<AscendC::GetReduceMeanMaxMinTmpSize>;
using ReduceProd = ByPattern<AscendC::GetReduceProdMaxMinTmpSize>;
using ReduceMax = ByPattern<AscendC::GetReduceMaxMaxMinTmpSize>;
using ReduceMin = ByPattern<AscendC::GetReduceMinMaxMinTmpSize>;
using ReduceAny = ByPattern<AscendC::GetReduceAnyMaxMinTmpSize>;

struct ReduceAll : ByPattern<AscendC::GetReduceAllMaxMinTmpSize> {
  static const char* refusal(const Portion& p) {
    return p.in_registers() && !p.is_set(1) && p.element_bytes == 1 && p.pitch != p.columns
               ? "on this chip rows of bytes must be multiples of 32 B"
               : nullptr;
  }
};

struct Sum : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetSumMaxMinTmpSize(static_cast<uint32_t>(p.columns), p.element_bytes,
                                 p.reuses_source(), range.most_bytes, range.least_bytes);
    return at_least(p, range, ascendc::tree_sum_bytes(p.rows, p.columns, p.pitch, p.element_bytes));
  }
};

struct ReduceXorSum : Rules {
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetReduceXorSumMaxMinTmpSize(shape({p.columns}), p.element_bytes, p.reuses_source(),
                                          range.most_bytes, range.least_bytes);
    return range;
  }
};

// Attribute 1 is last_axis.
struct CumSum : Rules {
  static const char* refusal(const Portion& p) {
    return p.pitch != p.columns ? "its rows must be multiples of 32 B" : nullptr;
  }
  static TempRange temp(const Portion& p) {
    TempRange range = TempRange();
    AscendC::GetCumSumMaxMinTmpSize(shape({p.rows, p.columns}), p.element_bytes, p.is_set(1), false,
                                    range.most_bytes, range.least_bytes);
    return range;
  }
};

}  // namespace rules
}  // namespace call
}  // namespace tiletune
