// The entry of all Power kernels: one call on a tile, and the loops around it.
#pragma once

#include "kernels/ops/power/floats.asc.h"
#include "kernels/ops/power/integers.asc.h"
#include "kernels/patterns/map/flat.asc.h"

namespace tiletune::power {

template <class T>
class Call {
  static constexpr bool kIsInteger = IsSameType<T, int32_t>::value;
  using Wide = typename Conditional<kIsInteger, int32_t, float>::type;
  using Ours = typename Conditional<kIsInteger, IntegerMethods, FloatMethods>::type;

 public:
  __aicore__ explicit Call(const Tiling& tiling)
      : t_(tiling),
        ours_(tiling),
        x_(in_ub<Wide>(t_.areas[kWideX])),
        y_(in_ub<Wide>(t_.areas[kWideY])) {
    if ((t_.method != kGeneral && t_.method != kBits) || t_.dims.mode == kTensorTensor) return;
    Duplicate(t_.dims.mode == kScalarTensor ? x_ : y_, scalar(), t_.pass_elements);
    barrier();
  }

  __aicore__ void operator()(const LocalTensor<T>& z, const LocalTensor<T>& x,
                             const LocalTensor<T>& y, int32_t count) const {
    if (t_.method == kApi) return call_vendors({z, x, y, count});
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
  __aicore__ Wide scalar() const {
    return kIsInteger ? static_cast<Wide>(t_.dims.integer) : static_cast<Wide>(t_.dims.real);
  }

  __aicore__ void call_vendors(const Pass<T>& p) const {
#if __NPU_ARCH__ != 3002  // for which the toolkit does not declare it
    const Bytes temp = in_ub<uint8_t>(t_.areas[kWork0]);
    if (t_.dims.mode == kTensorTensor) return Power(p.z, p.x, p.y, temp, p.count);
    if (t_.dims.mode == kTensorScalar)
      return Power(p.z, p.x, static_cast<T>(scalar()), temp, p.count);
    Power(p.z, static_cast<T>(scalar()), p.y, temp, p.count);
#endif
  }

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

template <class T>
__aicore__ inline void run_tiles(GM_ADDR first, GM_ADDR second, GM_ADDR result, const Tiling& t) {
  Ports inputs{{in_ub<uint8_t>(t.areas[kInput]), t.input_slots}};
  Ports outputs{{in_ub<uint8_t>(t.areas[kOutput]), t.output_slots}};
  const uint32_t room = outputs.slots[0].GetSize() / sizeof(T);
  for (uint32_t i = 0; i < inputs_read(t.dims, t.method); ++i)
    inputs.add({i == 0 ? first : second, t.dims.elements, sizeof(T), t.bypass_l2}, room);
  outputs.add({result, t.dims.elements, sizeof(T)}, room);
  const auto run_with = [&](const auto& call) __aicore__ {
    run_flat(inputs, outputs, t.deal, t.tile_elements, sizeof(T),
             [&](const Bytes& z, const Bytes& slot, int32_t count) __aicore__ {
               call(z.ReinterpretCast<T>(), inputs.all[0].within<T>(slot),
                    inputs.all[1].within<T>(slot), count);
             });
  };
  if (t.in_ub == 0) {
    run_with(Call<T>(t));
  } else {
    run_with([&](auto... operands) __aicore__ {
      begin_call();
      const Call<T> call(t);
      call(operands...);
      end_call();
    });
  }
}

// With a scalar operand, `second` is not used and `first` is the other one.
template <class T>
__aicore__ inline void run_schedule(GM_ADDR first, GM_ADDR second, GM_ADDR result, const Tiling& t,
                                    uint32_t method) {
  begin_kernel();
  if (method == kApi) {
    TPipe lends_events;
    run_tiles<T>(first, second, result, t);
  } else {
    run_tiles<T>(first, second, result, t);
  }
  end_kernel();
}

}  // namespace tiletune::power
