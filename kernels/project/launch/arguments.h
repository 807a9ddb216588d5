// The arguments of a project's entry: its inputs, its outputs, the workspace and the tiling.
#pragma once

#include "kernels/project/call/call.h"
#include "kernels/user/source/entries.h"
#include "planner/device/device.h"
#include "planner/user/spec.h"

namespace tiletune::project {

// After the outputs, if the kernel decides the shapes of some. For each of those it has a row with
// the rank and the extents.
inline constexpr const char* kShapesOutput = "shape_out";
inline constexpr std::int64_t kWordsOfAShape = 9;

// As they are for every call, which is all that a build needs. Throws InputError.
std::vector<user::Argument> entry_arguments(const framework::Definition& op,
                                            const user::Entry& entry);

// Gives those the tensors of one call, and takes its data. Throws InputError.
void bind_arguments(const framework::Definition& op, const Device& device, Call& call,
                    bool clears_outputs, user::Spec& spec);

}  // namespace tiletune::project
