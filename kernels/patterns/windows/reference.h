// The right answers of the ops on the Windows pattern, and their test data.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"
#include "kernels/patterns/windows/windows_host.h"

namespace tiletune::windows {

// Both take the shapes alone from `shapes`. Windows and weights are worked out anew from the call.
Generator make_generator(const Call& call, const Shapes& shapes, DataKind kind);
std::unique_ptr<Reference> make_reference(const Call& call, const Shapes& shapes, DType type,
                                          InputReader read);

}  // namespace tiletune::windows
