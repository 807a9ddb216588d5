// The spec that launches a project's kernel as its host code does for one call.
#pragma once

#include "readers/draft/trial.h"
#include "readers/project/project_text.h"

namespace tiletune::draft {

// Throws InputError, or project::HostFailed.
Draft project_draft(const std::shared_ptr<const project::Project>& project,
                    const project::CallText& given, const Trials& trials);

}  // namespace tiletune::draft
