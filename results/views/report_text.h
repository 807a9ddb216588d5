#pragma once

#include "results/overview/findings.h"

namespace tiletune {

// For a terminal: the rankings of one problem, or the overview of a workload and its problems.
std::string report_text(const Json& report, const ReportPlaces& places = {});

}  // namespace tiletune
