// The temp space of the activations, for their kernel side and their host rules alike.
#pragma once

#include "kernels/ascendc/lib/copy_counts.h"

namespace tiletune::ascendc {

inline constexpr Copies kSigmoidCopies{1, 1};
inline constexpr Copies kSwishCopies{0, 0};
inline constexpr Copies kSwiGluCopies{6, 0};
inline constexpr Copies kGeGluCopies{4, 0};
inline constexpr Copies kReGluCopies{6, 0};

// Three floats for each element, whatever its type.
constexpr int64_t gelu_bytes(int64_t elements) { return 12 * (elements < 64 ? 64 : elements); }

}  // namespace tiletune::ascendc
