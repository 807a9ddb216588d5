// What every candidate of an op on an NPU must do.
#pragma once

#include "tests/support/cases.h"

namespace tiletune::test {

// The arguments of `run` for it.
std::string describe(const Case& test, const Candidate& candidate);

// Empty if it is right on all data with no fault, takes as long on all cores as on one of each
// class, and is no faster than its bound.
std::string complaint(const Case& test, const Candidate& candidate);

}  // namespace tiletune::test
