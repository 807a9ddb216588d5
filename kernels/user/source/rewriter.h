// Makes a copy of a kernel file that a host compiler accepts. Every line keeps its number.
#pragma once

#include <map>
#include <set>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

// Launches with <<<>>> and the body of main are host code that never runs here, and go. A constant
// or macro whose name is among `overridden` gets another name, so that the spec's define holds.
// So does an entry that is named like a C function. `changes` are further replacements, by the
// token's index.
std::string rewritten(const Tokens& tokens, const std::set<std::string, std::less<>>& overridden,
                      std::map<std::size_t, std::string> changes = {});

}  // namespace tiletune::user
