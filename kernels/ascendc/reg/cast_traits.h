// The traits that the vendor's own casts of tensors use. Its manual and its samples use them too.
#pragma once

#include "kernels/ascendc/reg/types.h"

namespace AscendC {

#define TILETUNE_TRAIT(name, layout, saturation, rounding)                         \
  inline constexpr Reg::CastTrait name {                                           \
    Reg::RegLayout::layout, Reg::SatMode::saturation, Reg::MaskMergeMode::ZEROING, \
        RoundMode::rounding                                                        \
  }
TILETUNE_TRAIT(layoutZMrgZ, ZERO, UNKNOWN, UNKNOWN);
TILETUNE_TRAIT(layoutZMrgZRndR, ZERO, UNKNOWN, CAST_RINT);
TILETUNE_TRAIT(layoutZMrgZRndA, ZERO, UNKNOWN, CAST_ROUND);
TILETUNE_TRAIT(layoutZMrgZRndC, ZERO, UNKNOWN, CAST_CEIL);
TILETUNE_TRAIT(layoutZMrgZRndF, ZERO, UNKNOWN, CAST_FLOOR);
TILETUNE_TRAIT(layoutZMrgZRndZ, ZERO, UNKNOWN, CAST_TRUNC);
TILETUNE_TRAIT(layoutZSatSMrgZ, ZERO, SAT, UNKNOWN);
TILETUNE_TRAIT(layoutZSatSMrgZRndR, ZERO, SAT, CAST_RINT);
TILETUNE_TRAIT(layoutZSatSMrgZRndA, ZERO, SAT, CAST_ROUND);
TILETUNE_TRAIT(layoutZSatSMrgZRndH, ZERO, SAT, CAST_HYBRID);
TILETUNE_TRAIT(LayoutZMrgZRndRSatS, ZERO, SAT, CAST_RINT);
TILETUNE_TRAIT(LayoutZMrgZRndASatS, ZERO, SAT, CAST_ROUND);
TILETUNE_TRAIT(LayoutZMrgZRndRSatNS, ZERO, NO_SAT, CAST_RINT);
TILETUNE_TRAIT(LayoutZMrgZRndASatNS, ZERO, NO_SAT, CAST_ROUND);
TILETUNE_TRAIT(MrgZRndR, UNKNOWN, UNKNOWN, CAST_RINT);
TILETUNE_TRAIT(MrgZRndA, UNKNOWN, UNKNOWN, CAST_ROUND);
TILETUNE_TRAIT(MrgZRndZ, UNKNOWN, UNKNOWN, CAST_TRUNC);
TILETUNE_TRAIT(MrgZRndRSatS, UNKNOWN, SAT, CAST_RINT);
TILETUNE_TRAIT(MrgZRndASatS, UNKNOWN, SAT, CAST_ROUND);
TILETUNE_TRAIT(MrgZRndZSatS, UNKNOWN, SAT, CAST_TRUNC);
TILETUNE_TRAIT(MrgZRndRSatNS, UNKNOWN, NO_SAT, CAST_RINT);
// The vendor's F and C are the other way round in these.
TILETUNE_TRAIT(MrgZRndF, UNKNOWN, UNKNOWN, CAST_CEIL);
TILETUNE_TRAIT(MrgZRndC, UNKNOWN, UNKNOWN, CAST_FLOOR);
TILETUNE_TRAIT(MrgZRndFSatS, UNKNOWN, SAT, CAST_CEIL);
TILETUNE_TRAIT(MrgZRndCSatS, UNKNOWN, SAT, CAST_FLOOR);
#undef TILETUNE_TRAIT

}  // namespace AscendC
