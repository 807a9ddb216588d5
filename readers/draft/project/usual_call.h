// A call of a project that its user has described only in part, or not at all.
#pragma once

#include "readers/draft/trial.h"
#include "readers/project/project_text.h"

namespace tiletune::draft {

struct TriedCall {
  project::CallText text;
  project::Call call;
  Trial trial;                         // as `check` runs it
  std::vector<std::string> guesses{};  // for the user
};

// Tries usual shapes, types and attributes for what `given` leaves open. Returns the first call
// that runs clean, or else the first that gets furthest. Throws InputError if there is
// none, or project::HostFailed if nothing was open.
TriedCall usual_call(const std::shared_ptr<const project::Project>& project,
                     const project::CallText& given);

}  // namespace tiletune::draft
