// The library's Axpy: dst += src * scalar. Unlike the instruction, it multiplies halves as floats,
// except on a chip with vector registers.
#pragma once

#include "kernels/ascendc/lib/copies.h"
#include "kernels/ascendc/lib/math/temp_rules.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kWideAxpy{
    "Axpy", kHalfAndFloat, kHalfAndFloat,
    {},     kHalfAndFloat, "The library's, with a temp buffer. An f32 dst may have an f16 source"};

template <class T>
void add_scaled_halves(const Pass& pass, const LocalTensor<T>& dst, const LocalTensor<half>& src,
                       float factor) {
  const Floats product = pass.slot(0);
  widen(product, src, pass.count);
  barrier();
  Muls(product, product, factor, pass.count);
  barrier();
  if constexpr (std::is_same_v<T, float>) {
    Add(dst, dst, product, pass.count);
  } else {
    widen(pass.slot(1), dst, pass.count);
    barrier();
    Add(product, product, pass.slot(1), pass.count);
    barrier();
    narrow(dst, product, pass.count);
  }
  barrier();
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

using tiletune::ascendc::api::Axpy;

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U scalarValue,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kWideAxpy, T>(site);
  if (lib::uses_registers()) return api::Axpy(dst, src, scalarValue, count);
  if constexpr (std::is_same_v<U, half>) {
    const TempRule rule = TempRule(kAxpyCopies, sizeof(U)).with_floats(sizeof(T) == 2 ? 2 : 1);
    lib::in_passes<U>(sharedTmpBuffer, count, rule.used_each, rule.most_bytes(count),
                      [&](const lib::Pass& pass) {
                        lib::add_scaled_halves(pass, dst[pass.first], src[pass.first],
                                               static_cast<float>(scalarValue));
                      });
  } else {
    api::Axpy(dst, src, scalarValue, count);
  }
}

}  // namespace AscendC
