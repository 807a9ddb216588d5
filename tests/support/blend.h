// An op for tests alone, which uses what add and mul leave out of the Map pattern: three inputs, an
// attribute, a temp, and two outputs of different types.
#pragma once

#include "kernels/op.h"

namespace tiletune::test {

// u = a * b + c, and v = |b| * gain + a in f16.
const Op& blend_op();

}  // namespace tiletune::test
