#pragma once

#include "kernels/op.h"

namespace tiletune::add {

const OpKernels& kernels();

}  // namespace tiletune::add
