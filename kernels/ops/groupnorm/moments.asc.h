// The first pass of a stream: the mean and the spread of data that comes tile by tile.
//
// E[x²] − μ² loses (μ/σ)² units in the last place, so the sums are taken of d = x − K, where K is
// the mean of the first few hundred elements.
#pragma once

#include "kernels/ops/groupnorm/context.asc.h"

namespace tiletune::groupnorm {

struct Moments {
  float count;
  float mean;
  float spread;  // the sum of squared deviations from the mean

  // Chan, Golub and LeVeque's update.
  __aicore__ void merge(const Moments& other) {
    const float gap = other.mean - mean;
    const float share = other.count / (count + other.count);
    mean += gap * share;
    spread += other.spread + gap * gap * count * share;
    count += other.count;
  }
};

template <class T>
class MomentSums {
  static constexpr bool kIsFloat = Context<T>::kIsFloat;
  static constexpr uint32_t kShiftSamples = 512;

 public:
  __aicore__ explicit MomentSums(const Context<T>& context)
      : tiling_(context.tiling),
        products_(context.area(kWork0)),
        deviations_(context.area(kWork1)),
        folds_(context.area(kFolds), 2),
        scalars_(context.area(kTotals)),
        totals_(scalars_[2 * kBlockFloats], 2) {}

  // After this the tile's slot is no longer read.
  __aicore__ void take(const LocalTensor<T>& tile, uint32_t count) {
    if constexpr (kIsFloat) {
      if (elements_ == 0) find_shift(tile, count);
      Adds(deviations_, tile, -shift_, count);
    } else {
      widen(products_, tile, count);
    }
  }

  __aicore__ void add(uint32_t count) {
    barrier();
    if constexpr (!kIsFloat) {
      if (elements_ == 0) find_shift(products_, count);
      Adds(deviations_, products_, -shift_, count);
      barrier();
    }
    join_totals();
    // A tensor times itself runs at half rate. 16-bit data has so few digits that d·x serves.
    Mul(products_, kIsFloat ? deviations_ : products_, deviations_, count);
    const Slots<float>& last = elements_ == 0 ? totals_ : folds_;
    const Slots<float>& first = tiling_.fold_depth == 1 ? last : folds_;
    fold(first[0], deviations_, count);
    barrier();
    fold(first[1], products_, count);
    uint32_t sums = DivCeil(count, kBlockFloats);
    for (uint32_t level = 2; level <= tiling_.fold_depth; ++level) {
      sums = fold_both(level == tiling_.fold_depth ? last : folds_, folds_, sums);
    }
    (elements_ == 0 ? total_count_ : waiting_count_) = sums;
    elements_ += count;
  }

  // Also makes ready for the next run of tiles.
  __aicore__ Moments finish() {
    if (waiting_count_ != 0) barrier();
    join_totals();
    while (total_count_ > tiling_.reduce_mask)
      total_count_ = fold_both(totals_, totals_, total_count_);
    barrier();
    WholeReduceSum(scalars_, totals_[0], total_count_, 1, 1, 1, 8);
    WholeReduceSum(scalars_[kBlockFloats], totals_[1], total_count_, 1, 1, 1, 8);
    order<HardEvent::V_S>();
    const float sum = scalars_.GetValue(0);
    const float squares = scalars_.GetValue(kBlockFloats) - (kIsFloat ? 0.0F : shift_ * sum);
    const auto count = static_cast<float>(static_cast<int64_t>(elements_));
    const float spread = squares - sum * (sum / count);
    elements_ = 0;
    return {count, shift_ + sum / count, spread < 0 ? 0 : spread};
  }

 private:
  __aicore__ void find_shift(const Floats& values, uint32_t count) {
    const uint32_t samples = power_of_two_within(least(count, kShiftSamples));
    if (samples > kRepeatFloats) {
      fold(folds_[0], values, samples);
      barrier();
      WholeReduceSum(scalars_, folds_[0], samples / kBlockFloats, 1, 1, 1, 8);
    } else {
      WholeReduceSum(scalars_, values, samples, 1, 1, 1, 8);
    }
    order<HardEvent::V_S>();
    shift_ = scalars_.GetValue(0) / static_cast<float>(static_cast<int32_t>(samples));
  }

  __aicore__ uint32_t fold_both(const Slots<float>& to, const Slots<float>& from, uint32_t count) {
    barrier();
    fold(to[0], from[0], count);
    fold(to[1], from[1], count);
    return DivCeil(count, kBlockFloats);
  }

  // A tile's sums wait until the next tile has a barrier to share with them.
  __aicore__ void join_totals() {
    if (waiting_count_ == 0) return;
    Add(totals_[0], totals_[0], folds_[0], waiting_count_);
    Add(totals_[1], totals_[1], folds_[1], waiting_count_);
    waiting_count_ = 0;
  }

  const Tiling& tiling_;
  Floats products_;
  Floats deviations_;
  Slots<float> folds_;
  Floats scalars_;
  Slots<float> totals_;
  float shift_ = 0;
  uint32_t elements_ = 0;
  uint32_t total_count_ = 0;
  uint32_t waiting_count_ = 0;
};

}  // namespace tiletune::groupnorm
