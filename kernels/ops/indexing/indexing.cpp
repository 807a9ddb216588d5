#include "kernels/op.h"

namespace tiletune {

std::vector<Op> indexing_ops() { return {}; }

}  // namespace tiletune
