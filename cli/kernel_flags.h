// `tune --kernel` and `run --kernel`: from the flags to a user's kernel.
#pragma once

#include "cli/problem_flags.h"
#include "tuner/subjects/user_kernel.h"

namespace tiletune::cli {

struct KernelFlags {
  [[nodiscard]] Flag flag() {
    return {"--kernel", "SPEC",
            "Your own Ascend C kernel, in place of an op. It runs as native code", &spec};
  }

  // Each input is NAME=FILE. Throws InputError.
  [[nodiscard]] std::unique_ptr<UserKernel> read(const ProblemFlags& problem, bool keeps_builds,
                                                 const std::vector<std::string>& inputs = {}) const;

  std::optional<std::string> spec;
};

}  // namespace tiletune::cli
