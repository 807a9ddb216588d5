// The right answers of SoftMax's kin, a row at a time.
#pragma once

#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {

// x -> y, sum, max
void define_log_softmax(Line& line);
// grad, y -> dx, or the sum of their products
void define_softmax_grad(Line& line);
// x, in_sum, in_max -> y, sum, max, exp_max
void define_softmax_flash(Line& line);
void define_softmax_flash_v2(Line& line);
// The same, and in_mean -> mean
void define_softmax_flash_v3(Line& line);

}  // namespace tiletune::call
