// LocalMemBar, which orders accesses to UB within a vector function.
#pragma once

#include "kernels/ascendc/reg/addresses.h"

namespace tiletune::ascendc::reg {

using AscendC::Reg::MemType;

// A bit for each emu::Mover.
constexpr unsigned movers_of(MemType type) {
  return type == MemType::VEC_ALL      ? 0b0011
         : type == MemType::SCALAR_ALL ? 0b1100
                                       : 1U << static_cast<unsigned>(type);
}

// One side must store, one must be the vector unit, and either both say ALL or neither does.
constexpr bool is_barrier(MemType earlier, MemType later) {
  const unsigned both = movers_of(earlier) | movers_of(later);
  return (both & 0b0101) != 0 && (both & 0b0011) != 0 &&
         (earlier >= MemType::VEC_ALL) == (later >= MemType::VEC_ALL);
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

template <MemType src, MemType dst>
void LocalMemBar(TILETUNE_CALLER) {
  static_assert(TiletuneReg::is_barrier(src, dst), "LocalMemBar has no such pair of MemTypes");
  TiletuneReg::accesses(site).barrier({TiletuneReg::movers_of(src), TiletuneReg::movers_of(dst)});
}

}  // namespace AscendC::Reg
