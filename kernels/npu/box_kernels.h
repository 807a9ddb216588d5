#pragma once

#include "kernels/npu/op_kernels.h"

namespace tiletune {

// Kernels that load and transpose whole boxes, although a stride may step over some rows and the
// last square has spare lanes. Overwriting those unread is no fault of a tiling, so it is not
// reported.
class BoxKernels : public OpKernels {};

}  // namespace tiletune
