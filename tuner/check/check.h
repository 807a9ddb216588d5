// All that `check` does for one call. A sweep confirms what it reports with this, so the command
// that it prints shows the same.
#pragma once

#include "tuner/check/checked.h"

namespace tiletune::check {

// What a run without values may take: about a second for each pass of the emulator.
inline constexpr std::int64_t kInstructionsOfAHugeRun = 12'000'000;

// It runs with values unless the tensors are huge; arrays that are given or kept force values.
// `way.effort` only says whether prints are shown. Throws InputError, or Stopped.
Checked check_call(const SharedProject& project, const project::Call& call, Way way);

// One run as `way` says, and second opinions if it has values.
Checked run_and_compare(const SharedProject& project, const project::Call& call, Way way);

}  // namespace tiletune::check
