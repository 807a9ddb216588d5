// What a terminal shows first of a whole model.
#pragma once

#include "results/overview/findings.h"

namespace tiletune {

std::string overview_text(const Overview& overview, const Json& report, const ReportPlaces& places);

}  // namespace tiletune
