// Finds what a project's files include: in the project, in the repository around it, or among the
// stand-ins for the vendor's toolkit.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "kernels/project/layout/repository.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::project {

inline constexpr std::int64_t kMostSourceBytes = 8 << 20;

struct Includes {
  std::vector<std::filesystem::path> folders;  // to search, in this order
  std::set<std::filesystem::path> files;       // the sources, and all that was found
  // The keys are names as they are written.
  std::map<std::string, std::string> stand_ins{};  // with their texts
  std::map<std::string, std::string> not_found{};  // with FILE:LINE of each that is in quotes
  bool is_complete = true;                         // no macro names a header
};

// Reads each file once. All calls throw InputError.
class SourceTree {
 public:
  struct File {
    explicit File(const std::filesystem::path& path);
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] bool names_any(std::string_view words) const;  // separated by spaces

    std::string text;
    user::Tokens tokens;
  };

  // `folders` are searched first.
  SourceTree(const std::filesystem::path& project, std::vector<std::filesystem::path> folders);

  [[nodiscard]] const File& file(const std::filesystem::path& path);
  [[nodiscard]] Includes follow(const std::vector<std::filesystem::path>& sources);
  [[nodiscard]] const Repository& repository() const { return repository_; }

 private:
  std::optional<std::filesystem::path> find(std::string_view name, bool is_quoted,
                                            const std::filesystem::path& includer, Includes& found);

  std::filesystem::path project_;
  std::vector<std::filesystem::path> folders_;
  Repository repository_;
  std::map<std::filesystem::path, File> files_;
};

Includes follow_includes(const std::vector<std::filesystem::path>& sources,
                         const std::filesystem::path& project,
                         std::vector<std::filesystem::path> folders);

}  // namespace tiletune::project
