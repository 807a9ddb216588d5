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

// An op goes by its own name, its aliases and its profiler types. Letter case, underscores and
// prefixes such as aclnn, aten:: or torch.nn.functional. do not matter, but its own name comes
// first.
//
// Null if there is none of that name.
const Op* tunable(std::string_view name);
// Throws InputError for an unknown name.
const Op& find_op(std::string_view name);

// Several ops may share a name: `sin` is the library's function and also sin_op, the operator. This
// is the first that has the problem's attributes and types, and runs on the device if one is given.
// An operator's own spelling, such as SwiGlu, never means a function of the library.
const Op& op_for(const ProblemText& text, const Device* device = nullptr);

}  // namespace tiletune
