// AscendC::ReduceXorSum.
#pragma once

#include "kernels/ascendc/lib/passes.h"
#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kReduceXorSum{"ReduceXorSum", {DType::kI16},      {DType::kI16}, {},
                                         {DType::kI16},  "The sum saturates"};

namespace tiles {

using Words = LocalTensor<int16_t>;

inline int64_t total_of(const Floats& values, uint32_t count) {
  barrier();
  ReduceSum(values, values, values, static_cast<int32_t>(count));
  order<HardEvent::V_S>();
  const float total = values.GetValue(0);
  order<HardEvent::S_V>();
  // A run that computes no values may leave anything here.
  return total > -0x1p40F && total < 0x1p40F ? static_cast<int64_t>(total) : 0;
}

// Without a cast from i16 to f32, each byte goes through f16 on its own, where it is exact.
inline int64_t total_of_words(const Words& words, const Pass& pass) {
  const Floats floats = pass.slot(0);
  if (chip().all_casts) {
    Cast(floats, words, RoundMode::CAST_NONE, pass.count);
    return total_of(floats, pass.count);
  }
  int64_t total = 0;
  for (const int16_t byte : {int16_t{0xff}, int16_t{~0xff}}) {
    const Words part = pass.slot<int16_t>(0);
    Duplicate(part, byte, pass.count);
    barrier();
    And(part, part, words, pass.count);
    barrier();
    Cast(pass.slot<half>(3), part, RoundMode::CAST_NONE, pass.count);
    barrier();
    widen(floats, pass.slot<half>(3), pass.count);
    total += total_of(floats, pass.count);
  }
  return total;
}

inline void xor_sum(const Words& y, const Words& a, const Words& b,
                    const LocalTensor<uint8_t>& temp, uint32_t count, bool in_place) {
  if (uses_registers()) return in_registers({Function::kXorSum, {y, a, b}, count});
  const uint32_t stated_bytes = (in_place ? 4 : 6) * (count < 128 ? 128 : count);
  require_temp(stated_bytes <= temp.GetSize());
  const uint32_t bytes_each = !chip().all_casts ? 8 : in_place ? 4 : 6;
  int64_t total = 0;
  in_passes<int16_t>(temp, count, bytes_each, stated_bytes, [&](const Pass& pass) {
    const Words both = pass.slot<int16_t>(0);
    const Words either = in_place ? a[pass.first] : pass.slot<int16_t>(2);
    And(both, a[pass.first], b[pass.first], pass.count);
    barrier();
    Or(either, a[pass.first], b[pass.first], pass.count);
    Not(both, both, pass.count);
    barrier();
    And(either, either, both, pass.count);
    barrier();
    total += total_of_words(either, pass);
  });
  y.SetValue(0, static_cast<int16_t>(total > INT16_MAX   ? INT16_MAX
                                     : total < INT16_MIN ? INT16_MIN
                                                         : total));
  order<HardEvent::S_V>();
  order<HardEvent::S_MTE3>();
  ResetMask();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void ReduceXorSum(LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor,
                  const LocalTensor<T>& src1Tensor, LocalTensor<uint8_t>& sharedTmpBuffer,
                  const uint32_t calCount, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kReduceXorSum, T>(site);
  tiles::xor_sum(tiles::as<int16_t>(dstTensor), tiles::as<int16_t>(src0Tensor),
                 tiles::as<int16_t>(src1Tensor), sharedTmpBuffer, calCount, isReuseSource);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(LocalTensor<T>& dstTensor, const LocalTensor<T>& src0Tensor,
                  const LocalTensor<T>& src1Tensor, const uint32_t calCount,
                  tiletune::emu::Site site = tiletune::emu::caller()) {
  LocalTensor<uint8_t> rest = tiletune::ascendc::lib::stack_buffer();
  ReduceXorSum<T, isReuseSource>(dstTensor, src0Tensor, src1Tensor, rest, calCount, site);
}

}  // namespace AscendC
