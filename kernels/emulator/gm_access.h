// The checks that every access to global memory goes through.
#pragma once

#include "kernels/emulator/core_state.h"

namespace tiletune::emu {

// The allocation that holds all of `addresses`. Aborts if there is none.
const Allocation& locate(CoreState& core, Range addresses, Access access, int element_bytes,
                         Label label);

// Races with other cores. `writing` points to the new bytes in a value run, else it is null.
void claim(CoreState& core, const Allocation& allocation, Range addresses, GmUse use, Label label,
           const std::byte* writing = nullptr);

// Copies bypass the scalar unit's cache, so the two must not meet on a line.
void check_scalar_cache(CoreState& core, const Allocation& home, Range copied, Access access,
                        Label label);

}  // namespace tiletune::emu
