// The entry of all Power kernels: one call on a tile, and the loops around it.
#pragma once

#include "kernels/ops/common/tiles.asc.h"
#include "kernels/ops/power/floats.asc.h"
#include "kernels/ops/power/integers.asc.h"
#include "kernels/ops/power/stock_floats.asc.h"
#include "kernels/ops/power/stock_integers.asc.h"

namespace tiletune::power {

template <class T>
class Call {
  static constexpr bool kIsInteger = IsSameType<T, int32_t>::value;
  using Wide = typename Conditional<kIsInteger, int32_t, float>::type;
  using Ours = typename Conditional<kIsInteger, IntegerMethods, FloatMethods>::type;
  using Vendors = typename Conditional<kIsInteger, StockIntegers, StockFloats<T>>::type;

 public:
  __aicore__ explicit Call(const Tiling& tiling)
      : t_(tiling),
        ours_(tiling),
        x_(in_ub<Wide>(t_.areas[kWideX])),
        y_(in_ub<Wide>(t_.areas[kWideY])) {
    if ((t_.method != kGeneral && t_.method != kBits) || t_.dims.mode == kTensorTensor) return;
    const Wide scalar =
        kIsInteger ? static_cast<Wide>(t_.dims.integer) : static_cast<Wide>(t_.dims.real);
    Duplicate(t_.dims.mode == kScalarTensor ? x_ : y_, scalar, t_.pass_elements);
    barrier();
  }

  __aicore__ void operator()(const LocalTensor<T>& z, const LocalTensor<T>& x,
                             const LocalTensor<T>& y, int32_t count) const {
    if (t_.method == kApi) return Vendors(t_).call({z, x, y, count});
    if (t_.method == kOnes) return Duplicate(z, T(1), count);
    if constexpr (sizeof(T) == 2) {
      if (t_.in_half != 0 && t_.method == kRoot) return square_root(Pass<T>{z, x, y, count});
    }
    if (t_.in_half != 0 || (kIsInteger && t_.method == kShortcut)) {
      return multiply_out(Pass<T>{z, x, y, count}, t_.dims.real == 1 ? 1 : 2);
    }
    for (int32_t at = 0; at < count; at += t_.pass_elements) {
      const int32_t n = least(t_.pass_elements, count - at);
      const Pass<Wide> pass{
          sizeof(T) == 2 ? in_ub<Wide>(t_.areas[kWideZ]) : z[at].template ReinterpretCast<Wide>(),
          t_.dims.mode == kScalarTensor ? x_ : operand(x_, x[at], n),
          t_.dims.mode == kTensorScalar ? y_ : operand(y_, y[at], n), n};
      if (sizeof(T) == 2) barrier();
      compute(pass);
      if constexpr (sizeof(T) == 2) {
        barrier();
        narrow(z[at], pass.z, n);
      }
    }
  }

 private:
  __aicore__ static LocalTensor<Wide> operand(const LocalTensor<Wide>& wide,
                                              const LocalTensor<T>& given, int32_t count) {
    if constexpr (sizeof(T) == 2) {
      widen(wide, given, count);
      return wide;
    } else {
      return given;
    }
  }

  __aicore__ void compute(const Pass<Wide>& pass) const {
    if constexpr (!kIsInteger) {
      if (t_.method == kShortcut) return stock_shortcut(pass, t_.dims.real);
    }
    ours_.run(pass);
  }

  const Tiling& t_;
  Ours ours_;
  LocalTensor<Wide> x_, y_;
};

// With a scalar operand, `second` is not used and `first` is the other one.
template <class T>
__aicore__ inline void run_schedule(GM_ADDR first, GM_ADDR second, GM_ADDR result,
                                    const Tiling& t) {
  const uint64_t elements = t.dims.elements;
  const TileLoop<T> loop{Source<T>(bind<T>(first, elements), t.bypass_l2),
                         Source<T>(bind<T>(second, elements), t.bypass_l2),
                         static_cast<uint32_t>(inputs_read(t.dims, t.method)),
                         bind<T>(result, elements),
                         Slots<T>(in_ub<T>(t.areas[kInput]), t.input_slots),
                         Slots<T>(in_ub<T>(t.areas[kOutput]), t.output_slots),
                         t.deal,
                         t.tile_elements};
  if (t.in_ub == 0) {
    loop.run(Call<T>(t));
  } else {
    loop.run([&](const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& y,
                 int32_t count) {
      begin_call();
      const Call<T> call(t);
      call(z, x, y, count);
      end_call();
    });
  }
  ResetMask();
}

}  // namespace tiletune::power
