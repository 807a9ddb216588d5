// The exports of Ascend's profilers: msprof's op_summary and torch_npu's kernel_details.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune {

// Empty if the text is no such file. Throws InputError for one that has no shapes.
std::optional<Workload> read_profile(std::string_view text, const std::string& path);

}  // namespace tiletune
