// The kernel of top_k and of the gating of experts.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/routing/lists.asc.h"
#include "kernels/ops/routing/scores.asc.h"

namespace tiletune::top_k {

struct Tensors {
  GM_ADDR x;
  GM_ADDR bias;
  GM_ADDR values;
  GM_ADDR indices;
  GM_ADDR extra;
};

// Makes the results of a tile from the heads of its sorted rows. Up to the last step, each row has
// kept_of() of them, which is whole blocks.
class Picker {
 public:
  __aicore__ explicit Picker(const Tiling& t)
      : t_(t), d_(t.dims), kept_(kept_of(t.dims)), size_(t.tile_rows * kept_) {
    const int32_t pitch = t.pitch, record_bytes = 4 * record_floats();
    write_ramp(ramp(kOfRecords), {t.tile_rows, kept_, pitch * record_bytes, record_bytes});
    if (has_gaps())
      write_ramp(ramp(kOfDense), {t.tile_rows, d_.k, 4 * static_cast<int32_t>(kept_), 4});
    if (is_gating(d_)) write_ramp(ramp(kOfRows), {t.tile_rows, kept_, 4 * pitch, 0});
    if (d_.extra == kPlaces)
      write_ramp(ramp(kOfPlaces), {t.tile_rows, d_.k, 1, static_cast<int32_t>(d_.rows)});
  }

  __aicore__ Integers ramp(RampId id) const { return in_ub<int32_t>(t_.areas[kRamps])[id * size_]; }

  // Returns the values in f32.
  __aicore__ Floats pick(const Integers& indices, const Floats& records, uint32_t rows) const {
    const Floats values = picked(0), spare = picked(1);
    const Integers positions = picked(2).ReinterpretCast<int32_t>();
    const uint32_t count = rows * kept_;
    gather_lanes(positions, records.ReinterpretCast<int32_t>(), ramp(kOfRecords), count,
                 4 * position_field());
    if (is_gating(d_)) {
      weigh(values, positions, rows);
    } else {
      gather_lanes(values, records, ramp(kOfRecords), count, 4 * key_field());
    }
    barrier();
    if (d_.smallest != 0 || d_.scale != 1) {
      Muls(values, values, d_.smallest != 0 ? -1.0F : d_.scale, count);
      barrier();
    }
    if (!has_gaps()) {
      Adds(indices, positions, 0, rows * d_.k);
      return values;
    }
    gather_lanes(indices, positions, ramp(kOfDense), rows * d_.k);
    gather_lanes(spare, values, ramp(kOfDense), rows * d_.k);
    barrier();
    return spare;
  }

 private:
  __aicore__ bool has_gaps() const { return kept_ != d_.k && t_.tile_rows > 1; }
  __aicore__ Floats picked(uint32_t which) const {
    return in_ub<float>(t_.areas[kPicked])[which * size_];
  }

  __aicore__ void weigh(const Floats& weights, const Integers& experts, uint32_t rows) const {
    const Integers offsets = picked(1).ReinterpretCast<int32_t>();
    barrier();
    Muls(offsets, experts, 4, rows * kept_);
    barrier();
    Add(offsets, offsets, ramp(kOfRows), rows * kept_);
    barrier();
    gather_lanes(weights, in_ub<float>(t_.areas[kScores]), offsets, rows * kept_);
    if (d_.renormalizes == 0) return;
    const Floats sums = row_results(t_), table = in_ub<float>(t_.areas[kRowTable]);
    barrier();
    sum_rows(sums, weights, {rows, d_.k, kept_});
    barrier();
    Adds(sums, sums, d_.eps, rows);
    barrier();
    make_table(table, sums, rows);
    barrier();
    combine_rows<RowOp::kDiv>(weights, weights, table, rows, kept_);
  }

  const Tiling& t_;
  const Dims& d_;
  uint32_t kept_;
  uint32_t size_;
};

// Returns the records of the chunks so far, and leaves the positions as the next chunk needs them.
__aicore__ inline Floats keep_best(const Tiling& t, const Floats& heads, uint32_t chunk) {
  const uint32_t kept = kept_of(t.dims), stride = 2 * kept * record_floats();
  const Floats best = in_ub<float>(t.areas[kBest])[chunk % 2 * stride];
  const Floats before = in_ub<float>(t.areas[kBest])[(1 - chunk % 2) * stride];
  if (chunk == 0) {
    copy_records(best, heads, kept);
  } else {
    merge(best, MrgSortSrcList<float>(before, heads, heads, heads), 2, kept, kept);
  }
  const Integers positions = in_ub<int32_t>(t.areas[kPositions]);
  const int32_t chunks_on = chunk + 1 == t.chunks ? -static_cast<int32_t>(chunk) : 1;
  Adds(positions, positions, chunks_on * static_cast<int32_t>(t.pitch), t.pitch);
  barrier();
  return best;
}

// Without a bias the logits stay the keys: they are in the scores' order, and not rounded.
__aicore__ inline Floats rank(const Tiling& t, Matrix m, uint32_t chunk) {
  const Floats keys = in_ub<float>(t.areas[kKeys]);
  if (is_gating(t.dims)) {
    const Floats scores = in_ub<float>(t.areas[kScores]);
    if (t.dims.scoring == kSoftmax) score_by_softmax(t, scores, keys, m.rows);
    if (t.dims.scoring == kSigmoid) score_by_sigmoid(t, scores, keys, m.rows);
    if (t.dims.has_bias != 0) {
      combine_columns<RowOp::kAdd>(keys, scores, in_ub<float>(t.areas[kBias]), m.rows, m.pitch);
      barrier();
    }
  }
  const Floats heads = sort_heads(in_ub<float>(t.areas[kLists]), keys,
                                  in_ub<int32_t>(t.areas[kPositions]), m, kept_of(t.dims));
  return t.chunks == 1 ? heads : keep_best(t, heads, chunk);
}

template <class T>
__aicore__ inline void give_results(const Tensors& tensors, const Tiling& t, const Picker& picker,
                                    const LocalTensor<uint8_t>& slot, const Floats& heads,
                                    uint64_t row, uint32_t rows) {
  const Dims& d = t.dims;
  const uint32_t count = rows * d.k;
  const LocalTensor<T> values = slot.ReinterpretCast<T>();
  const Integers indices = slot[values_bytes(t)].ReinterpretCast<int32_t>();
  const auto extra = [&]() __aicore__ { return slot[values_bytes(t) + indices_bytes(t)]; };
  convert(values, picker.pick(indices, heads, rows), count);
  if (d.extra == kPlaces) {
    Adds(extra().template ReinterpretCast<int32_t>(), picker.ramp(kOfPlaces),
         static_cast<int32_t>(row), count);
  } else if (d.extra == kAllScores) {
    convert(extra().template ReinterpretCast<float>(), in_ub<float>(t.areas[kScores]),
            rows * t.pitch);
  }
  barrier();
  order<HardEvent::V_MTE3>();
  store(bind<T>(tensors.values, d.rows * d.k)[row * d.k], values, count);
  store(bind<int32_t>(tensors.indices, d.rows * d.k)[row * d.k], indices, count);
  if (d.extra == kPlaces) {
    store(bind<int32_t>(tensors.extra, d.rows * d.k)[row * d.k],
          extra().template ReinterpretCast<int32_t>(), count);
  } else if (d.extra == kAllScores) {
    store(bind<float>(tensors.extra, d.rows * d.columns)[row * d.columns],
          extra().template ReinterpretCast<float>(), Rows{rows, d.columns, t.pitch});
  }
}

template <class T>
__aicore__ inline void run(const Tensors& tensors, const Tiling& t) {
  begin_kernel();
  const Dims& d = t.dims;
  const uint64_t first = first_item(t.deal, GetBlockIdx()), end = end_item(t.deal, GetBlockIdx());
  const uint64_t steps = div_up(end - first, t.tile_rows) * t.chunks;
  const auto row_of = [&](uint64_t step)
                          __aicore__ { return first + step / t.chunks * t.tile_rows; };
  const auto tile_of = [&](uint64_t step) __aicore__ {
    return Matrix{static_cast<uint32_t>(smaller(t.tile_rows, end - row_of(step))),
                  least(t.pitch, d.columns - step % t.chunks * t.pitch), t.pitch};
  };
  const auto load_step = [&](const LocalTensor<T>& slot, uint64_t step) __aicore__ {
    const Matrix m = tile_of(step);
    const uint64_t at = row_of(step) * d.columns + step % t.chunks * t.pitch;
    load(slot, bind<T>(tensors.x, d.rows * d.columns)[at], Rows{m.rows, m.columns, m.pitch});
  };
  if (d.has_bias != 0)
    load(in_ub<T>(t.areas[kRawBias]), bind<T>(tensors.bias, d.columns), d.columns);
  Prefetch<T, decltype(load_step)> tiles({in_ub<T>(t.areas[kTiles]), t.slots}, steps, load_step);
  write_ramp(in_ub<int32_t>(t.areas[kPositions]), {t.tile_rows, t.pitch, 0, 1});
  const Picker picker(t);
  if (is_gating(d)) clear_row_results(t, tile_of(0).rows);
  StoreRing<uint8_t> results({in_ub<uint8_t>(t.areas[kResults]), kResultSlots});
  for (uint64_t step = 0; step < steps; ++step) {
    const Matrix m = tile_of(step);
    make_keys(in_ub<float>(t.areas[kKeys]), tiles.take(), m, d.smallest != 0);
    tiles.release();
    // It has arrived before the first tile.
    if (step == 0 && d.has_bias != 0)
      make_keys(in_ub<float>(t.areas[kBias]), in_ub<T>(t.areas[kRawBias]), {1, d.columns, t.pitch},
                false);
    const Floats heads = rank(t, m, step % t.chunks);
    if ((step + 1) % t.chunks != 0) continue;
    give_results<T>(tensors, t, picker, results.acquire(), heads, row_of(step), m.rows);
    results.commit();
  }
  results.finish();
  end_kernel();
}

}  // namespace tiletune::top_k
