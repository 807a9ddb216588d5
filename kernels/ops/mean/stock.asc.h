// A model of the vendor's Mean call (CANN asc-devkit 9.1.0), written from a description of its
// instruction sequence, and the loops that a competent caller would put around it.
#pragma once

#include "kernels/ops/mean/context.asc.h"

namespace tiletune::mean {

template <class T>
class StockCall {
 public:
  __aicore__ StockCall(const LocalTensor<T>& y, const LocalTensor<T>& x, const Floats& temp,
                       MeanParams params)
      : y_(y),
        x_(x),
        temp_(temp),
        p_(params),
        reciprocal_(1.0F / static_cast<float>(static_cast<int32_t>(params.n))) {}

  __aicore__ void run(bool half_sums) const {
    SetMaskCount();
    if constexpr (IsSameType<T, float>::value) {
      in_own_type();
    } else if constexpr (IsSameType<T, half>::value) {
      half_sums ? in_own_type() : in_float();
    } else {
      in_float();
    }
    SetMaskNorm();
    ResetMask();
  }

 private:
  __aicore__ static void count(uint32_t elements) {
    SetVectorMask<float, MaskMode::COUNTER>(0, elements);
  }
  template <class U>
  __aicore__ static void sum(const LocalTensor<U>& to, const LocalTensor<U>& from) {
    WholeReduceSum<U, false>(to, from, MASK_PLACEHOLDER, 1, 1, 1, 8);
  }

  // Of `left` partial sums, in place, with the last result in `to`.
  template <class U>
  __aicore__ static void sum_levels(const LocalTensor<U>& to, const LocalTensor<U>& partials,
                                    uint32_t left) {
    while (left > 1) {
      count(left);
      left = DivCeil(left, ONE_REPEAT_BYTE_SIZE / sizeof(U));
      sum(left == 1 ? to : partials, partials);
      barrier();
    }
  }

  __aicore__ void in_own_type() const {
    const uint32_t repeats = DivCeil(p_.n, ONE_REPEAT_BYTE_SIZE / sizeof(T));
    const LocalTensor<T> partials = temp_.template ReinterpretCast<T>();
    for (uint32_t row = 0; row < p_.outter; ++row) {
      if (repeats > 1 || row == 0) count(p_.n);
      sum(repeats == 1 ? y_[row] : partials, x_[row * p_.inner]);
      if (repeats > 1 || row + 1 == p_.outter) barrier();
      sum_levels(y_[row], partials, repeats);
    }
    count(p_.outter);
    Muls<T, false>(y_, y_, T(reciprocal_), MASK_PLACEHOLDER, 1, UnaryRepeatParams());
  }

  // A sum of one element moves it to a place that need not start a block. bf16 has no sum, so there
  // the two steps change places.
  __aicore__ void place(uint32_t row, const Floats& mean) const {
    const UnaryRepeatParams narrowing(1, 1, 4, 8);
    if constexpr (IsSameType<T, half>::value) {
      Cast<T, float, false>(mean.ReinterpretCast<T>(), mean, kToNearest<T>, MASK_PLACEHOLDER, 1,
                            narrowing);
      barrier();
      sum(y_[row], mean.ReinterpretCast<T>());
    } else {
      const uint32_t lane = row % kPerBlock<T>;
      sum(temp_[lane], mean);
      barrier();
      SetMaskNorm();
      SetVectorMask<float>(0, uint64_t{1} << lane);
      Cast<T, float, false>(y_[row - lane], temp_, kToNearest<T>, MASK_PLACEHOLDER, 1, narrowing);
      SetMaskCount();
    }
  }

  __aicore__ void in_float() const {
    const Floats total = temp_[p_.inner];
    for (uint32_t row = 0; row < p_.outter; ++row) {
      count(p_.n);
      Cast<float, T, false>(temp_, x_[row * p_.inner], RoundMode::CAST_NONE, MASK_PLACEHOLDER, 1,
                            UnaryRepeatParams(1, 1, 8, 4));
      barrier();
      sum(total, temp_);
      barrier();
      sum_levels(total, total, DivCeil(p_.n, kRepeatFloats));
      count(1);
      Muls<float, false>(total, total, reciprocal_, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
      barrier();
      place(row, total);
    }
  }

  LocalTensor<T> y_, x_;
  Floats temp_;
  MeanParams p_;
  float reciprocal_;
};

template <class T>
__aicore__ inline void stock_rows(const Context<T>& context) {
  const auto rows_from = [&](uint64_t row) {
    return next_piece<T>(context.end - row, context.tiling.tile_rows);
  };
  LoadRing<T> inputs(context.input_slots());
  StoreRing<T> outputs(context.output_slots());
  uint64_t next = context.first;
  for (uint64_t row = context.first; row < context.end; row += rows_from(row)) {
    for (; next < context.end && inputs.has_room(); next += rows_from(next)) {
      load(inputs.begin_load(), context.x[next * context.dims.length],
           context.padded(rows_from(next)));
      inputs.end_load();
    }
    const Rows rows = context.padded(rows_from(row));
    const LocalTensor<T> y = outputs.acquire();
    StockCall<T>(y, inputs.take(), context.area(kWork), {rows.count, rows.pitch, rows.length})
        .run(context.tiling.half_sums != 0);
    inputs.release();
    order<HardEvent::V_MTE3>();
    store(context.y[row], y, rows.count);
    outputs.commit();
  }
  outputs.finish();
}

// Each piece of a row gets an f32 call, and its mean is weighted by its length.
template <class T>
__aicore__ inline void stock_chunks(const Context<T>& context) {
  const Floats piece = context.area(kFolds);
  const Floats total = piece[kBlockFloats];
  TileFeed<T> feed(context);
  RowResults<T> results = context.results(context.first, context.end, 1.0F);
  for (uint64_t row = context.first; row < context.end; ++row) {
    for (uint64_t offset = 0; offset < context.dims.length;
         offset += context.tiling.tile_elements) {
      const uint32_t count = feed.count_at(row, offset);
      const Floats values = as_floats(context.area(kWork), feed.take(), count);
      StockCall<float>(piece, values, total[kBlockFloats], {1, count, count}).run(false);
      feed.release();
      barrier();
      Muls(offset == 0 ? total : piece, piece,
           static_cast<float>(static_cast<int32_t>(count)) * context.reciprocal(), 1);
      barrier();
      if (offset != 0) Add(total, total, piece, 1);
      barrier();
    }
    WholeReduceSum(results.sums[results.held()], total, 1, 1, 1, 1, kBlockFloats);
    results.commit(1);
  }
}

}  // namespace tiletune::mean
