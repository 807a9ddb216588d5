// The temp sizes of the reductions that take a pattern.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/reduce/reduce_tiling.h"
#include "kernels/ascendc/lib/reduce_pattern.h"

namespace tiletune::ascendc::host {

// What a row is first folded to. The vendor halves a power of two only if there are several rows.
inline int64_t folded_length(const Query& q) {
  return power_of_two_within(q.columns() - (q.rows() > 1 ? 1 : 0));
}

// All seven ask the same for pattern RA.
inline TempNeed reduction_need(const Query& q, bool along_rows, int64_t bytes_along_rows) {
  if (!q.chip->library_reductions) return refused("this generation does not have it");
  if (q.dims.size() != 2) return refused("its shape must have rank 2");
  const int64_t upper_rows = q.reuses_source ? 0 : power_of_two_within(q.rows() - 1);
  TempNeed need = exactly(along_rows ? bytes_along_rows : upper_rows * q.pitch() * q.element_bytes);
  if (q.in_registers())
    need.really_min_bytes =
        folded_bytes(q.rows(), q.pitch(), q.element_bytes, along_rows, q.reuses_source);
  return need;
}

// What the kernel of ReduceSum and ReduceMean uses with pattern AR.
constexpr int64_t summed_rows_bytes(int64_t rows, int64_t columns, bool reuses_source) {
  return reuses_source || columns <= 64 ? 0 : 4 * rows * power_of_two_within(columns - 1);
}

// And of ReduceMean.
inline TempNeed reduce_sum_need(const Query& q, bool along_rows) {
  const int64_t used = summed_rows_bytes(q.rows(), q.columns(), q.reuses_source);
  const bool is_doubled = along_rows && used > 0 && folded_length(q) == q.columns();
  TempNeed need = reduction_need(q, along_rows, is_doubled ? 2 * used : used);
  if (is_doubled) need.warnings.push_back("the vendor asks for twice what the kernel uses");
  return need;
}

// With more rows than this, the vendor's ReduceSum and ReduceMean with pattern AR go wrong.
constexpr int64_t most_summed_rows(int64_t columns, bool reuses_source) {
  if (columns <= 8) return 4079;          // a second full instruction repeats the first
  if (up(columns, 8) == 2048) return 16;  // more use a stride of 256 blocks
  return columns > 64 && reuses_source ? 248 : INT32_MAX;
}

inline TempNeed reduce_prod_need(const Query& q, bool along_rows) {
  const int64_t folds = 4 * std::max<int64_t>(folded_length(q), 8) + 32 * q.rows();
  return reduction_need(q, along_rows, 256 + (q.reuses_source ? 0 : folds));
}

// And of ReduceMin.
inline TempNeed reduce_max_need(const Query& q, bool along_rows) {
  const int64_t row_bytes = q.columns() * q.element_bytes;
  const int64_t each = q.reuses_source || row_bytes <= 32 ? 0 : row_bytes < 256 ? 32 : 256;
  return reduction_need(q, along_rows, each * q.rows());
}

// And of ReduceAll.
inline TempNeed reduce_any_need(const Query& q, bool along_rows) {
  return q.element_bytes == 1 ? reduction_need(q, along_rows, 2 * q.pitch() + 32 * q.rows())
                              : reduce_max_need(q, along_rows);
}

// The bytes that a query counts for an element; 0 if it turns the type down.
inline int64_t counted_as_float(ge::DataType type) { return type == ge::DT_FLOAT ? 4 : 0; }
inline int64_t counted_as_flag(ge::DataType type) {
  return type == ge::DT_UINT8 ? 1 : counted_as_float(type);
}

inline bool is_long_integer(ge::DataType type) {
  return type == ge::DT_INT32 || type == ge::DT_UINT32 || type == ge::DT_INT64 ||
         type == ge::DT_UINT64;
}
inline int64_t counted_as_term(ge::DataType type) {
  return platform_has_registers() && is_long_integer(type) ? 4 : counted_as_float(type);
}

// Of the types that came with vector registers, the vendor knows only the size of i32.
inline int64_t counted_as_extreme(ge::DataType type) {
  if (type == ge::DT_FLOAT16) return 2;
  if (type == ge::DT_FLOAT || !platform_has_registers()) return counted_as_float(type);
  if (type == ge::DT_INT32) return 4;
  const bool is_short = type == ge::DT_INT8 || type == ge::DT_UINT8 || type == ge::DT_INT16 ||
                        type == ge::DT_UINT16 || type == ge::DT_BF16;
  return is_short || is_long_integer(type) ? 1 : 0;
}

}  // namespace tiletune::ascendc::host

#define TILETUNE_REDUCTION_SIZES(Name, rule, counted)                                 \
  inline void Name(const TensorShape& srcShape, const TensorDataType dataType,        \
                   ReducePattern pattern, bool /*isSrcInnerPad*/, bool isReuseSource, \
                   uint32_t& maxValue, uint32_t& minValue) {                          \
    const int64_t bytes = tiletune::ascendc::host::counted(dataType);                 \
    if (bytes == 0) return;                                                           \
    tiletune::ascendc::host::rule({srcShape.GetDims(), bytes, isReuseSource},         \
                                  pattern == ReducePattern::AR)                       \
        .give(maxValue, minValue);                                                    \
  }

namespace AscendC {
TILETUNE_REDUCTION_SIZES(GetReduceSumMaxMinTmpSize, reduce_sum_need, counted_as_term)
TILETUNE_REDUCTION_SIZES(GetReduceMeanMaxMinTmpSize, reduce_sum_need, counted_as_float)
TILETUNE_REDUCTION_SIZES(GetReduceProdMaxMinTmpSize, reduce_prod_need, counted_as_float)
TILETUNE_REDUCTION_SIZES(GetReduceMaxMaxMinTmpSize, reduce_max_need, counted_as_extreme)
TILETUNE_REDUCTION_SIZES(GetReduceMinMaxMinTmpSize, reduce_max_need, counted_as_extreme)
TILETUNE_REDUCTION_SIZES(GetReduceAnyMaxMinTmpSize, reduce_any_need, counted_as_flag)
TILETUNE_REDUCTION_SIZES(GetReduceAllMaxMinTmpSize, reduce_any_need, counted_as_flag)
}  // namespace AscendC

#undef TILETUNE_REDUCTION_SIZES
