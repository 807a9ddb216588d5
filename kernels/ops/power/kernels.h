#pragma once

#include "kernels/op.h"

namespace tiletune::power {

const OpKernels& kernels();

}  // namespace tiletune::power
