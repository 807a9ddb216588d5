// AscendC::RmsNorm.
#pragma once

#include "kernels/ascendc/lib/norm/rows.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kRmsNorm{
    "RmsNorm", kHalfAndFloat, kHalfAndFloat,
    {},        kHalfAndFloat, "A row has two or more elements, except on v350"};

// By a table with a block for each row, or else by one row: in strips of 64 columns or row by row,
// whichever takes fewer instructions.
inline void multiply(const Floats& to, const Floats& from, const Floats& by, bool is_table,
                     Matrix m) {
  const uint32_t stride = m.pitch / kBlockFloats, along = is_table ? 0 : 1, down = 1 - along;
  if (stride == 1) {
    set_count(m.count());
    combine<Op::kMul>(to, from, by, 1, BinaryRepeatParams(1, 1, down, 8, 8, 8 * down));
  } else if (DivCeil(m.pitch, kRepeatFloats) <= m.rows && stride <= kMostRepeatStride) {
    for (uint32_t column = 0; column < m.pitch; column += kRepeatFloats) {
      SetVectorMask<float>(least(kRepeatFloats, m.pitch - column));
      for (uint32_t row = 0; row < m.rows; row += kMostRepeats)
        combine<Op::kMul>(to[row * m.pitch + column], from[row * m.pitch + column],
                          by[is_table ? row * kBlockFloats : column],
                          least(kMostRepeats, m.rows - row),
                          BinaryRepeatParams(1, 1, along, stride, stride, down));
    }
  } else {
    set_count(m.pitch);
    for (uint32_t row = 0; row < m.rows; ++row)
      combine<Op::kMul>(to[row * m.pitch], from[row * m.pitch], by[row * down * kBlockFloats], 1,
                        BinaryRepeatParams(1, 1, along, 8, 8, 8 * along));
  }
  SetMaskNorm();
}

template <class T>
struct RmsNormRound {
  LocalTensor<T> y, x, gamma;
  Floats factors, work, spare;
  Matrix m;

  void run(float reciprocal, float eps, bool basic_block) const {
    const Floats values = as_floats(spare, x, m.count());
    Mul(work, values, values, m.count());
    barrier();
    basic_block ? sum_strip_by_strip(factors, work, m) : sum_row_by_row(factors, work, m);
    Muls(factors, factors, reciprocal, m.rows);
    barrier();
    Adds(factors, factors, eps, m.rows);
    barrier();
    Ln(factors, factors, m.rows);
    barrier();
    Muls(factors, factors, -0.5F, m.rows);
    barrier();
    Exp(factors, factors, m.rows);
    barrier();
    if (basic_block && m.rows > kBlockFloats && m.rows > m.pitch / kRepeatFloats) {
      // y is free until the last step, and holds a table.
      const Floats table = y.template ReinterpretCast<float>();
      Brcb(table, factors, DivCeil(m.rows, kBlockFloats), BrcbRepeatParams(1, 8));
      barrier();
      multiply(work, values, table, true, m);
    } else {
      order<HardEvent::V_S>();
      for (uint32_t row = 0; row < m.rows; ++row)
        Muls(work[row * m.pitch], values[row * m.pitch], factors.GetValue(row), m.pitch);
    }
    barrier();
    multiply(result_in(y, work), work, as_floats(spare, gamma, m.pitch), false, m);
    barrier();
    if constexpr (sizeof(T) != 4) narrow(y, work, m.count());
    barrier();
  }
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
             const LocalTensor<T>& gammaLocal, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const T epsilon, const RmsNormTiling& tiling,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kRmsNorm, T>(site);
  if (uses_registers()) {
    require(tiling.mainBsLength > 0, norm::kEmptyTiling);
    return in_registers({Function::kRmsNorm,
                         {dstLocal, srcLocal, gammaLocal, static_cast<float>(epsilon),
                          tiling.reciprocalOfHLength, tiling.mainBsLength},
                         tiling.originalHLength,
                         tiling.loopRound * tiling.mainBsLength + tiling.tailBsLength,
                         tiling.hLength,
                         sharedTmpBuffer});
  }
  const LocalTensor<float> temp = sharedTmpBuffer.ReinterpretCast<float>();
  const LocalTensor<float> work = temp[tiling.mainBsLengthAlign];
  const auto round = [&](uint32_t at, uint32_t rows) {
    norm::RmsNormRound<T>{dstLocal[at],
                          srcLocal[at],
                          gammaLocal,
                          temp,
                          work,
                          work[tiling.mainBshLength],
                          {rows, tiling.originalHLength, tiling.hLength}}
        .run(tiling.reciprocalOfHLength, epsilon, isBasicBlock);
  };
  for (uint32_t i = 0; i < tiling.loopRound; ++i)
    round(i * tiling.mainBshLength, tiling.mainBsLength);
  if (tiling.tailBsLength != 0) round(tiling.inputTailPos, tiling.tailBsLength);
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
             const LocalTensor<T>& gammaLocal, const T epsilon, const RmsNormTiling& tiling,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  RmsNorm<T, isBasicBlock>(dstLocal, srcLocal, gammaLocal, tiletune::ascendc::lib::stack_buffer(),
                           epsilon, tiling, site);
}

}  // namespace AscendC
