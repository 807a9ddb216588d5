// What the vector functions of a fused kernel have in common, on a chip with vector registers.
//
// A function takes a tile line by line, and a line in turns. A line is a row, or if the function
// goes down, 64 columns of all rows. A turn takes as many vectors as the function is unrolled, and
// the last turns take one each. Along a row, only those can have a ragged end.
#pragma once

#include "kernels/ops/common/registers.asc.h"
#include "kernels/patterns/fused/floats.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::fused {

// Gives each of so many elements a vector's lanes, so that a function can load it as it does a row.
template <class Unit>
__simd_vf__ inline void repeat_each(__ubuf__ Unit* to, __ubuf__ Unit* from, uint16_t count) {
  constexpr Reg::LoadDist kToAll = sizeof(Unit) == 4   ? Reg::LoadDist::DIST_BRC_B32
                                   : sizeof(Unit) == 2 ? Reg::LoadDist::DIST_BRC_B16
                                                       : Reg::LoadDist::DIST_BRC_B8;
  Reg::RegTensor<Unit> lanes;
  Mask mask = Reg::CreateMask<Unit, Reg::MaskPattern::VL64>();
  TILETUNE_LOOP();
  for (uint16_t i = 0; i < count; ++i) {
    Reg::LoadAlign<Unit, kToAll>(lanes, from + i);
    Reg::StoreAlign(to + i * kVectorLanes, lanes, mask);
  }
}

// One call of a vector function on the present tile, or on its groups.
class Sweep {
 public:
  // `repeating` has a bit for each input that need not fill the tile.
  __aicore__ Sweep(InFloats& m, Over over, uint32_t most_unroll, uint32_t repeating)
      : m_(m), t_(m.scene().t), spot_(m.scene().spot), unroll(least(t_.unroll, most_unroll)) {
    bool is_dense = spot_.columns == spot_.pitch;
    for (uint32_t port = 0; port < t_.form.inputs; ++port) {
      if ((repeating >> port & 1) == 0) continue;
      is_dense = is_dense && fills_tiles(t_, port);
      if (is_spread(port)) spread(port);
    }
    uint32_t rows = spot_.rows;
    lanes = spot_.columns;
    if (over == Over::kGroups || (over == Over::kTile && is_dense)) {
      lanes = over == Over::kTile ? rows * lanes : runs_down(t_.dims) ? lanes : rows;
      rows = 1;
    }
    // Entering a loop takes time, so where there is a choice the lines are the fewer.
    const uint32_t vectors = DivCeil(lanes, kVectorLanes);
    goes_down = over == Over::kTileByGroups ? runs_down(t_.dims) : vectors < rows;
    lines = goes_down ? vectors : rows;
    turns = unroll == 1 ? 0 : (goes_down ? rows : lanes / kVectorLanes) / unroll;
    last_turns = (goes_down ? rows : vectors) - turns * unroll;
    kept_lanes = over == Over::kTileByGroups && !m.scene().starts_pass ? kVectorLanes : 0;
  }

  template <class T>
  __aicore__ __ubuf__ T* source(Value x) const {
    if (x.place != Place::kInput) return address_of(m_.at(x).ReinterpretCast<T>());
    return address_of(is_spread(x.index) ? spread_room(x.index).ReinterpretCast<T>()
                                         : m_.loaded(x.index).ReinterpretCast<T>());
  }
  template <class T>
  __aicore__ __ubuf__ T* target(Value x) const {
    if (x.place != Place::kOutput) return address_of(m_.written(x).ReinterpretCast<T>());
    return address_of(m_.scene().traffic.within(m_.scene().outputs, x.index).ReinterpretCast<T>());
  }
  __aicore__ float scalar(Value x) const { return m_.number_of(x); }

  // In elements: of what fills the tile, or of an input that may repeat.
  __aicore__ uint32_t line_step() const { return goes_down ? kVectorLanes : spot_.pitch; }
  __aicore__ uint32_t turn_step() const { return goes_down ? spot_.pitch : kVectorLanes; }
  __aicore__ uint32_t line_step(uint32_t port) const {
    return goes_down ? column_step(port) : row_step(port);
  }
  __aicore__ uint32_t turn_step(uint32_t port) const {
    return goes_down ? row_step(port) : column_step(port);
  }

  template <template <bool, int...> class Function, uint32_t kMost, class... Arguments>
  __aicore__ void call(Arguments... arguments) const {
    goes_down ? call_unrolled<Function, true, kMost>(arguments...)
              : call_unrolled<Function, false, kMost>(arguments...);
  }

 private:
  template <template <bool, int...> class Function, bool kDown, uint32_t kMost, class... Arguments>
  __aicore__ void call_unrolled(Arguments... arguments) const {
    if constexpr (kMost >= 4) {
      if (unroll == 4) return start<Function<kDown, 0, 1, 2, 3>>(arguments...);
    }
    if constexpr (kMost >= 2) {
      if (unroll == 2) return start<Function<kDown, 0, 1>>(arguments...);
    }
    start<Function<kDown, 0>>(arguments...);
  }
  template <class Function, class... Arguments>
  __aicore__ void start(Arguments... arguments) const {
    asc_vf_call<Function::run>(lines, turns, last_turns, lanes, kept_lanes, line_step(),
                               turn_step(), arguments...);
  }

  __aicore__ uint32_t column_step(uint32_t port) const {
    return varies_by_column(t_, port) ? kVectorLanes : 0;
  }
  __aicore__ uint32_t row_step(uint32_t port) const {
    return !varies_by_row(t_, port) ? 0 : varies_by_column(t_, port) ? spot_.pitch : kVectorLanes;
  }

  // An input that has no element of its own for each column is first given one.
  __aicore__ bool is_spread(uint32_t port) const {
    return t_.form.ports[port].role != kPerGroup &&
           (!varies_by_column(t_, port) || is_folded(t_.dims, port));
  }
  __aicore__ Floats spread_room(uint32_t port) const {
    return is_folded(t_.dims, port) ? m_.unfolding(port)[t_.pitch]
                                    : in_ub<float>(t_.areas[kViews])[m_.view_at_[port]];
  }
  __aicore__ void spread(uint32_t port) const {
    const uint32_t bits = bits_of(t_.form.ports[port].type);
    bits == 32   ? spread_as<uint32_t>(port)
    : bits == 16 ? spread_as<uint16_t>(port)
                 : spread_as<uint8_t>(port);
  }
  template <class Unit>
  __aicore__ void spread_as(uint32_t port) const {
    const LocalTensor<Unit> to = spread_room(port).ReinterpretCast<Unit>();
    const LocalTensor<Unit> from = m_.loaded(port).ReinterpretCast<Unit>();
    const Rows rows = m_.scene().traffic.rows_of(port, spot_);
    if (is_folded(t_.dims, port))
      return unfold(to, from, rows, spot_.pitch, m_.unfolding(port).ReinterpretCast<uint32_t>());
    asc_vf_call<repeat_each<Unit>>(address_of(to), address_of(from),
                                   static_cast<uint16_t>(rows.length));
  }

  InFloats& m_;
  const Tiling& t_;
  const Spot& spot_;

 public:
  uint32_t unroll;
  bool goes_down;
  uint16_t lines;
  uint16_t turns;
  uint16_t last_turns;
  uint32_t lanes;       // of a row
  uint32_t kept_lanes;  // of what earlier tiles were reduced to: all or none
};

// That of each lane's group.
template <bool kDown>
__simd_callee__ inline void load_statistic(Vector& to, __ubuf__ float* statistics, uint16_t line) {
  if constexpr (kDown) {
    Reg::LoadAlign(to, statistics + line * kVectorLanes);
  } else {
    Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(to, statistics + line);
  }
}

// Makes each pair (a, b) into (b, a), or if it turns into (-b, a). What was loaded past the end of
// a row is dropped first, so that it plainly gets nowhere.
template <bool kTurns>
__simd_callee__ inline void swap_lanes(Vector& to, Vector& from, Mask& mask, Mask& all) {
  Vector within, firsts, seconds, again;
  Reg::Max(within, from, from, mask);
  Reg::DeInterleave(firsts, seconds, within, within);
  if constexpr (kTurns) Reg::Neg(seconds, seconds, all);
  Reg::Interleave(to, again, seconds, firsts);
}

template <Arithmetic kFold>
__simd_callee__ inline void accumulate(Vector& total, Vector& x, Mask& mask) {
  if constexpr (kFold == Arithmetic::kAdd) {
    Reg::Add(total, total, x, mask);
  } else {
    Reg::Max(total, total, x, mask);
  }
}

// In a last turn. Along a row, the lanes past its end must keep what they have.
template <Arithmetic kFold, bool kDown>
__simd_callee__ inline void accumulate_last(Vector& total, Vector& x, Vector& neutral, Mask& mask,
                                            Mask& all) {
  if constexpr (kDown) {
    accumulate<kFold>(total, x, mask);
  } else {
    Vector within;
    Reg::Select(within, x, neutral, mask);
    accumulate<kFold>(total, within, all);
  }
}

// Makes a line's totals the statistic of its groups, along with what is `kept` of earlier tiles.
template <Arithmetic kFold, bool kDown, int kCopies>
__simd_callee__ inline void store_statistic(__ubuf__ float* statistics, uint16_t line,
                                            Vector* totals, Vector& neutral, Mask& kept,
                                            Mask& whole) {
  constexpr Reg::ReduceType kType =
      kFold == Arithmetic::kAdd ? Reg::ReduceType::SUM : Reg::ReduceType::MAX;
  if constexpr (kCopies == 4) {
    accumulate<kFold>(totals[0], totals[2], whole);
    accumulate<kFold>(totals[1], totals[3], whole);
  }
  if constexpr (kCopies >= 2) accumulate<kFold>(totals[0], totals[1], whole);
  if constexpr (!kDown) Reg::Reduce<kType>(totals[0], totals[0], whole);
  Vector earlier;
  load_statistic<kDown>(earlier, statistics, line);
  Reg::Select(earlier, earlier, neutral, kept);
  accumulate<kFold>(earlier, totals[0], whole);
  if constexpr (kDown) {
    Reg::StoreAlign(statistics + line * kVectorLanes, earlier, whole);
  } else {
    Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(statistics + line, earlier,
                                                                   whole);
  }
}

}  // namespace tiletune::fused

#endif
