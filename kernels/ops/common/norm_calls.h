// Between the norms' host rules and the pattern that asks them about a call.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"
#include "kernels/npu/library_fields.h"
#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::norm_calls {

namespace host = ascendc::host;

inline host::NormRows rows_of(const rows::Call& call, std::int64_t sequence = 1) {
  return {call.M / sequence, sequence, call.K, call.H, call.narrow};
}

inline SizeRange range_of(const host::TempNeed& need) { return {need.min_bytes, need.max_bytes}; }

using library_fields::fields_of, library_fields::value_of;

}  // namespace tiletune::norm_calls
