// A project with some of its text changed, in a folder of tiletune's own.
#pragma once

#include "kernels/project/knobs/source_file.h"

namespace tiletune::project::tuning {

// It holds all that the project reads, each file at its old path below a new root, so that includes
// of the repository around the project are still found. With a cache, equal copies have one place,
// and so share their builds.
class Copy {
 public:
  // Compiles the host code. `kernel_prelude` stands before the kernel in each build. Throws
  // InputError, or HostFailed.
  Copy(const Project& original, const Texts& changed, std::string kernel_prelude = "");

  [[nodiscard]] const std::shared_ptr<const Project>& project() const { return project_; }
  // A path that is not in the copy stays as it is.
  [[nodiscard]] std::filesystem::path original_of(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] std::filesystem::path place_of(const std::filesystem::path& original) const;

  std::optional<ScratchFolder> scratch_;
  std::filesystem::path root_;
  std::shared_ptr<const Project> project_;
};

}  // namespace tiletune::project::tuning
