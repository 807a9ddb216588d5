// Small kernels of a user's, written to a folder and run through the command line.
#pragma once

#include "base/files.h"
#include "planner/problem/dtype.h"
#include "tests/support/console.h"

namespace tiletune::test {

// `kernel` becomes k.cpp, and the spec is `spec` after its kernel and entry.
struct UsersFolder {
  UsersFolder(const std::string& kernel, const std::string& spec) {
    write_atomically(
        {{folder / "k.cpp", kernel}, {folder / "k.yaml", "kernel: k.cpp\nentry: k\n" + spec}});
  }

  [[nodiscard]] std::string line(const std::string& verb, const std::string& flags = "") const {
    return verb + " --kernel " + folder / "k.yaml" + (flags.empty() ? "" : " " + flags);
  }

  // Saves the values as NAME.npy, rounded to the type, and returns them as they were saved.
  std::vector<double> save(const std::string& name, DType type,
                           const std::vector<double>& values) const;

  ScratchFolder folder;
};

}  // namespace tiletune::test
