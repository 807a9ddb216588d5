// For kernels that call the vendor's high-level library. They compile against the emulator's
// (kernels/ascendc/lib/) and, once exported, against the toolkit's.
#pragma once

#include "kernel_operator.h"

namespace tiletune::asc {

// Whether a function that the vendor has for f16 and f32 can be compiled for this type.
#ifdef TILETUNE_LIBRARY_TAKES_BF16
template <class T>
constexpr bool kLibraryTakes = true;
#else
template <class T>
constexpr bool kLibraryTakes = !AscendC::IsSameType<T, bfloat16_t>::value;
#endif

// The toolkit's tiling struct, from ours of the same bytes. A copy, as a call may change it.
template <class Theirs, class Ours>
__aicore__ inline Theirs as_vendors(const Ours& tiling) {
  static_assert(sizeof(Theirs) == sizeof(Ours), "the toolkit's struct has changed");
  return reinterpret_cast<const Theirs&>(tiling);
}

}  // namespace tiletune::asc
