// Tries a changed project on other shapes and types that it handled before the change.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project::tuning {

struct Trial {
  std::int64_t calls = 0;  // that the project handled before
  std::string breakage;    // empty if it still handles them all, with the same results
};

// The other calls are made from `call`: smaller, odd and larger ones, and all the OpDef's types.
Trial try_other_calls(const std::shared_ptr<const Project>& before,
                      const std::shared_ptr<const Project>& after, const Call& call);

}  // namespace tiletune::project::tuning
