// What `check` has found, for a terminal.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

std::string check_text(const Subject& subject, const Outcome& outcome);

}  // namespace tiletune
