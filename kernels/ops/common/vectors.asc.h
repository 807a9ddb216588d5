// A few vector registers of floats that go through the same arithmetic.
//
// An instruction takes several cycles to give its result, so a chain of them leaves the units idle.
// Each operation here is issued for all the registers before the next begins, which is how a loop
// is unrolled. Operations work on every lane, and in place. An operand is as many registers, or a
// single one that serves for all, or a number.
#pragma once

// The toolkit's kernel_operator.h has the registers. The emulator's leaves them to those who ask.
#include "kernels/ops/common/generations.asc.h"
#ifdef TILETUNE_EVERY_GENERATION
#include <kernels/ascendc/reg/reg.h>
#endif

#include "kernels/ops/common/registers.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::asc {

// `k` counts from 0. A pack in place of a loop makes sure that every index is a constant.
template <uint32_t... k>
class Vectors {
 public:
  static constexpr uint32_t kCount = sizeof...(k);

  __simd_callee__ explicit Vectors(Mask& every_lane) : all(every_lane) {}
  Vectors(const Vectors&) = delete;

  __simd_callee__ Vector& operator[](uint32_t which) { return r_[which % kCount]; }

  // NOLINTBEGIN(misc-unconventional-assign-operator): the vendor's calls take no const register
  __simd_callee__ void operator=(float b) { (Reg::Duplicate(r_[k], b), ...); }
  __simd_callee__ void operator=(Vectors& b) { ((r_[k] = b[k]), ...); }
  template <uint32_t... j>
  __simd_callee__ void operator=(Vectors<j...>& b) {
    ((r_[k] = b[k]), ...);
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  __simd_callee__ void operator+=(float b) { (Reg::Adds(r_[k], r_[k], b, all), ...); }
  __simd_callee__ void operator*=(float b) { (Reg::Muls(r_[k], r_[k], b, all), ...); }
  __simd_callee__ void raise_to(float b) { (Reg::Maxs(r_[k], r_[k], b, all), ...); }
  __simd_callee__ void lower_to(float b) { (Reg::Mins(r_[k], r_[k], b, all), ...); }

  template <uint32_t... j>
  __simd_callee__ void operator+=(Vectors<j...>& b) {
    (Reg::Add(r_[k], r_[k], b[k], all), ...);
  }
  template <uint32_t... j>
  __simd_callee__ void operator-=(Vectors<j...>& b) {
    (Reg::Sub(r_[k], r_[k], b[k], all), ...);
  }
  template <uint32_t... j>
  __simd_callee__ void operator*=(Vectors<j...>& b) {
    (Reg::Mul(r_[k], r_[k], b[k], all), ...);
  }
  template <uint32_t... j>
  __simd_callee__ void raise_to(Vectors<j...>& b) {
    (Reg::Max(r_[k], r_[k], b[k], all), ...);
  }
  __simd_callee__ void absolute() { (Reg::Abs(r_[k], r_[k], all), ...); }

  // These three round only once.
  template <uint32_t... j>
  __simd_callee__ void add_product(Vectors& a, Vectors<j...>& b) {
    (Reg::MulAddDst(r_[k], a[k], b[k], all), ...);
  }
  __simd_callee__ void add_product(Vectors& a, float b) { (Reg::Axpy(r_[k], a[k], b, all), ...); }
  template <uint32_t... j>
  __simd_callee__ void multiply_and_add(Vectors<j...>& factor, Vectors<j...>& term) {
    (Reg::MulDstAdd(r_[k], factor[k], term[k], all), ...);
  }

  // The rest take a subnormal operand for zero, and give zero for a subnormal result.
  template <uint32_t... j>
  __simd_callee__ void operator/=(Vectors<j...>& b) {
    (Reg::Div(r_[k], r_[k], b[k], all), ...);
  }
  __simd_callee__ void invert() {
    Vector one;
    Reg::Duplicate(one, 1.0F);
    (Reg::Div(r_[k], one, r_[k], all), ...);
  }
  __simd_callee__ void square_root() { (Reg::Sqrt(r_[k], r_[k], all), ...); }
  template <uint32_t... j>
  __simd_callee__ void exp_of_excess_over(Vectors<j...>& b) {
    (Reg::ExpSub(r_[k], r_[k], b[k], all), ...);
  }

  Mask& all;

 private:
  Vector r_[kCount];
};

using OneVector = Vectors<0>;

// One element from anywhere, into every lane.
template <class T>
__simd_callee__ inline void load_one_float(Vector& to, __ubuf__ T* from, Mask& all) {
  if constexpr (sizeof(T) == 4) {
    Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(to, from);
  } else {
    Reg::RegTensor<T> narrow;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_BRC_B16>(narrow, from);
    Reg::Cast<float, T, kWidened>(to, narrow, all);
  }
}

__simd_callee__ inline Mask first_lanes(uint32_t count) { return Reg::UpdateMask<float>(count); }

}  // namespace tiletune::asc

#endif
