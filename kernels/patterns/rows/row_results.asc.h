// One result for each row. A store that ends inside a block is slow on v220 and awkward on v200,
// so results are collected as floats and leave together.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/vector_rows.asc.h"

namespace tiletune::asc {

// Scales f32 sums, which it may overwrite, and gives them the output's type.
template <class T>
__aicore__ inline void scale_to(const LocalTensor<T>& to, const Floats& sums, float factor,
                                uint32_t count) {
  barrier();
  if constexpr (IsSameType<T, float>::value) {
    Muls(to, sums, factor, count);
  } else {
    Muls(sums, sums, factor, count);
    barrier();
    narrow(to, sums, count);
  }
}

template <class T>
class RowResults {
 public:
  struct Plan {
    Bounded<T> to;  // from the first row on
    uint64_t rows;
    uint32_t flush_rows;
    float factor;
  };

  __aicore__ RowResults(const Floats& collected, const StoreRing<T>& outputs, const Plan& plan)
      : sums(collected), outputs_(outputs), plan_(plan) {}

  // Where in `sums` the next ones go.
  __aicore__ uint32_t held() const { return held_; }

  __aicore__ void commit(uint32_t rows) {
    held_ += rows;
    const uint64_t left = plan_.rows - row_ - held_;
    if (left != 0 && (held_ < plan_.flush_rows || left < kPerBlock<T>)) return;
    const LocalTensor<T> leaving = outputs_.acquire();
    scale_to(leaving, sums, plan_.factor, held_);
    order<HardEvent::V_MTE3>();
    store(plan_.to[row_], leaving, held_);
    outputs_.commit();
    row_ += held_;
    held_ = 0;
    if (left == 0) outputs_.finish();
  }

  const Floats sums;

 private:
  StoreRing<T> outputs_;
  Plan plan_;
  uint64_t row_ = 0;
  uint32_t held_ = 0;
};

}  // namespace tiletune::asc
