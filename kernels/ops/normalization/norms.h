// Norms and softmax, with their gradients.
#pragma once

#include "kernels/ops/reduction/readings.h"
#include "kernels/ops/reduction/variants.h"

namespace tiletune::rowwise {

// The attributes `saves` and `saved_type` of a norm that has a mean, and what they leave of its
// outputs mean, rstd and variance.
Parameter saves_choice();
Parameter saved_type_choice();
std::vector<Optional> saved_by(const Fields& attrs);
// Sets both. The row's second result is the mean, and its third the `spread`.
void read_saved(const Task& task, Reading& reading, const char* spread);

// The norm of x by its own mean and variance, with gamma and beta in the role of `parameters`.
// The outputs are y, mean, rstd and variance.
Meaning standardized(const Fields& attrs, Role parameters, UsualAxes axes);

std::vector<Op> softmax_ops();
std::vector<Op> layer_norm_ops();
std::vector<Op> layer_norm_grad_ops();
std::vector<Op> group_norm_ops();
std::vector<Op> batch_norm_ops();
std::vector<Op> batch_norm_grad_ops();

}  // namespace tiletune::rowwise
