#pragma once

#include "kernels/op.h"

namespace tiletune::mean {

const OpKernels& kernels();

}  // namespace tiletune::mean
