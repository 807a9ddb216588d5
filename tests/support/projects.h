// Operator projects, written to a folder and run through the command line.
#pragma once

#include "base/files.h"
#include "tests/support/console.h"

namespace tiletune::test {

// The project lies in folder/project, which leaves room beside it for arrays and results.
struct ProjectFolder {
  // A copy of configs/kernels/add: AddCustom, in op_host/add_custom.cpp,
  // op_host/add_custom_tiling.h and op_kernel/add_custom.cpp.
  ProjectFolder();
  // The paths are relative to the project.
  explicit ProjectFolder(std::vector<FileText> files);

  // Throws unless `from` stands in the file exactly once.
  void replace(const std::string& file, std::string_view from, std::string_view to) const;

  [[nodiscard]] std::string path() const { return folder / "project"; }
  [[nodiscard]] std::string line(const std::string& verb, const std::string& flags) const {
    return verb + " " + path() + (flags.empty() ? "" : " " + flags);
  }
  [[nodiscard]] Finished check(const std::string& flags) const {
    return command(line("check", flags));
  }

  ScratchFolder folder;
};

}  // namespace tiletune::test
