// The test data of a library call, and its right answers.
#pragma once

#include "kernels/patterns/call/layout.h"

namespace tiletune::call {

Generator test_data(const Matrix& matrix, DataKind kind);
std::unique_ptr<Reference> make_reference(const Matrix& matrix, InputReader inputs);

}  // namespace tiletune::call
