#pragma once

#include "kernels/op.h"

namespace tiletune::rows {

const OpKernels& kernels();

}  // namespace tiletune::rows
