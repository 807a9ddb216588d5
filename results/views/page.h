// report.html: the report's JSON inside one page that draws it, with no use of the network.
#pragma once

#include "base/document.h"

namespace tiletune {

std::string page_text(const Json& report);

// Whether the text is this report's page, unedited, as this build or the first release wrote it.
bool is_page_of(const Json& report, std::string text);

}  // namespace tiletune
