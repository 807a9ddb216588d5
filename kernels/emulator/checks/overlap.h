// The rules for a destination that shares bytes with a source.
#pragma once

#include "kernels/emulator/vector/lanes.h"

namespace tiletune::emu {

// Within each repeat the two are the same lanes or have no byte in common.
bool coincide_or_avoid(const Strided& dst, const Strided& src, const Lanes& lanes);

// Some repeat reads what an earlier one wrote.
[[gnu::noinline]] bool reads_earlier_result(const Strided& dst, const Strided& src,
                                            const Lanes& lanes);

// The same for a reduction, whose repeat r writes `first` moved on by r pitches.
[[gnu::noinline]] bool reads_earlier_result(Range first, std::int64_t pitch_bytes,
                                            const Strided& src, const Lanes& lanes);

// A dense widening call whose source lies so high that no result lands on a lane still to be read.
bool widens_behind_its_reads(const Strided& dst, const Strided& src, const Lanes& lanes);

// The first repeat copies its lanes onto themselves, and all others copy the same lanes elsewhere.
bool repeats_its_first_row(const Strided& dst, const Strided& src, const Lanes& lanes);

}  // namespace tiletune::emu
