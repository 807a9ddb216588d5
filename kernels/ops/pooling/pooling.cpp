#include "kernels/op.h"

namespace tiletune {

std::vector<Op> pooling_ops() { return {}; }

}  // namespace tiletune
