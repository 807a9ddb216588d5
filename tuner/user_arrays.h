// The data that a user's kernel is given, and the judging of what it leaves.
#pragma once

#include "planner/user/spec.h"
#include "tuner/judge.h"

namespace tiletune::user {

// Seeds every input that has no data yet.
Spec with_seeded_inputs(Spec spec);

// Integers must be equal. Floats pass within tolerance x (1 + |expected|).
void compare(const Argument& argument, std::span<const std::byte> got,
             std::span<const std::byte> expected, Finding& finding);

// Then agreeing with it proves little.
bool is_mostly_not_finite(const Argument& argument, std::span<const std::byte> bytes);

}  // namespace tiletune::user
