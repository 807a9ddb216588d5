// The built-in ops. Each makes a Subject of a problem and a device.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

struct Op {
  const OpPlanner& planner;
  // It has one of these two.
  const OpKernels* kernels = nullptr;  // on an NPU
  gpu::CopyMaker copy = nullptr;       // on a GPU, with a gpu::Planner

  // Throws InputError if the op does not run on such a device.
  [[nodiscard]] std::unique_ptr<Subject> subject(Problem problem, SharedDevice device) const;
};

std::span<const Op> all_ops();

// Null if there is none of that name.
const Op* tunable(std::string_view name);
// Throws InputError for an unknown name.
const Op& find_op(std::string_view name);
}  // namespace tiletune
