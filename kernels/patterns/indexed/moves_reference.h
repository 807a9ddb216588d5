// The test data and the right answers of the ops that move rows. They follow from the shapes, and
// know nothing of the kernels' Dims.
#pragma once

#include "kernels/patterns/indexed/moves_op.h"

namespace tiletune::moves {

// Plain indices are spread evenly, and name every row before any is named again. Hard ones have
// the table's ends, negative numbers, and repeats wherever the op defines what those do.
Generator make_generator(const Descriptor& op, const Problem& problem, DataKind kind);

std::unique_ptr<Reference> make_reference(const Descriptor& op, const Problem& problem,
                                          InputReader inputs);

}  // namespace tiletune::moves
