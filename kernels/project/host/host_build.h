// Compiles a project's host code into a library, against kernels/ascendc/framework/.
#pragma once

#include "kernels/project/layout/layout.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::project {

struct HostBuild {
  std::filesystem::path library;
  std::set<std::filesystem::path> files;  // of the user's
};

// A file is compiled again when it has changed, or anything that it includes. Throws InputError.
HostBuild build_host(const Layout& layout, const std::vector<std::filesystem::path>& include_dirs,
                     const user::Compiler& compiler);

}  // namespace tiletune::project
