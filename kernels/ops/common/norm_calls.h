// Between the norms' host rules and the pattern that asks them about a call.
#pragma once

#include "base/text.h"
#include "kernels/ascendc/host/norm/rows.h"
#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::norm_calls {

namespace host = ascendc::host;

inline host::NormRows rows_of(const rows::Call& call, std::int64_t sequence = 1) {
  return {call.M / sequence, sequence, call.K, call.H, call.narrow};
}

inline SizeRange range_of(const host::TempNeed& need) { return {need.min_bytes, need.max_bytes}; }

inline Value value_of(float field) { return to_decimal(field); }
template <std::integral T>
Value value_of(T field) {
  return std::int64_t{field};
}

// fields_of(tiling), in the struct's order and spelling.
#define TILETUNE_FIELD(Type, name) {#name, value_of(t.name)},
#define TILETUNE_TILING(Name, fields) \
  inline Fields fields_of(const AscendC::tiling::Name& t) { return {fields}; }
#include "kernels/ascendc/lib/tiling_fields.h"

}  // namespace tiletune::norm_calls
