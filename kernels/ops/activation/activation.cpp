#include "kernels/op.h"

namespace tiletune {

std::vector<Op> activation_ops() { return {}; }

}  // namespace tiletune
