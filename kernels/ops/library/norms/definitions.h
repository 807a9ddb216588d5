// The norms in f64, for one row or column. The tensors are in the order that norms.cpp gives.
#pragma once

#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call::norms {

void define_deepnorm(Line& line);
void define_normalize(Line& line);
void define_layernorm_rstd(Line& line);
void define_layernorm_grad(Line& line);
void define_layernorm_grad_beta(Line& line);
void define_batchnorm(Line& line);
void define_welford_update(Line& line);
void define_welford_finalize(Line& line);

// An attribute that the function takes in the type of its tensors.
double in_tensor_type(const Setting& setting, std::string_view name);

}  // namespace tiletune::call::norms
