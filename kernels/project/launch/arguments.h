// The arguments of a project's entry: its inputs, its outputs, the workspace and the tiling.
#pragma once

#include "kernels/project/call/call.h"
#include "kernels/user/source/entries.h"
#include "planner/user/spec.h"

namespace tiletune::project {

// As they are for every call, which is all that a build needs. Throws InputError.
std::vector<user::Argument> entry_arguments(const framework::Definition& op,
                                            const user::Entry& entry);

// Gives those the tensors of one call, and takes its data. Throws InputError.
void bind_arguments(const framework::Definition& op, Call& call, bool clears_outputs,
                    user::Spec& spec);

}  // namespace tiletune::project
