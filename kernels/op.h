// An op as the tuner sees it: a planner, kernels to run, and the means to judge them.
#pragma once

#include "kernels/gpu/copy.h"
#include "kernels/npu/op_kernels.h"
#include "planner/op_planner.h"

namespace tiletune {

struct Op {
  const OpPlanner& planner;
  // A built-in op has one of these two.
  const OpKernels* kernels = nullptr;  // on an NPU
  gpu::CopyMaker copy = nullptr;       // on a GPU, with a gpu::Planner

  [[nodiscard]] bool on_gpu() const { return copy != nullptr; }
};

std::span<const Op> all_ops();

// Null if there is none of that name.
const Op* tunable(std::string_view name);
// Both throw InputError for an unknown name.
const Op& find_op(std::string_view name);
const SizedOp& find_sized_op(std::string_view name);

// Those of the temp-size table that have no kernels.
std::vector<const SizedOp*> ops_that_are_only_sized();

// Throws InputError if the op is for NPUs and the device is a GPU, or the other way round.
void check_device_kind(const Op& op, const Device& device);

// Changes whenever the op's kernel sources do.
std::string kernel_hash(const Op& op);

}  // namespace tiletune
