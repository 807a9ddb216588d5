// The checks that every access to global memory goes through.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

// The allocation that holds all of `addresses`. Aborts if there is none.
const Allocation& locate(CoreState& core, Range addresses, Access access, int element_bytes,
                         const Label& label);

// Bounds, hazards and the scalar cache, for the bursts of a copy. Returns their allocation.
const Allocation& touch_gm(CoreState& core, Pipe pipe, const GmBursts& gm, DType type,
                           const Label& label);

// The first of these bytes that still hold garbage, counted from the start of the allocation.
std::optional<Range> first_garbage(const CoreState& core, const Allocation& home, Range addresses);

// Races with other cores, and uses of garbage. `writing` points to the new bytes in a value run,
// else it is null.
[[gnu::noinline]] void claim(CoreState& core, const Allocation& allocation, Range addresses,
                             GmUse use, const Label& label, const std::byte* writing = nullptr);

// Copies bypass the scalar unit's cache, so the two must not meet on a line.
[[gnu::noinline]] void check_scalar_cache(CoreState& core, const Allocation& home, Range copied,
                                          Access access, const Label& label);

}  // namespace tiletune::emu
