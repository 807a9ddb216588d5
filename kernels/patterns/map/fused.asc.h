// One tile of an element-wise op in registers: casts, broadcasts and the formula are one vector
// function, which needs no temp buffer. can_fuse() in the tiling says which problems it takes.
#pragma once

#include "kernels/ops/common/vectors.asc.h"
#include "kernels/patterns/map/tile.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::map {

template <uint32_t... k>
struct Indices {};

template <uint32_t kCount, uint32_t... k>
struct Counting : Counting<kCount - 1, kCount - 1, k...> {};
template <uint32_t... k>
struct Counting<0, k...> {
  using All = Indices<k...>;
};

// One of this type for each index of a pack.
template <class T, uint32_t>
using Each = T;

// What the last input has for a row.
enum class Last { kElements, kOneValue, kScalar };

template <class T, uint32_t... k>
__simd_callee__ inline void load_vectors(Vectors<k...>& to, __ubuf__ T* from) {
  (load_floats(to[k], from + k * kVectorFloats, to.all), ...);
}

// Takes their lanes off `left`.
template <class T, uint32_t... k>
__simd_callee__ inline void store_vectors(__ubuf__ T* to, Vectors<k...>& from, uint32_t& left) {
  Mask masks[] = {Each<Mask, k>(Reg::UpdateMask<float>(left))...};
  (store_floats(to + k * kVectorFloats, from[k], masks[k]), ...);
}

template <class Formula, class Inputs = typename Counting<Formula::kInputs - 1>::All,
          class Attributes = typename Counting<Formula::kAttributes>::All>
class FusedWork;

// A vector function takes no arrays. So it has parameters for each input `i` before the last, which
// all have the type X, and for each attribute `a`.
template <class Formula, uint32_t... i, uint32_t... a>
class FusedWork<Formula, Indices<i...>, Indices<a...>> {
  static constexpr uint32_t kLast = sizeof...(i);

 public:
  __aicore__ FusedWork(const Tiling& t, const Ports& inputs)
      : t_(t), inputs_(inputs), scalar_(rounded_scalar(t.dims)) {}

  __aicore__ void operator()(const Bytes& results, const Bytes& slot, Rows rows) const {
    const Type type = t_.dims.types[0];
    if (type == kF16) with_first<half>({results, slot, rows});
    if (type == kBf16) with_first<bfloat16_t>({results, slot, rows});
    if (type == kF32) with_first<float>({results, slot, rows});
  }

 private:
  struct Loaded {
    const Bytes& results;
    const Bytes& slot;
    Rows rows;
  };

  template <class X, class Y, class Z, Last kKind, class V>
  __simd_vf__ static void compute(__ubuf__ Z* z, uint16_t rows, uint32_t length, uint32_t pitch,
                                  Each<__ubuf__ X*, i>... x, Each<uint32_t, i>... x_pitch,
                                  __ubuf__ Y* y, uint32_t y_pitch, float scalar,
                                  Each<float, a>... attributes) {
    constexpr uint32_t kStepElements = V::kCount * kVectorFloats;
    const uint16_t steps = (length + kStepElements - 1) / kStepElements;
    Mask all = Reg::CreateMask<float>();
    OneVector repeated(all);
    if constexpr (kKind == Last::kScalar) repeated = scalar;
    TILETUNE_LOOP();
    for (uint16_t row = 0; row < rows; ++row) {
      if constexpr (kKind == Last::kOneValue) load_one_float(repeated[0], y + row * y_pitch, all);
      uint32_t left = length;
      TILETUNE_LOOP();
      for (uint16_t step = 0; step < steps; ++step) {
        const uint32_t at = step * kStepElements;
        V result(all), operands[] = {Each<V, i>(all)..., V(all)};
        (load_vectors(operands[i], x + row * x_pitch + at), ...);
        if constexpr (kKind == Last::kElements) {
          load_vectors(operands[kLast], y + row * y_pitch + at);
        } else {
          operands[kLast] = repeated;
        }
        Formula::InRegisters::compute(result, operands[i]..., operands[kLast], attributes...);
        store_vectors(z + row * pitch + at, result, left);
      }
    }
  }

  template <class X>
  __aicore__ void with_first(const Loaded& tile) const {
    if constexpr (Formula::kTakesScalar) {
      if (t_.dims.has_scalar != 0) return unrolled<X, X, Last::kScalar>(tile);
    }
    const Type type = t_.dims.types[kLast];
    if (type == kF16) with_last<X, half>(tile);
    if (type == kBf16) with_last<X, bfloat16_t>(tile);
    if (type == kF32) with_last<X, float>(tile);
  }

  template <class X, class Y>
  __aicore__ void with_last(const Loaded& tile) const {
    is_repeated(t_.dims, kLast, 0) ? unrolled<X, Y, Last::kOneValue>(tile)
                                   : unrolled<X, Y, Last::kElements>(tile);
  }

  template <class X, class Y, Last kKind>
  __aicore__ void unrolled(const Loaded& tile) const {
    if constexpr (IsSameType<X, Y>::value) {
      if (t_.unroll == 2) return call<X, X, X, kKind, Vectors<0, 1>>(tile);
      if (t_.unroll == 4) return call<X, X, X, kKind, Vectors<0, 1, 2, 3>>(tile);
      call<X, X, X, kKind, OneVector>(tile);
    } else {
      call<X, Y, float, kKind, OneVector>(tile);
    }
  }

  template <class X, class Y, class Z, Last kKind, class V>
  __aicore__ void call(const Loaded& tile) const {
    const Rows& rows = tile.rows;
    asc_vf_call<compute<X, Y, Z, kKind, V>>(
        address_of(tile.results.template ReinterpretCast<Z>()), static_cast<uint16_t>(rows.count),
        rows.length, rows.pitch, input<X>(i, tile)..., pitch_of(i, rows)..., input<Y>(kLast, tile),
        pitch_of(kLast, rows), scalar_, t_.dims.attributes[a]...);
  }

  template <class T>
  __aicore__ __ubuf__ T* input(uint32_t which, const Loaded& tile) const {
    return address_of(inputs_.all[which].within<T>(tile.slot));
  }
  __aicore__ uint32_t pitch_of(uint32_t input, Rows rows) const {
    return is_repeated(t_.dims, input, 1) ? 0 : is_repeated(t_.dims, input, 0) ? 1 : rows.pitch;
  }

  const Tiling& t_;
  const Ports& inputs_;
  float scalar_;
};

}  // namespace tiletune::map

#endif
