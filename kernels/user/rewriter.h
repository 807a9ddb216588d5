// Makes a copy of a kernel file that a host compiler accepts. Every line keeps its number.
#pragma once

#include <set>

#include "kernels/user/tokens.h"

namespace tiletune::user {

// Launches with <<<>>> and the body of main are host code that never runs here, and go. A constant
// or macro whose name is among `overridden` gets another name, so that the spec's define holds.
std::string rewritten(const Tokens& tokens, const std::set<std::string, std::less<>>& overridden);

}  // namespace tiletune::user
