// Compiles a project's host code into a library, against kernels/ascendc/framework/.
#pragma once

#include <set>

#include "kernels/project/layout/layout.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::project {

struct HostBuild {
  std::filesystem::path library;
  std::set<std::filesystem::path> files;     // of the user's
  std::set<std::filesystem::path> borrowed;  // sources from the repository around the project
  std::vector<std::string> notes;            // for the user
  std::vector<std::string> failed_definers;  // why each does not compile, should it be called
};

// A file is compiled again when it has changed, or anything that it includes. `op` may be empty.
// Throws InputError.
HostBuild build_host(const Layout& layout, std::string_view op,
                     const std::vector<std::filesystem::path>& include_dirs,
                     const user::Compiler& compiler);

}  // namespace tiletune::project
