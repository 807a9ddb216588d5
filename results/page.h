// report.html: the report's JSON inside one page that draws it, with no use of the network.
#pragma once

#include "results/document.h"

namespace tiletune {

std::string page_text(const Json& report);

}  // namespace tiletune
