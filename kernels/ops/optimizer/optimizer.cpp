#include "kernels/op.h"

namespace tiletune {

std::vector<Op> optimizer_ops() { return {}; }

}  // namespace tiletune
