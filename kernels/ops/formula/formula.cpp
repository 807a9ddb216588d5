#include "kernels/op.h"

namespace tiletune {

std::vector<Op> formula_ops() { return {}; }

}  // namespace tiletune
