#pragma once

#include "base/document.h"

namespace tiletune {

// For a terminal: the rankings of one problem, or a line for each problem of a workload.
std::string report_text(const Json& report);

}  // namespace tiletune
