// report.html: the report's JSON inside one page that draws it, with no use of the network.
#pragma once

#include "results/document.h"
#include "tuner/tune.h"

namespace tiletune {

std::string page_text(const Subject& subject, const std::vector<Ranking>& rankings, Json report);

}  // namespace tiletune
