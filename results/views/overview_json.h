// What the page shows of a whole model, so that its script only has to lay it out.
#pragma once

#include "base/document.h"

namespace tiletune {

// One for each of overviews_of(report).
Json overviews_json(const Json& report);

}  // namespace tiletune
