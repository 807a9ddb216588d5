#include "kernels/op.h"

namespace tiletune {

std::vector<Op> movement_ops() { return {}; }

}  // namespace tiletune
