#include "kernels/op.h"

namespace tiletune {

std::vector<Op> routing_ops() { return {}; }

}  // namespace tiletune
