// The spec of a kernel whose host code cannot run: what its sources show, and then what it does.
#pragma once

#include "kernels/user/source/entries.h"
#include "readers/draft/trial.h"

namespace tiletune::draft {

// Throws InputError.
Draft kernel_draft(const std::filesystem::path& kernel, const user::Entry& entry,
                   const std::vector<std::filesystem::path>& include_dirs, const Trials& trials);

}  // namespace tiletune::draft
