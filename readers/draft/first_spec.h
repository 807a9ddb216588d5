// A first spec for a kernel, from as much as its sources show.
//
// The host code of an operator project runs, as for `check` (project/). For any other kernel, the
// code around its launch is read (host/), and the emulator shows what it touches (kernel/). Either
// way the draft is tried, and says what is a guess and which fault remains.
#pragma once

#include "readers/draft/draft.h"
#include "readers/project/project_text.h"

namespace tiletune::draft {

struct Wish {
  project::Setting setting;  // its folder may be a kernel's file
  project::CallText call;
  std::optional<std::string> entry;
  std::optional<std::filesystem::path> device_file;
  std::filesystem::path spec_name;
};

// Runs the user's code. Throws InputError, or project::HostFailed.
Draft first_spec(const Wish& wish);

}  // namespace tiletune::draft
