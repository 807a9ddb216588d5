#pragma once

#include "kernels/patterns/indexed/indexed_op.h"
#include "kernels/patterns/indexed/moves_lookup.h"

namespace tiletune::moves {

// By Key.
inline const std::vector<std::string> kScheduleNames{"direct", "packed", "resident", "vector"};

// Of rows, one by one, that are emulated.
inline constexpr std::uint64_t kMostCopies = 1 << 22;

// It refers to the problem and the device. Throws InputError.
std::unique_ptr<indexed::Tiler> make_tiler(const Dims& dims, const Problem&, const Device&);

}  // namespace tiletune::moves
