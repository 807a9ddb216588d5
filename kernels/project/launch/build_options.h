// What a project's CMakeLists.txt tell the kernel's compiler, as far as that changes the kernel.
//
// CMake is not run. Options under a condition, and words with a variable in them, are left out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tiletune::project {

struct BuildOptions {
  bool auto_sync = true;
  std::string defines{};  // as lines of source
  std::vector<std::filesystem::path> files{};
};

// `socs` are the device's names, with spaces between. Throws InputError.
BuildOptions read_build_options(const std::filesystem::path& project, std::string_view op,
                                std::string_view socs);

}  // namespace tiletune::project
