// Generators for the property tests. They work inside rc::check.
#pragma once

#include "tests/support/cases.h"

namespace tiletune::test {

// All that run on an NPU, with the one that only tests have. Library calls have tests of their own.
std::vector<std::string> npu_ops();
bool is_map(const std::string& op);

// Of any type, scope and chip, and mostly of awkward sizes.
Case any_case(const std::string& op, std::int64_t most_elements);

// A small concat or reshape, with any layouts, types, scales and padding.
Case any_copy();

// Some of the op's numeric knobs, with values that no search would choose.
Fields any_knobs(const Op& op, const Device& device);

}  // namespace tiletune::test
