// The calls from which a sweep sets out: the user's, in each combination of types of the OpDef.
#pragma once

#include "readers/project/project_text.h"
#include "tuner/check/checked.h"

namespace tiletune::check {

struct Start {
  project::Call call;
  Problem::Flags dtype_flags;  // as few as pick its combination
};

struct Starts {
  std::vector<Start> list;  // the user's own first
  std::vector<std::string> warnings;
};

// Without a shape in `text`, it takes a usual one that the project is right for, if there is any.
// Throws InputError, or HostFailed.
Starts starts_of(const SharedProject& project, project::CallText text, L2State l2);

}  // namespace tiletune::check
