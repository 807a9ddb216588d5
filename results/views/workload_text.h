// The problems of a workload and its skipped rows, for a terminal. Long lists show only their top.
#pragma once

#include "results/overview/overview.h"

namespace tiletune {

std::string workload_text(const Json& report);
std::string skipped_text(const Json& report, const std::vector<Overview>& overviews);

}  // namespace tiletune
