// What it takes to run one candidate outside tiletune. Each form of export is written from one of
// these parts, and passes over a candidate that lacks it.
#pragma once

#include "kernels/gpu/copy.h"
#include "kernels/npu/op_kernels.h"

namespace tiletune {

struct Deployment {
  // One of our Ascend C kernels, and the tiling struct that it is launched with.
  struct AscendC {
    const OpKernels* kernels;
    Members tiling;
    std::vector<TensorSpec> arguments;  // of the entry, before the workspace and the tiling
    bool needs_zeroed_workspace;
  };
  struct OpenCl {
    std::shared_ptr<const gpu::Copy> copy;
    gpu::Tiling tiling;
    std::optional<gpu::VendorFile> vendor_file;  // of a drop-in
  };
  // For a kernel that its user has already, and that needs only the candidate's numbers.
  struct Constants {
    std::string entry;
    bool is_proved;  // false: an output was only compared with the baseline's
  };

  std::optional<AscendC> ascendc{};
  std::optional<OpenCl> opencl{};
  std::optional<Constants> constants{};
};

}  // namespace tiletune
