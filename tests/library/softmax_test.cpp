// What the ops leave out of the SoftMax family: other forms, NZ, in-place use and the tilings.
#include "kernels/ascendc/host/softmax.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "kernels/ascendc/lib/softmax/adjust.h"
#include "kernels/ascendc/lib/softmax/flash.h"
#include "kernels/ascendc/lib/softmax/flash_v2.h"
#include "kernels/ascendc/lib/softmax/grad.h"
#include "kernels/ascendc/lib/softmax/log_softmax.h"
#include "kernels/ascendc/lib/softmax/simple.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

// Rows of scores in UB, and their softmax in f64.
struct Scores {
  uint32_t rows, columns;
  bool is_nz = false;

  [[nodiscard]] uint32_t pitch() const { return AlignUp(columns, 16); }
  [[nodiscard]] SoftMaxShapeInfo shape() const { return {rows, pitch(), rows, columns}; }
  [[nodiscard]] ge::Shape host_shape() const { return ge::Shape({rows, pitch()}); }
  [[nodiscard]] uint32_t at(uint32_t row, uint32_t column) const {
    return is_nz ? column / 16 * rows * 16 + row * 16 + column % 16 : row * pitch() + column;
  }

  // Exact in f16. The padding would win every maximum.
  [[nodiscard]] double x(uint32_t row, uint32_t column) const {
    return column < columns ? (row * 7 + column * 13) % 41 / 8.0 - row % 5 : 9;
  }
  [[nodiscard]] double most(uint32_t row) const {
    double most = -HUGE_VAL;
    for (uint32_t column = 0; column < columns; ++column) most = std::max(most, x(row, column));
    return most;
  }
  [[nodiscard]] double sum(uint32_t row) const {
    double sum = 0;
    const double top = most(row);
    for (uint32_t column = 0; column < columns; ++column) sum += std::exp(x(row, column) - top);
    return sum;
  }

  template <class T>
  [[nodiscard]] LocalTensor<T> matrix(uint32_t slot) const {
    return ub<T>(slot * 0x4000, rows * pitch());
  }
  template <class T>
  [[nodiscard]] LocalTensor<T> filled(uint32_t slot) const {
    for (uint32_t i = 0; i < rows * pitch(); ++i)
      matrix<T>(slot).SetValue(at(i / pitch(), i % pitch()), x(i / pitch(), i % pitch()));
    return matrix<T>(slot);
  }
  template <class T>
  [[nodiscard]] LocalTensor<T> values(uint32_t slot) const {
    return ub<T>(0xC000 + slot * 0x800, rows * 32 / sizeof(T));
  }

  // expected(x - the row's maximum, the row's sum, row)
  template <class T, class Expected>
  void expect_matrix(const LocalTensor<T>& y, Expected expected, double floor = 1e-4) const {
    for (uint32_t row = 0; row < rows; ++row) {
      const double top = most(row), total = sum(row);
      for (uint32_t column = 0; column < columns; ++column) {
        const double value = expected(x(row, column) - top, total, row);
        ASSERT_NEAR(y.GetValue(at(row, column)), value, tolerance<T>() * (std::abs(value) + floor))
            << rows << "x" << columns << " at " << row << ", " << column;
      }
    }
  }
  template <class T>
  void expect_softmax(const LocalTensor<T>& y) const {
    expect_matrix(y, [](double shifted, double sum, uint32_t) { return std::exp(shifted) / sum; });
  }
  template <class T, class Expected>
  void expect_values(const LocalTensor<T>& values, Expected expected,
                     uint32_t width = 32 / sizeof(T)) const {
    for (uint32_t i = 0; i < rows * width; ++i) {
      const double value = expected(i / width);
      ASSERT_NEAR(values.GetValue(i), value, tolerance<T>() * std::abs(value))
          << rows << "x" << columns << " at " << i;
    }
  }
  template <class T>
  void expect_sums_and_maxima(const LocalTensor<T>& sums, const LocalTensor<T>& maxima) const {
    expect_values(sums, [&](uint32_t row) { return sum(row); });
    expect_values(maxima, [&](uint32_t row) { return most(row); });
  }

  template <class T>
  static double tolerance() {
    return sizeof(T) == 2 ? 2e-3 : 1e-5;
  }
};

LocalTensor<uint8_t> temp_of(uint32_t bytes) { return ub<uint8_t>(0x10000, bytes); }

void expect_quiet(const char* device, const std::function<void()>& kernel) {
  for (const emu::Fault& fault : Rig(device).run(kernel).faults)
    ADD_FAILURE() << device << ": " << fault.message;
}

std::string softmax_refusal(const char* device, const std::function<void()>& kernel) {
  const std::vector<emu::Fault> faults = Rig(device).run(kernel).faults;
  return faults.empty() ? "" : faults[0].message;
}

constexpr std::array kOldChips{"ascend910b1", "ascend310p3"};

// The host's tiling in the least space, and an empty one in some more.
template <class T, class Value, bool kIsBlock = false, bool kIsNz = false>
void expect_softmax_and_simple(const char* device, uint32_t rows, uint32_t columns) {
  const Scores s{rows, columns, kIsNz};
  for (const uint32_t round_rows : {1, 9}) {
    const uint32_t bytes = round_rows * GetSoftMaxMinTmpSize(s.host_shape(), sizeof(Value), false);
    SoftMaxTiling tiling;
    if (round_rows == 1) SoftMaxTilingFunc(s.host_shape(), sizeof(Value), bytes, tiling);
    expect_quiet(device, [&] {
      const auto x = s.filled<T>(0), again = s.filled<T>(1);
      const auto sums = s.values<Value>(0), maxima = s.values<Value>(1);
      SoftMax<T, false, kIsBlock, kIsNz>(x, sums, maxima, x, temp_of(bytes), tiling, s.shape());
      s.expect_softmax(x);
      s.expect_sums_and_maxima(sums, maxima);
      SimpleSoftMax<T, false, kIsBlock, kIsNz>(again, sums, maxima, again, temp_of(bytes), tiling,
                                               s.shape());
      s.expect_softmax(again);
    });
  }
}

TEST(SoftMaxFamily, GivesSumsAndMaximaOfEitherTypeInPlace) {
  for (const char* device : {"ascend910b1", "ascend310p3", "ascend310b4"}) {
    for (const auto& [rows, columns] : {std::pair{11, 5}, {19, 200}, {3, 700}}) {
      expect_softmax_and_simple<half, half>(device, rows, columns);
      expect_softmax_and_simple<half, float>(device, rows, columns);
      expect_softmax_and_simple<float, float>(device, rows, columns);
    }
    expect_softmax_and_simple<half, half, true>(device, 16, 128);
    expect_softmax_and_simple<float, float, true>(device, 16, 192);
  }
}

TEST(SoftMaxFamily, TakesNz) {
  for (const char* device : kOldChips) {
    for (const uint32_t columns : {9, 20, 64, 77}) {
      expect_softmax_and_simple<half, half, false, true>(device, 16, columns);
      expect_softmax_and_simple<float, float, false, true>(device, 16, columns);
    }
    const Scores s{16, 77, true};
    expect_quiet(device, [&] {
      const auto x = s.filled<float>(0), y = s.matrix<float>(1);
      const auto sums = s.values<float>(0), maxima = s.values<float>(1);
      SoftmaxFlashV2<float, false, false, false, true>(y, sums, maxima, x, sums, sums, maxima,
                                                       temp_of(3000), {}, s.shape());
      s.expect_matrix(y, [](double shifted, double, uint32_t) { return std::exp(shifted); });
      s.expect_sums_and_maxima(sums, maxima);
      LogSoftMax<float, false, true>(y, sums, maxima, x, temp_of(3000), {}, s.shape());
      s.expect_matrix(y, [](double shifted, double sum, uint32_t) {
        return std::log10(std::exp(shifted) / sum);
      });
    });
  }
}

TEST(SoftMaxFamily, TakesItsShapeFromTheSource) {
  expect_quiet("ascend910b1", [] {
    const Scores s{6, 21};
    const uint32_t padded[]{2, 3, s.pitch()}, bare[]{2, 3, s.columns};
    auto x = s.filled<half>(0);
    x.SetShapeInfo(ShapeInfo(3, padded, 3, bare, DataFormat::ND));
    SoftMax<half>(x, x, temp_of(2000), {});
    s.expect_softmax(x);
  });
}

constexpr SoftmaxConfig kKnownShape{false, 8, 128};
constexpr SoftmaxConfig kPacked{true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

TEST(SoftMaxFamily, FindsABasicBlockInItsConfig) {
  const Scores s{8, 128};
  const auto cycles = [&](auto call) {
    return Rig()
        .run([&] {
          call(s.filled<float>(0), s.values<float>(0), s.values<float>(1), temp_of(8192),
               SoftMaxTiling{}, s.shape());
        })
        .slowest.cycles;
  };
  const auto plain = cycles(
      [](auto x, auto sum, auto max, auto... rest) { SoftMax<float>(x, sum, max, x, rest...); });
  const auto asked = cycles([](auto x, auto sum, auto max, auto... rest) {
    SoftMax<float, false, true>(x, sum, max, x, rest...);
  });
  const auto found = cycles([](auto x, auto sum, auto max, auto... rest) {
    SoftMax<float, false, false, false, kKnownShape>(x, sum, max, x, rest...);
  });
  EXPECT_LT(asked, plain);
  EXPECT_EQ(found, asked);
}

TEST(SoftMaxFamily, LogSoftMaxKeepsWhatWouldUnderflow) {
  expect_quiet("ascend910b1", [] {
    const auto x = ub(0, 8, {0, -1000, -2e9, -HUGE_VAL});
    LogSoftMax(x, ub(32, 8), ub(64, 8), x, temp_of(320), {}, {1, 8, 1, 4});
    EXPECT_THAT(first(4, x), ElementsAre(0, testing::DoubleNear(-434.29448, 1e-3),
                                         testing::DoubleNear(-8.6858896e8, 100), -HUGE_VAL));
  });
}

// The second part repeats the first, so the sums double.
TEST(SoftMaxFamily, FlashUpdatesItsValuesInPlace) {
  const Scores s{19, 24};
  const auto twice = [&](uint32_t row) { return 2 * s.sum(row); };
  for (const char* device : kOldChips) {
    expect_quiet(device, [&] {
      const auto sums = s.values<float>(0), maxima = s.values<float>(1);
      const auto factors = s.values<half>(2);
      for (const bool is_update : {false, true}) {
        const auto x = s.filled<half>(is_update);
        SoftmaxFlash<half>(x, sums, maxima, x, factors, sums, maxima, temp_of(4000), {}, is_update,
                           s.shape());
      }
      s.expect_values(sums, twice);
      s.expect_values(factors, [](uint32_t) { return 0.5; });
      s.expect_matrix(s.matrix<half>(1), [](double shifted, double sum, uint32_t) {
        return std::exp(shifted) / sum / 2;
      });
    });
  }
  expect_quiet("ascend910b1", [&] {
    const auto x = s.filled<float>(0), y = s.matrix<float>(1);
    const auto sums = s.values<float>(0), maxima = s.values<float>(1), factors = s.values<float>(2),
               own = s.values<float>(3);
    const SoftMaxTiling tiling =
        SoftMaxFlashV2TilingFunc(s.shape(), 4, 4, 3000, true, false, false, true);
    Duplicate(sums, 0.0F, s.rows);
    Duplicate(maxima, 6.0F, s.rows);
    SoftmaxFlashV2<float, true, false, false, false, kPacked>(
        y, own, sums, maxima, x, factors, sums, maxima, temp_of(3000), tiling, s.shape());
    s.expect_values(
        own, [&](uint32_t row) { return s.most(row); }, 1);
    s.expect_values(
        maxima, [](uint32_t) { return 6; }, 1);
    s.expect_values(
        sums, [&](uint32_t row) { return s.sum(row) * std::exp(s.most(row) - 6); }, 1);
  });
}

template <class T, bool kIsBlock, bool kIsNz>
void expect_gradients(const char* device, const Scores& s) {
  const auto squares = [&](uint32_t row) {
    double sum = 0;
    for (uint32_t column = 0; column < s.columns; ++column) sum += std::pow(s.x(row, column), 2);
    return sum;
  };
  expect_quiet(device, [&] {
    const auto grad = s.filled<T>(0), y = s.filled<T>(1);
    SoftmaxGradFront<T, kIsBlock, kIsNz>(s.values<T>(0), grad, y, temp_of(20000), {}, s.shape());
    s.expect_values(s.values<T>(0), squares);
    SoftmaxGrad<T, false, kIsNz>(y, grad, y, temp_of(6000), {}, false, s.shape());
    s.expect_matrix(y, [&](double shifted, double, uint32_t row) {
      return (shifted + s.most(row) - squares(row)) * (shifted + s.most(row));
    });
  });
}

TEST(SoftMaxFamily, GradientsTakeBlocksAndNzInPlace) {
  for (const char* device : kOldChips) {
    expect_gradients<half, true, false>(device, {16, 128});
    expect_gradients<float, true, false>(device, {16, 64});
    expect_gradients<half, false, true>(device, {16, 40, true});
    expect_gradients<float, false, true>(device, {16, 40, true});
  }
}

TEST(SoftMaxFamily, AdjustFillsTheRowsWithThatMaximum) {
  expect_quiet("ascend910b1", [] {
    const Scores nd{3, 32}, nz{3, 32, true};
    const auto blocks = ub(0x8000, 24, {0});
    blocks.SetValue(8, 1);
    const auto a = ub(0, 96, {5}), b = ub(0x1000, 96, {5});
    EXPECT_FALSE(AdjustSoftMaxRes(a, blocks, 0x40000000, 7.0F, nd.shape()));
    EXPECT_TRUE((AdjustSoftMaxRes<float, half, false, 1>(a, ub<half>(0x9000, 3, {0, 1, 0}), 0x3C00,
                                                         7.0F, nd.shape())));
    EXPECT_TRUE((AdjustSoftMaxRes<float, float, true>(b, blocks, 0x3F800000, 7.0F, nz.shape())));
    nd.expect_matrix(a, [](double, double, uint32_t row) { return row == 1 ? 7 : 5; });
    nz.expect_matrix(b, [](double, double, uint32_t row) { return row == 1 ? 7 : 5; });
  });
}

TEST(SoftMaxFamily, RefusesWhatTheManualRulesOut) {
  const auto x = ub(0, 1024), v = ub(0x4000, 128);
  const auto plain = [&](uint32_t bytes, SoftMaxShapeInfo shape) {
    return softmax_refusal("ascend910b1", [&] { SoftMax<float>(x, x, temp_of(bytes), {}, shape); });
  };
  EXPECT_THAT(plain(4096, {}), HasSubstr("it has no shape"));
  EXPECT_THAT(plain(4096, {2, 12, 2, 12}), HasSubstr("multiple of 32 B"));
  EXPECT_THAT(plain(256, {2, 16, 2, 16}), HasSubstr("holds no row"));
  EXPECT_THAT(
      softmax_refusal("ascend910b1",
                      [&] {
                        SoftMax<float, false, true>(x, v, v, x, temp_of(4096), {}, {3, 64, 3, 64});
                      }),
      HasSubstr("a basic block has"));
  EXPECT_THAT(
      softmax_refusal(
          "ascend310b4",
          [&] {
            SoftMax<float, false, false, true>(x, v, v, x, temp_of(4096), {}, {16, 16, 16, 16});
          }),
      HasSubstr("no NZ"));
}

TEST(SoftMaxFamily, HostAndKernelCutRoundsEachInItsWay) {
  const ge::Shape shape({4, 18, 256});
  optiling::SoftMaxTiling host;
  SoftMaxTilingFunc(shape, 4, 17 * GetSoftMaxMinTmpSize(shape, 4, false), host);
  EXPECT_THAT((std::bit_cast<std::array<uint32_t, 16>>(SoftMaxTiling(host))),
              ElementsAre(72, 256, 18432, 72, 8, 576, 8, 256, 2048, 8, 8, 64, 9, 0, 0, 0));
  EXPECT_TRUE(IsBasicBlockInSoftMax(host, 4));
  SoftMaxTiling kernel;
  SoftMaxTilingFunc(17 * 72, {72, 256, 70, 256}, kernel, 4, 4);
  EXPECT_THAT((std::array{kernel.splitM, kernel.rangeM, kernel.tailM}), ElementsAre(16, 4, 6));
  EXPECT_FALSE(IsBasicBlockInSoftMax(kernel, 4));
  EXPECT_EQ(GetSoftMaxMaxTmpSize(shape, 1, false), 0);
}

}  // namespace
}  // namespace tiletune::test
