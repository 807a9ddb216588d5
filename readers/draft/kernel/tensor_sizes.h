// The roles and sizes of a kernel's tensors, from what it touches of very large ones.
#pragma once

#include "readers/draft/kernel/signature.h"

namespace tiletune::draft {

// Completes the draft, and returns its trial.
Trial size_and_settle(Sketch& sketch, const Scale& scale, const user::Sources& sources,
                      const Trials& trials);

}  // namespace tiletune::draft
