// A change to a project that is proved to give a candidate's launch, and to harm no other call.
#pragma once

#include "kernels/project/advice/diff.h"
#include "kernels/project/knobs/knobs.h"

namespace tiletune::project::tuning {

struct Patch {
  std::vector<Change> changes{};  // none if there is an obstacle
  bool has_guard = false;
  std::optional<std::int64_t> other_calls{};  // tried, since the kernel changes for all
  std::string obstacle{};
  bool breaks_others = false;  // that is the obstacle
};

// Applies it to a copy, builds that as `check` would, and runs it. Throws Stopped.
Patch proved_patch(const Knobs& knobs, const Outcome& outcome, L2State l2);

}  // namespace tiletune::project::tuning
