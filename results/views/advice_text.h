// The parts of a stored result that only a project's has. Both are empty for any other.
#pragma once

#include "base/document.h"

namespace tiletune {

std::string project_knobs_text(const Json& result);
std::string advice_text(const Json& result);

}  // namespace tiletune
