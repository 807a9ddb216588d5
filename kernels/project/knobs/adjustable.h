// A copy of a project whose numbers can be set without editing it again.
//
// Compiling host code takes over a second, so there each number becomes a call that asks this
// program for its value. In the kernel it becomes a macro, which each build defines.
#pragma once

#include "kernels/project/knobs/copy.h"
#include "kernels/project/knobs/knob.h"

namespace tiletune::project::tuning {

// For the knobs that have a slot. One that the host needs at compile time, such as the size of an
// array, loses its slot. Null if no copy with any of them compiles.
std::unique_ptr<Copy> adjustable_copy(const Project& project, const SourceFiles& files,
                                      std::vector<Knob>& knobs);

using SlotValues = std::map<int, std::int64_t>;

// Runs the copy's TilingFunc. Safe from any thread. Throws HostFailed.
framework::Answer tile_with(const SlotValues& values, const Project& copy, const Call& call);

// Lines of source that give a knob of the kernel another value.
std::string kernel_setting(const Knob& knob, std::int64_t value);

}  // namespace tiletune::project::tuning
