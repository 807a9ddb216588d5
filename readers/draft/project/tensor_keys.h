// The arguments of one call of a project, as a spec writes them.
#pragma once

#include "readers/draft/draft.h"
#include "readers/project/project_text.h"

namespace tiletune::draft {

// As `check` launches it, but without test data.
user::Spec bound_spec(const project::Project& project, project::Call call,
                      const framework::Answer& answer);

// The data of a tensor with more than `most_listed` values are given by their range. The tiling has
// no fields yet.
std::vector<Argument> arguments_of(const user::Spec& spec, std::int64_t workspace_bytes,
                                   const project::Call& call, std::int64_t most_listed);

}  // namespace tiletune::draft
