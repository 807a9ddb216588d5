// The steps of a fused kernel on the scalar unit, one element at a time. The vector unit has no
// arithmetic in 64 bits and cannot order integers, and f32 would round them.
#pragma once

#include "kernels/patterns/fused/casts.asc.h"

namespace tiletune::fused {

class InIntegers {
 public:
  __aicore__ explicit InIntegers(const Scene& scene) : scene_(scene) {}

  template <class Body>
  __aicore__ void run(const Body& body, Phases phases) {
    phases_ = phases;
    if (phases == kAtStart) return body(*this);
    if (!is_due(in_pass(0))) return;
    order<HardEvent::V_S>();
    for (row_ = 0; row_ < scene_.spot.rows; ++row_) {
      for (column_ = 0; column_ < scene_.spot.columns; ++column_) body(*this);
    }
    order<HardEvent::S_V>();
  }
  __aicore__ const Scene& scene() const { return scene_; }
  __aicore__ bool is_due(Phases phases) const { return (phases_ & phases) != 0; }

  __aicore__ void attribute(Value to, uint32_t index) {
    at(to) = static_cast<int64_t>(scene_.t.dims.attributes[index]);
  }

  template <class T>
  __aicore__ void load_number(Value to, uint32_t port) {
    at(to) = scene_.traffic.tensor<typename Stored<T>::Type>(port).GetValue(0);
  }

  template <class T>
  __aicore__ void load(Value to, uint32_t port, bool /*must_be_full*/, Value /*spare*/ = none()) {
    const Tiling& t = scene_.t;
    const uint32_t row = varies_by_row(t, port) ? row_ : 0;
    if constexpr (kIs<T, Index>) {
      at(to) = offset_of(t, port, scene_.spot) + row * stride_of(t.dims, port, t.row_axis) +
               column_ * stride_of(t.dims, port, 0);
    } else if (is_folded(t.dims, port)) {
      at(to) = within<T>(scene_.inputs, port)
                   .GetValue(row * folded_row_lanes(t, port) +
                             element_at(layout_at(t.dims, port), column_));
    } else {
      at(to) = within<T>(scene_.inputs, port)
                   .GetValue(varies_by_column(t, port) ? row * scene_.spot.pitch + column_ : row);
    }
  }

  // It wraps around.
  template <class T>
  __aicore__ void store(uint32_t port, Value from, Value /*spare*/ = none()) {
    within<T>(scene_.outputs, port)
        .SetValue(row_ * scene_.spot.pitch + column_,
                  static_cast<typename Stored<T>::Type>(value_of(from)));
  }

  template <Arithmetic kOp>
  __aicore__ void compute(Value to, Value x, Value /*spare*/ = none()) {
    static_assert(kOp == Arithmetic::kAbs);
    at(to) = value_of(x) < 0 ? negated(value_of(x)) : value_of(x);
  }

  template <Arithmetic kOp>
  __aicore__ void combine(Value to, Value left, Value right) {
    const int64_t a = value_of(left), b = value_of(right);
    if constexpr (kOp == Arithmetic::kFloorDiv) {
      at(to) = b == 0    ? 0
               : b == -1 ? negated(a)
                         : a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    } else if constexpr (kOp == Arithmetic::kMax || kOp == Arithmetic::kMin) {
      at(to) = of_numbers<kOp>(a, b);
    } else {
      at(to) =
          static_cast<int64_t>(of_numbers<kOp>(static_cast<uint64_t>(a), static_cast<uint64_t>(b)));
    }
  }

  __aicore__ void select(Value to, Relation relation, Value a, Value b, Value if_so, Value if_not) {
    at(to) = value_of(holds(relation, value_of(a), value_of(b)) ? if_so : if_not);
  }
  __aicore__ void spread(Value to, Value from) { at(to) = value_of(from); }

 private:
  __aicore__ static int64_t negated(int64_t x) {
    return static_cast<int64_t>(0 - static_cast<uint64_t>(x));
  }

  template <class T>
  __aicore__ auto within(const Bytes& slot, uint32_t port) const {
    return scene_.traffic.within(slot, port).template ReinterpretCast<typename Stored<T>::Type>();
  }
  __aicore__ int64_t& at(Value x) {
    return values_[x.place == Place::kTile ? 0 : x.place == Place::kNumber ? 1 : 2][x.index];
  }
  __aicore__ int64_t value_of(Value x) {
    return x.place == Place::kConstant ? static_cast<int64_t>(x.number) : at(x);
  }

  const Scene& scene_;
  Phases phases_ = 0;
  uint32_t row_ = 0;
  uint32_t column_ = 0;
  int64_t values_[3][kMostValues];
};

}  // namespace tiletune::fused
