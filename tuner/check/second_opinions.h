// Finds wrong values where no right ones are known, by runs that must agree with each other.
//
// Only differences far beyond any rounding count, and only for calls whose inputs are all floats:
// with indices, the order of the work may decide the result.
#pragma once

#include "tuner/check/checked.h"

namespace tiletune::check {

// `checked` is a clean run of the call that has kept its arrays.
std::optional<emu::Fault> second_opinion(const SharedProject& project, const project::Call& call,
                                         const Checked& checked, const Way& way);

[[nodiscard]] bool can_have_second_opinion(const project::Call& call);

}  // namespace tiletune::check
