// The many paths by which kernels include parts of the vendor's toolkit. Nearly all find an empty
// file: a build starts with the basic interface, gets the library by the names that it mentions
// (library_index.h), and leaves host code out (../source/host_code.h).
#pragma once

#include <array>

#include "base/files.h"
#include "kernels/user/source/sources.h"
#include "planner/device/feature_set.h"

namespace tiletune::user {

// These always exist, since a header that the sources do not show may include them.
inline constexpr std::array kUsualHeaders{"kernel_tiling/kernel_tiling.h",
                                          "kernel_utils.h",
                                          "kernel_log.h",
                                          "kernel_type.h",
                                          "kernel_common.h",
                                          "kernel_tensor.h",
                                          "kernel_tensor_impl.h",
                                          "kernel_tpipe.h",
                                          "kernel_tpipe_impl.h",
                                          "inner_interface/inner_kernel_operator_intf.h",
                                          "kernel_operator_intf.h",
                                          "kernel_basic_intf.h",
                                          "basic_api/kernel_basic_intf.h",
                                          "utils/debug/asc_printf.h"};

// For the other headers of the toolkit that the sources include. Their paths are relative.
std::vector<FileText> stand_ins_for(const Sources& sources, const Features& chip);

}  // namespace tiletune::user
