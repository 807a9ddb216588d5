// The flags that name an operator project and one call of it.
#pragma once

#include "cli/problem_flags.h"
#include "readers/project/project_text.h"

namespace tiletune::cli {

// It takes the shapes, dtypes, attributes and the device from the flags that any problem has.
class ProjectFlags {
 public:
  std::vector<Flag> flags();
  // The name of one that the user has given.
  [[nodiscard]] std::optional<std::string> first_given() const;

  // These throw InputError, or project::HostFailed.
  [[nodiscard]] project::Setting setting(const std::string& folder, const ProblemFlags& problem,
                                         bool keeps_builds = true) const;
  [[nodiscard]] std::shared_ptr<const project::Project> open(const std::string& folder,
                                                             const ProblemFlags& problem,
                                                             bool keeps_builds = true) const;
  [[nodiscard]] project::CallText call_text(const ProblemFlags& problem) const;

 private:
  std::optional<std::string> op_;
  std::vector<std::string> include_dirs_;
  project::CallText text_;
};

// For whatever a command would write. Throws InputError.
void keep_out_of(const project::Project& project, const std::filesystem::path& path,
                 std::string_view flag);

}  // namespace tiletune::cli
