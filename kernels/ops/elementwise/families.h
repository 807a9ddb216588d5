// The element-wise ops of whole models, by kind, and what those kinds share.
#pragma once

#include "kernels/patterns/fused/fused_op.h"

namespace tiletune::elementwise {

using namespace fused;

std::vector<Op> arithmetic_ops();
std::vector<Op> comparison_ops();
std::vector<Op> selection_ops();
std::vector<Op> dropout_ops();
std::vector<Op> creation_ops();

// z of x and y, where y is a tensor that broadcasts with x, or else the attribute `scalar`.
struct Binary {
  std::string formula;  // an expression
  Term definition;
  std::optional<DType> result{};
  Data of_y{};
};
Op binary_op(OpInfo info, const Binary& binary);

// Profiler types whose inputs are so many tensors, which broadcast.
std::vector<ProfilerType> broadcasting(std::size_t inputs, const std::vector<std::string>& names);
// Their reading. Tensors of one blocked format broadcast as they are stored, and a plain row or
// column beside FRACTAL_NZ is cut as the matrix is.
void read_as_stored(const Task& task, Reading& reading);

// For a row whose only tensor is its result, or looks like it.
void read_result_as_input(const Task& task, Reading& reading);

}  // namespace tiletune::elementwise
