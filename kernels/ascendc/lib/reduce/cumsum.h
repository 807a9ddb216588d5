// AscendC::CumSum, along the rows of a matrix or down its columns. Sums are always in f32.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace AscendC {

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

// These chips ignore isReuseSource and the algorithm.
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0, inner = 0;  // rows, and their length
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kCumSum{"CumSum", kHalfAndFloat, kHalfAndFloat,
                                   {},       kHalfAndFloat, "Rows are multiples of 32 B"};

namespace tiles {

inline void sum_down(const Floats& y, const Floats& x, Extent e) {
  if (uses_registers()) {
    in_registers({Function::kRunningSums, {y, x}, e.columns, e.rows});
    return barrier();
  }
  copy_run(y, x, e.columns);
  barrier();
  matrix::set_count(e.columns);
  for (uint32_t at = e.columns; at < e.rows * e.columns; at += e.columns) {
    matrix::combine<Op::kAdd>(y[at], y[at - e.columns], x[at], 1);
    barrier();
  }
  SetMaskNorm();
}

// `work` is not used for f32.
template <class T>
void sum_down_in_floats(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent e,
                        const Floats& work) {
  sum_down(matrix::result_in(y, work), matrix::as_floats(work, x, e.rows * e.columns), e);
  if constexpr (sizeof(T) == 2) {
    narrow(y, work, e.rows * e.columns);
    barrier();
  }
}

constexpr uint32_t kBandRows = 16;  // that TransDataTo5HD takes at once

// Moves a band of rows to columns of `turned`, or back. A short band repeats its last row.
template <class T>
void turn_band(const Rows<T>& band, Extent e, const Rows<T>& turned, bool back) {
  constexpr uint32_t kBlock = kBlockOf<T>, kSquares = kBandRows / kBlock;
  for (uint32_t block = 0; block < e.columns / kBlock; block += MAX_REPEAT_TIMES) {
    LocalTensor<T> to[kBandRows], from[kBandRows];
    for (uint32_t row = 0; row < kBandRows; ++row) {
      const uint32_t square = row / kBlock, line = row % kBlock;
      const LocalTensor<T> plain = band.at(least(row, e.rows - 1), block * kBlock);
      const LocalTensor<T> column = turned.at(block * kBlock + line, square * kBlock);
      from[row] = back ? column : plain;
      to[line * kSquares + square] = back ? plain : column;
    }
    const uint32_t repeats = least(MAX_REPEAT_TIMES, e.columns / kBlock - block);
    // A single repeat must have no strides, since the chip would apply them first.
    const uint32_t along = repeats > 1 ? 1 : 0, down = along * turned.pitch;
    TransDataTo5HD(
        to, from,
        TransDataTo5HDParams(false, false, repeats, back ? along : down, back ? down : along));
  }
}

// A round turns as many bands as the temp buffer holds, sums down the columns and turns them back.
template <class T>
void sum_along(const LocalTensor<T>& y, const LocalTensor<T>& x, Extent e,
               const LocalTensor<T>& temp) {
  constexpr uint32_t kCopies = 1 + sizeof(float) / sizeof(T);
  const uint32_t most = whole(temp.GetSize() / (kCopies * e.columns), kBandRows);
  require_temp(most > 0);
  for (uint32_t first = 0; first < e.rows; first += most) {
    const uint32_t rows = least(most, e.rows - first), full = whole(rows, kBandRows);
    const Rows<T> turned{temp, padded(rows, kBandRows)};
    const LocalTensor<T> spare = temp[turned.pitch * e.columns];
    for (uint32_t row = 0; row < rows; row += kBandRows)
      turn_band<T>({x[(first + row) * e.columns], e.columns}, {rows - row, e.columns},
                   turned.from(0, row), false);
    barrier();
    sum_down_in_floats(temp, temp, {e.columns, turned.pitch}, as<float>(spare));
    for (uint32_t row = 0; row < rows; row += kBandRows)
      turn_band<T>({row < full ? y[(first + row) * e.columns] : spare, e.columns},
                   {kBandRows, e.columns}, turned.from(0, row), true);
    barrier();
    copy_run(y[(first + full) * e.columns], spare, (rows - full) * e.columns);
  }
  barrier();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(LocalTensor<T>& dstTensor, LocalTensor<T>& lastRowTensor,
            const LocalTensor<T>& srcTensor, LocalTensor<uint8_t>& sharedTmpBuffer,
            const CumSumInfo& cumSumInfo, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  using namespace tiletune::ascendc::lib::tiles;
  const auto call = enter<kCumSum, T>(site);
  const Extent e{cumSumInfo.outter, cumSumInfo.inner};
  require(e.rows > 0 && e.columns > 0, "outter and inner must be positive");
  require(e.columns % kBlockOf<T> == 0, "inner must be a multiple of 32 B");
  if constexpr (config.isLastAxis) {
    sum_along(dstTensor, srcTensor, e, as<T>(sharedTmpBuffer));
  } else {
    sum_down_in_floats(dstTensor, srcTensor, e, as<float>(sharedTmpBuffer));
  }
  if constexpr (config.outputLastRow) {
    copy_run(lastRowTensor, dstTensor[(e.rows - 1) * e.columns], e.columns);
    barrier();
  }
  ResetMask();
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(LocalTensor<T>& dstTensor, LocalTensor<T>& lastRowTensor,
            const LocalTensor<T>& srcTensor, const CumSumInfo& cumSumInfo,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  LocalTensor<uint8_t> rest = tiletune::ascendc::lib::stack_buffer();
  CumSum<T, config>(dstTensor, lastRowTensor, srcTensor, rest, cumSumInfo, site);
}

}  // namespace AscendC
