// Finds what a project's files include: in the project, in the repository around it, or in the
// vendor's toolkit. No build file is read.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace tiletune::project {

inline constexpr std::int64_t kMostSourceBytes = 8 << 20;

struct Includes {
  std::vector<std::filesystem::path> folders;  // to search, in this order
  std::set<std::filesystem::path> files;       // the sources, and all that was found
  std::set<std::string> of_toolkit;            // as they are written
};

// `folders` are searched first. Throws InputError.
Includes follow_includes(const std::vector<std::filesystem::path>& sources,
                         const std::filesystem::path& project,
                         std::vector<std::filesystem::path> folders);

}  // namespace tiletune::project
