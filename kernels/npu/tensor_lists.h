// An argument that is a list of tensors reaches the kernel as the address of a table, which
// kernels/ascendc/lib/system/tensor_list.h describes.
#pragma once

#include <deque>

#include "kernels/emulator/memory/global_memory.h"
#include "kernels/judge/reference.h"

namespace tiletune {

// The table's words up to the pointers.
std::vector<std::uint64_t> table_of_shapes(const std::vector<Shape>& members);

// `addresses` has one for each tensor. Those of each list give way to that of its table, whose
// contents are returned.
std::deque<emu::StoredContents> tabulate_lists(std::span<const TensorSpec> tensors,
                                               emu::GlobalMemory& memory,
                                               std::vector<std::uint8_t*>& addresses);

}  // namespace tiletune
