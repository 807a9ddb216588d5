// What the ops of the reductions do not show: long and many rows, other forms, and the host's
// names.
#include "kernels/ascendc/host/reduce.h"

#include "kernels/ascendc/host/sums.h"
#include "kernels/ascendc/lib/reduce/cumsum.h"
#include "kernels/ascendc/lib/reduce/mean.h"
#include "kernels/ascendc/lib/reduce/reduce.h"
#include "kernels/ascendc/lib/reduce/xor_sum.h"
#include "tests/support/arena.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using AR = Pattern::Reduce::AR;

// Each row is 1 but for one 3, and its padding is undefined.
template <bool kReuses>
void check_rows(uint32_t rows, uint32_t columns) {
  for (const auto sizes :
       {GetReduceSumMaxMinTmpSize, GetReduceProdMaxMinTmpSize, GetReduceMaxMaxMinTmpSize}) {
    run_cleanly("ascend910b1", [&](Arena& arena) {
      const uint32_t shape[] = {rows, columns}, pitch = AlignUp(columns, 8);
      uint32_t most = 0, least = 0;
      sizes(ge::Shape({rows, columns}), ge::DT_FLOAT, ReducePattern::AR, true, kReuses, most,
            least);
      const auto x = arena.blank<float>(rows * pitch), y = arena.blank<float>(rows);
      const auto temp = arena.blank<uint8_t>(least);
      for (uint32_t row = 0; row < rows; ++row) {
        Duplicate(x[row * pitch], 1.0F, columns);
        PipeBarrier<PIPE_ALL>();
        x.SetValue(row * pitch + columns - 1 - row * 61 % columns, 3 + row);
      }
      PipeBarrier<PIPE_ALL>();
      if (sizes == GetReduceSumMaxMinTmpSize)
        ReduceSum<float, AR, kReuses>(y, x, temp, shape, true);
      if (sizes == GetReduceProdMaxMinTmpSize)
        ReduceProd<float, AR, kReuses>(y, x, temp, shape, true);
      if (sizes == GetReduceMaxMaxMinTmpSize)
        ReduceMax<float, AR, kReuses>(y, x, temp, shape, true);
      const uint32_t ones = sizes == GetReduceSumMaxMinTmpSize ? columns - 1 : 0;
      expect_matrix(y, rows, 1, 1, [&](uint32_t row, uint32_t) { return 3 + row + ones; });
    });
  }
}

TEST(PatternReductions, TakeLongRowsAndManyRows) {
  for (const auto& [rows, columns] : {std::pair(1, 17000),
                                      {3, 4099},
                                      {9, 2100},
                                      {20, 64},
                                      {21, 300},
                                      {300, 7},
                                      {260, 13},
                                      {240, 70}}) {
    check_rows<false>(rows, columns);
    check_rows<true>(rows, columns);
  }
}

TEST(PatternReductions, StandBesideTheBasicCallsOfTheirNames) {
  run_cleanly("ascend910b1", [](Arena&) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    const auto x = buffer.Get<float>(), y = x[64], z = x[128];
    const uint32_t shape[] = {4, 8};
    CreateVecIndex(x, 0.0F, 32);
    PipeBarrier<PIPE_V>();
    AscendC::ReduceMin<float, Pattern::Reduce::RA>(y, x, shape, true);
    AscendC::ReduceSum<float>(z, y, x[192], 8);
    ReduceMax(z[8], y, x[192], 8);
    PipeBarrier<PIPE_ALL>();
    EXPECT_EQ(z.GetValue(0), 28);
    EXPECT_EQ(z.GetValue(8), 7);
  });
}

TEST(PatternReductions, AreRefusedOnThe310PAndForUnpaddedRows) {
  const auto faults = [](const char* device, bool is_padded) {
    return Rig(device).faults([&] {
      const uint32_t shape[] = {2, 5};
      ReduceMean<float, AR>(ub(256, 8), ub(0, 16, {1}), ub<uint8_t>(512, 0), shape, is_padded);
    });
  };
  EXPECT_THAT(faults("ascend310p3", true), ElementsAre("UNSUPPORTED"));
  EXPECT_THAT(faults("ascend910b1", false), ElementsAre("RANGE"));
}

TEST(Mean, IsRightInWhatItsHostFunctionAsksForShortRows) {
  run_cleanly("ascend310p3", [](Arena& arena) {
    uint32_t most = 0, least = 0;
    GetMeanMaxMinTmpSize(128, 2, 4, false, most, least);
    EXPECT_EQ(least, 544U);
    const auto x = arena.filled<half>(256, [](uint32_t i) { return i; }), y = arena.blank<half>(2);
    Mean<half, float>(y, x, arena.blank<uint8_t>(least), {2, 128, 128});
    PipeBarrier<PIPE_ALL>();
    EXPECT_THAT(first(2, y), ElementsAre(63.5, 191.5));
  });
}

TEST(ReduceXorSum, IsExactWhereLargeTermsCancel) {
  for (const char* device : kChipsWithLibrary) {
    run_cleanly(device, [](Arena& arena) {
      uint32_t most = 0, least = 0;
      GetReduceXorSumMaxMinTmpSize(ge::Shape({202}), 2, false, most, least);
      auto temp = arena.blank<uint8_t>(least);
      auto y = arena.blank<int16_t>(1);
      const auto a = arena.filled<int16_t>(202, [](uint32_t) { return 30001; });
      const auto b = arena.filled<int16_t>(202, [](uint32_t i) { return i % 2 == 0 ? 0 : -1; });
      ReduceXorSum(y, a, b, temp, 202);
      EXPECT_EQ(y.GetValue(0), -101);
    });
  }
}

template <class T>
void check_cumsum_in_place(uint32_t rows, uint32_t columns) {
  run_cleanly("ascend910b1", [&](Arena& arena) {
    uint32_t most = 0, least = 0;
    GetCumSumMaxMinTmpSize(ge::Shape({rows, columns}), sizeof(T), true, false, most, least);
    auto temp = arena.blank<uint8_t>(least);
    auto x = arena.filled<T>(rows * columns, [&](uint32_t i) { return i / columns + 1; });
    auto last = arena.blank<T>(columns);
    CumSum(x, last, x, temp, {rows, columns});
    expect_matrix(x, rows, columns, columns,
                  [](uint32_t row, uint32_t at) { return (row + 1) * (at + 1); });
    expect_matrix(last, 1, columns, 0, [&](uint32_t, uint32_t at) { return rows * (at + 1); });
  });
}

TEST(CumSum, WorksInPlaceAndGivesTheLastRow) {
  check_cumsum_in_place<float>(19, 24);
  check_cumsum_in_place<float>(3, 8);
  check_cumsum_in_place<half>(35, 48);
}

}  // namespace
}  // namespace tiletune::test
