// Pooling, resizing and their gradients. windows_tiling.h explains the pattern.
#pragma once

#include "kernels/op.h"
#include "kernels/patterns/windows/windows_host.h"

namespace tiletune::windows {

enum class Direction { kForward, kGradient };

// It adds the attributes and the knobs. The gradient of a maximum is that of kArgmax.
Op make_op(Method method, Direction direction, OpInfo info);

}  // namespace tiletune::windows
