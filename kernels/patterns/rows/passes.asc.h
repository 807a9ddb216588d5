// The vector functions of the row ops: the passes over a row, and the merger of its chunks.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"
#include "kernels/patterns/rows/walks.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::rows {

// Keeps an infinity out of a first estimate, whose correction would make a NaN of it.
template <class V>
__simd_callee__ inline void make_finite(V& estimate) {
  estimate.lower_to(0x1p100F);
  estimate.raise_to(-0x1p100F);
}

template <class Steps, class Walk, class V>
__simd_callee__ inline void find_maximum(V& most, Walk& walk) {
  const uint16_t steps = walk.last_step;
  V x(most.all);
  walk.load(most, steps);
  Steps::probe(most);
  walk.trim(most, kLowestFloat);
  TILETUNE_LOOP();
  for (uint16_t step = 0; step < steps; ++step) {
    walk.load(x, step);
    Steps::probe(x);
    most.raise_to(x);
  }
  walk.template total<Reg::ReduceType::MAX>(most);
}

// The mean is an estimate plus a correction, so that that of equal values is exact. A lane adds up
// hundreds of elements in turn, which loses next to nothing of 16-bit data. Of floats it adds up
// their distances from the mean of the first few.
template <class Walk, class V>
__simd_callee__ inline void find_mean(V& mean, Walk& walk, RowNumbers row, float minus_length,
                                      float head_share) {
  constexpr bool kIsFloat = sizeof(typename Walk::T) == 4;
  const uint16_t steps = walk.last_step;
  V sum(mean.all), x(mean.all);
  if constexpr (kIsFloat) {
    walk.load(mean, 0);
    walk.average_head(mean, head_share);
    make_finite(mean);
  }
  walk.load(sum, steps);
  if constexpr (kIsFloat) sum -= mean;
  walk.trim(sum, 0);
  TILETUNE_LOOP();
  for (uint16_t step = 0; step < steps; ++step) {
    walk.load(x, step);
    if constexpr (kIsFloat) x -= mean;
    sum += x;
  }
  walk.template total<Reg::ReduceType::SUM>(sum);
  if constexpr (!kIsFloat) {
    mean = sum;
    mean *= row.inverse_length;
    make_finite(mean);
    sum.add_product(mean, minus_length);
  }
  mean.add_product(sum, row.inverse_length);
}

template <class Steps, class Walk, class V>
__simd_callee__ inline void find_spread(V& spread, V& center, Walk& walk) {
  const uint16_t steps = walk.last_step;
  V x(spread.all);
  spread = 0.0F;
  walk.load(x, steps);
  Steps::shift(x, center);
  Steps::add_term(spread, x);
  walk.trim(spread, 0);
  TILETUNE_LOOP();
  for (uint16_t step = 0; step < steps; ++step) {
    walk.load(x, step);
    Steps::shift(x, center);
    Steps::add_term(spread, x);
  }
  walk.template total<Reg::ReduceType::SUM>(spread);
}

template <class Steps, class Walk, class V>
__simd_callee__ inline void find_y(V& y, V& center, V& factor, Walk& walk, uint16_t step) {
  walk.load(y, step);
  Steps::shift(y, center);
  if constexpr (Steps::kParameters == 0) {
    Steps::apply(y, factor);
  } else {
    typename Walk::Parameter first(y.all);
    walk.load_parameter(first, 0, step);
    if constexpr (Steps::kParameters == 1) {
      Steps::apply(y, factor, first);
    } else {
      typename Walk::Parameter second(y.all);
      walk.load_parameter(second, 1, step);
      Steps::apply(y, factor, first, second);
    }
  }
}

template <class Steps, class Walk, class V>
__simd_callee__ inline void write_row(V& center, V& factor, Walk& walk) {
  const uint16_t steps = walk.last_step;
  V y(center.all);
  TILETUNE_LOOP();
  for (uint16_t step = 0; step < steps; ++step) {
    find_y<Steps>(y, center, factor, walk, step);
    walk.store(y, step);
  }
  find_y<Steps>(y, center, factor, walk, steps);
  walk.store_last(y);
}

enum class Phase {
  kWhole,    // from x to y, with the statistics in registers; the tables get the op's results
  kMeasure,  // from x to the tables, which hold a center as it is before settle()
  kWrite,    // from x and the tables to y
};

template <class Steps, Phase kPhase, class Walk, class T = typename Walk::T>
__simd_vf__ inline void pass_over_rows(__ubuf__ T* y, __ubuf__ T* x, __ubuf__ T* parameters,
                                       __ubuf__ float* centers, __ubuf__ float* spreads,
                                       uint32_t rows, uint32_t length, uint32_t pitch,
                                       uint32_t parameter_pitch, float eps, float inverse_length,
                                       float minus_length, float head_share) {
  constexpr bool kHasCenter = Steps::kCenter != Center::kNone;
  const RowNumbers row{eps, inverse_length};
  const uint16_t groups = (rows + Walk::kGroupRows - 1) / Walk::kGroupRows;
  Mask all = Reg::CreateMask<float>();
  Walk walk(Place<T>{y, x, parameters, rows, length, pitch, parameter_pitch});
  TILETUNE_LOOP();
  for (uint16_t group = 0; group < groups; ++group) {
    typename Walk::V center(all), spread(all);
    walk.begin(group);
    if constexpr (kPhase == Phase::kWrite) {
      if constexpr (kHasCenter) walk.load_statistic(center, centers);
      Steps::settle(center, row);
      walk.load_statistic(spread, spreads);
    } else {
      constexpr uint32_t kStored = kPhase == Phase::kMeasure ? 2 : Steps::kResults;
      if constexpr (Steps::kCenter == Center::kMean)
        find_mean(center, walk, row, minus_length, head_share);
      if constexpr (Steps::kCenter == Center::kMaximum) find_maximum<Steps>(center, walk);
      if constexpr (kHasCenter && kStored >= 1) walk.store_statistic(centers, center);
      Steps::settle(center, row);
      find_spread<Steps>(spread, center, walk);
      if constexpr (kStored == 2) walk.store_statistic(spreads, spread);
    }
    if constexpr (kPhase != Phase::kMeasure) {
      Steps::finish(spread, center, row);
      write_row<Steps>(center, spread, walk);
    }
  }
}

// Some rows in UB, or a chunk of them.
template <class T>
struct RegisterTile {
  __ubuf__ T* y;
  __ubuf__ T* x;
  __ubuf__ T* parameters;
  __ubuf__ float* centers;
  __ubuf__ float* spreads;
  Matrix m;  // over a middle axis, its rows are the tile's columns
  uint32_t parameter_pitch;
  uint32_t unroll;
  float eps;
  float whole_length;  // that the statistics are of
};

template <class Steps, Phase kPhase, class Walk, class T>
__aicore__ inline void walk_with(const RegisterTile<T>& t) {
  const float head = static_cast<float>(static_cast<int32_t>(least(t.m.columns, kVectorFloats)));
  asc_vf_call<pass_over_rows<Steps, kPhase, Walk>>(
      t.y, t.x, t.parameters, t.centers, t.spreads, t.m.rows, t.m.columns, t.m.pitch,
      t.parameter_pitch, t.eps, 1 / t.whole_length, -t.whole_length, 1 / head);
}

template <class Steps, Phase kPhase, template <class, uint32_t...> class Walk, class Access>
__aicore__ inline void walk(const RegisterTile<typename Access::Element>& tile) {
  if (tile.unroll == 1) return walk_with<Steps, kPhase, Walk<Access, 0>>(tile);
  if (tile.unroll == 2) return walk_with<Steps, kPhase, Walk<Access, 0, 1>>(tile);
  walk_with<Steps, kPhase, Walk<Access, 0, 1, 2, 3>>(tile);
}

// What is known of a chunk, or of several together, lies in a block at these places.
enum ChunkField : uint32_t { kChunkCenter, kChunkSpread, kChunkElements };

__simd_callee__ inline void store_first(__ubuf__ float* to, OneVector& from) {
  Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(to, from[0], from.all);
}

// The function that measures a chunk always writes to one place, and this moves that into a list.
template <bool kHasCenter>
__simd_vf__ inline void list_chunk(__ubuf__ float* entry, __ubuf__ float* measured,
                                   float elements) {
  Mask all = Reg::CreateMask<float>();
  OneVector center(all), spread(all), count(all);
  if constexpr (kHasCenter) {
    load_one_float(center[0], measured + kChunkCenter, all);
    store_first(entry + kChunkCenter, center);
  }
  load_one_float(spread[0], measured + kChunkSpread, all);
  store_first(entry + kChunkSpread, spread);
  count = elements;
  store_first(entry + kChunkElements, count);
}

__simd_callee__ inline void gather_field(OneVector& to, __ubuf__ float* list, ChunkField field,
                                         Reg::RegTensor<int32_t>& starts, Mask& listed) {
  Reg::RegTensor<int32_t> indices;
  Reg::Adds(indices, starts, static_cast<int32_t>(field), listed);
  Reg::Gather(to[0], list, (Reg::RegTensor<uint32_t>&)indices, listed);
}

// Of a list of at most 64 chunks, one to a lane. `merged` may be its first entry.
template <class Steps>
__simd_vf__ inline void merge_chunks(__ubuf__ float* merged, __ubuf__ float* list, uint32_t chunks,
                                     float eps, float inverse_length) {
  const RowNumbers row{eps, inverse_length};
  Mask all = Reg::CreateMask<float>();
  Mask listed = first_lanes(chunks);
  OneVector own(all), spread(all), elements(all), center(all), total(all);
  Reg::RegTensor<int32_t> starts;
  Reg::Arange(starts, 0);
  Reg::Muls(starts, starts, static_cast<int32_t>(kBlockFloats), all);
  if constexpr (Steps::kCenter != Center::kNone)
    gather_field(own, list, kChunkCenter, starts, listed);
  gather_field(spread, list, kChunkSpread, starts, listed);
  gather_field(elements, list, kChunkElements, starts, listed);
  Reg::LocalMemBar<Reg::MemType::VEC_LOAD, Reg::MemType::VEC_STORE>();
  total = elements;
  reduce_lanes<Reg::ReduceType::SUM>(total, listed);
  store_first(merged + kChunkElements, total);
  if constexpr (Steps::kCenter == Center::kMean) {
    OneVector excess(all);
    Reg::Duplicate(center[0], own[0], all);
    make_finite(center);
    excess = own;
    excess -= center;
    excess *= elements;
    reduce_lanes<Reg::ReduceType::SUM>(excess, listed);
    total.invert();
    center.add_product(excess, total);
  } else if constexpr (Steps::kCenter == Center::kMaximum) {
    center = own;
    reduce_lanes<Reg::ReduceType::MAX>(center, listed);
  }
  if constexpr (Steps::kCenter != Center::kNone) {
    store_first(merged + kChunkCenter, center);
    Steps::settle(own, row);
    Steps::settle(center, row);
    Steps::recenter(spread, own, center, elements);
  }
  reduce_lanes<Reg::ReduceType::SUM>(spread, listed);
  store_first(merged + kChunkSpread, spread);
}

// Over a middle axis: adds the statistics of a chunk to those of the chunks before, lane by lane.
template <class Steps>
__simd_vf__ inline void merge_columns(__ubuf__ float* centers, __ubuf__ float* spreads,
                                      __ubuf__ float* new_centers, __ubuf__ float* new_spreads,
                                      uint32_t columns, float eps, float inverse_length) {
  static_assert(Steps::kCenter != Center::kMean, "a mean is taken along the last axis only");
  const RowNumbers row{eps, inverse_length};
  const uint16_t vectors = (columns + kVectorFloats - 1) / kVectorFloats;
  Mask all = Reg::CreateMask<float>();
  TILETUNE_LOOP();
  for (uint16_t i = 0; i < vectors; ++i) {
    const uint32_t at = i * kVectorFloats;
    Mask mask = Reg::UpdateMask<float>(columns);
    OneVector spread(all), new_spread(all);
    Reg::LoadAlign(spread[0], spreads + at);
    Reg::LoadAlign(new_spread[0], new_spreads + at);
    if constexpr (Steps::kCenter == Center::kMaximum) {
      OneVector center(all), old_center(all), new_center(all), unused(all);
      Reg::LoadAlign(old_center[0], centers + at);
      Reg::LoadAlign(new_center[0], new_centers + at);
      center = old_center;
      center.raise_to(new_center);
      Reg::StoreAlign(centers + at, center[0], mask);
      Steps::settle(center, row);
      Steps::settle(old_center, row);
      Steps::settle(new_center, row);
      Steps::recenter(spread, old_center, center, unused);
      Steps::recenter(new_spread, new_center, center, unused);
    }
    spread += new_spread;
    Reg::StoreAlign(spreads + at, spread[0], mask);
  }
}

// Between any two places.
template <class T>
__simd_vf__ inline void move_elements(__ubuf__ T* to, __ubuf__ T* from, uint32_t count) {
  constexpr uint32_t kLanes = ONE_REPEAT_BYTE_SIZE / sizeof(T);
  const uint16_t whole = (count - 1) / kLanes;
  Reg::RegTensor<T> values;
  Reg::UnalignRegForLoad ahead;
  Reg::UnalignRegForStore behind;
  Reg::LoadUnAlignPre(ahead, from);
  TILETUNE_LOOP();
  for (uint16_t i = 0; i < whole; ++i) {
    Reg::LoadUnAlign(values, ahead, from, kLanes);
    Reg::StoreUnAlign(to, values, behind, kLanes);
  }
  Reg::LoadUnAlign(values, ahead, from, kLanes);
  Reg::StoreUnAlign(to, values, behind, count - whole * kLanes);
  Reg::StoreUnAlignPost(to, behind, 0);
}

}  // namespace tiletune::rows

#endif
