// The figures of a stored entry, as the tables for one problem and for a workload both show them.
#pragma once

#include "base/document.h"
#include "results/views/certainty.h"

namespace tiletune {

// With two decimals, or "-" if it is not there.
std::string figure(const Json& object, const char* key, const char* unit = "");
std::optional<SpeedupRange> stored_range(const Json& object);
std::string range_text(const Json& entry);
std::string verified_text(const Json& entry);
// Whether the model cannot tell this entry of the result from its winner.
bool is_tie(const Json& result, const Json& entry);

std::string accuracy_text(const Json& device, bool has_speedup);

}  // namespace tiletune
