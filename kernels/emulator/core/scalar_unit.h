// GetValue, SetValue and plain pointers.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

// Waits for the pipes that still use the element, as the vendor's compiler makes it do.
// Without automatic synchronisation, having to wait is a hazard.
void access_local(CoreState& core, UbView element, int bytes, ScalarUse use, Site site);

// The emulated cache writes through, so values are right even where the chip's would not be.
// Whatever could go wrong there is reported as CACHE_LINE. A write passes its new bytes.
const Allocation& access_global(CoreState& core, Range element, Access access, ScalarPath path,
                                Site site, const std::byte* writing = nullptr);

// Checked and timed as GetValue and SetValue are.
void access_through_pointer(CoreState& core, Range bytes, Access access, Site site);

void access_local_through_pointer(CoreState& core, Range bytes, Access access, Site site);

[[nodiscard]] Range line_of(std::int64_t address);
void flush_scalar_cache(CoreState& core, std::int64_t address, bool whole_cache);

}  // namespace tiletune::emu
