// The norms as a user calls them: with the sizes and tilings of the host functions, in a temp
// buffer of exactly that size, so that a step beyond it is a fault.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "kernels/ascendc/host/norm/batchnorm.h"
#include "kernels/ascendc/host/norm/deepnorm.h"
#include "kernels/ascendc/host/norm/groupnorm.h"
#include "kernels/ascendc/host/norm/layernorm_grad.h"
#include "kernels/ascendc/host/norm/layernorm_grad_beta.h"
#include "kernels/ascendc/host/norm/layernorm_rstd.h"
#include "kernels/ascendc/host/norm/rmsnorm.h"
#include "kernels/ascendc/host/norm/welford.h"
#include "kernels/ascendc/lib/norm/batchnorm.h"
#include "kernels/ascendc/lib/norm/deepnorm.h"
#include "kernels/ascendc/lib/norm/groupnorm.h"
#include "kernels/ascendc/lib/norm/layernorm_grad.h"
#include "kernels/ascendc/lib/norm/layernorm_grad_beta.h"
#include "kernels/ascendc/lib/norm/layernorm_rstd.h"
#include "kernels/ascendc/lib/norm/rmsnorm.h"
#include "kernels/ascendc/lib/norm/welford_finalize.h"
#include "kernels/ascendc/lib/norm/welford_update.h"
#include "kernels/ops/common/transfers.asc.h"
#include "tests/support/rig.h"

namespace tiletune::test::norms {
namespace {

using namespace AscendC;
using testing::HasSubstr;
using Numbers = std::vector<double>;
using Table = std::vector<Numbers>;

constexpr float kEps = 1.0F / 64;

enum class Room { kLeast, kBetween, kMost, kLavish };

struct Extent {
  uint32_t rows, columns;

  template <class T>
  [[nodiscard]] uint32_t pitch() const {
    return AlignUp(columns, 32 / sizeof(T));
  }
  template <class T>
  [[nodiscard]] ge::Shape padded() const {
    return ge::Shape({1, rows, pitch<T>()});
  }
  template <class T>
  [[nodiscard]] ge::Shape with_both_lengths() const {
    return ge::Shape({1, rows, pitch<T>(), columns});
  }
  [[nodiscard]] ge::Shape original() const { return ge::Shape({1, rows, columns}); }
};

// Sixteenths, which f16 holds exactly.
Table table_of(Extent extent, uint32_t seed) {
  Table table(extent.rows, Numbers(extent.columns));
  for (Numbers& row : table) {
    for (double& value : row) value = ((seed = seed * 1664525 + 1013904223) >> 26) / 16.0 - 1;
  }
  return table;
}

double mean_of(const Numbers& row) {
  return std::accumulate(row.begin(), row.end(), 0.0) / std::ssize(row);
}

struct Moments {
  explicit Moments(const Table& x) : standardised(x) {
    for (Numbers& row : standardised) {
      means.push_back(mean_of(row));
      for (double& value : row) value -= means.back();
      variances.push_back(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) /
                          std::ssize(row));
      rstds.push_back(1 / std::sqrt(variances.back() + kEps));
      for (double& value : row) value *= rstds.back();
    }
  }

  Table standardised;
  Numbers means, variances, rstds;
};

template <class Function>
Table mapped(Table table, Function value_at) {
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < table[row].size(); ++column)
      table[row][column] = value_at(table[row][column], row, column);
  }
  return table;
}

Table affine(const Table& x, const Table& gamma, const Table& beta) {
  return mapped(x, [&](double value, auto, auto i) { return value * gamma[0][i] + beta[0][i]; });
}

Table transposed(const Table& x) {
  return mapped(Table(x[0].size(), Numbers(x.size())),
                [&](double, auto i, auto j) { return x[j][i]; });
}

// The UB of one kernel.
class Bench {
 public:
  explicit Bench(Room room) : room_(room) {}

  template <class T>
  LocalTensor<T> output(Extent extent) {
    const uint32_t count = extent.rows * extent.pitch<T>();
    return ub<T>(std::exchange(next_, next_ + count * sizeof(T)), count);
  }
  template <class T>
  LocalTensor<T> input(const Table& table) {
    const Extent extent{u32(table.size()), u32(table[0].size())};
    const LocalTensor<T> tensor = output<T>(extent);
    for (uint32_t i = 0; i < tensor.GetSize(); ++i) {
      const uint32_t column = i % extent.pitch<T>();
      tensor.SetValue(i, column < extent.columns ? table[i / extent.pitch<T>()][column] : 0);
    }
    return tensor;
  }
  // After the host has filled in `least` and `most`.
  LocalTensor<uint8_t> temp() {
    const uint32_t sizes[] = {least, (3 * least + most) / 128 * 32, most, most + least};
    next_ = AlignUp(next_, 512);  // so that its banks do not depend on an earlier one's size
    return output<uint8_t>({1, sizes[static_cast<int>(room_)]});
  }

  template <class T>
  static void expect(const char* name, const LocalTensor<T>& tensor, const Table& table) {
    const uint32_t pitch = Extent{1, u32(table[0].size())}.pitch<T>();
    for (uint32_t row = 0; row < table.size(); ++row) {
      for (uint32_t column = 0; column < table[row].size(); ++column) {
        const double right = table[row][column];
        ASSERT_NEAR(static_cast<float>(tensor.GetValue(row * pitch + column)), right,
                    (sizeof(T) == 2 ? 1e-3 : 2e-5) * (1 + std::abs(right)))
            << name << ' ' << row << ',' << column;
      }
    }
  }

  uint32_t least = 0, most = 0;

 private:
  Room room_;
  uint32_t next_ = 0;
};

using Use = void (*)(Bench&, Extent);

emu::RunResult run(Use use, Extent extent, Room room, const char* device = "ascend910b1") {
  return Rig(device).run([&] {
    TPipe pipe;
    Bench bench(room);
    use(bench, extent);
  });
}

std::string complaint_of(const emu::RunResult& result) {
  return result.faults.empty() ? "" : to_string(result.faults[0]);
}

// Right in any room, slower in the least than in the most, and no faster beyond that.
void prove(Use use, Extent extent, const char* device = "ascend910b1",
           std::optional<emu::FaultCode> by_design = {}) {
  std::vector<Cycles> cycles;
  for (const Room room : {Room::kLeast, Room::kBetween, Room::kMost, Room::kLavish}) {
    SCOPED_TRACE(
        fmt::format("{}x{} in room {} on {}", extent.rows, extent.columns, cycles.size(), device));
    emu::RunResult result = run(use, extent, room, device);
    std::erase_if(result.faults, [&](const emu::Fault& fault) { return fault.code == by_design; });
    EXPECT_EQ(complaint_of(result), "");
    cycles.push_back(result.slowest.cycles);
  }
  EXPECT_GT(cycles[0], cycles[2]);
  EXPECT_GE(cycles[3], cycles[2]);
}

template <class Call>
void timed(Call call) {
  asc::begin_call();
  call();
  asc::end_call();
}

template <class T, bool kReuses = false>
void layernorm(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gamma = table_of({1, e.columns}, 2),
              beta = table_of({1, e.columns}, 3);
  const auto y = b.output<T>(e), means = b.output<T>({1, e.rows}),
             variances = b.output<T>({1, e.rows});
  const auto in = b.input<T>(x), scale = b.input<T>(gamma), shift = b.input<T>(beta);
  GetLayerNormMaxMinTmpSize(e.with_both_lengths<T>(), sizeof(T), kReuses, b.most, b.least);
  const auto temp = b.temp();
  optiling::LayerNormTiling t;
  GetLayerNormNDTilingInfo(e.with_both_lengths<T>(), temp.GetSize(), sizeof(T), kReuses, t);
  timed([&] { LayerNorm<T, kReuses>(y, means, variances, in, scale, shift, temp, T(kEps), t); });
  const Moments right(x);
  b.expect("y", y, affine(right.standardised, gamma, beta));
  b.expect("mean", means, {right.means});
  b.expect("variance", variances, {right.variances});
}

TEST(Norms, LayerNormKeepsToItsSizes) {
  prove(layernorm<half>, {11, 80});
  prove(layernorm<float>, {11, 136}, "ascend310p3");
  prove(layernorm<float, true>, {11, 72});
}

template <class T, bool kBasic = false>
void rmsnorm(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gamma = table_of({1, e.columns}, 2);
  const auto y = b.output<T>(e), in = b.input<T>(x), scale = b.input<T>(gamma);
  ASSERT_TRUE(GetRmsNormMaxMinTmpSize(e.padded<T>(), sizeof(T), b.most, b.least, kBasic));
  const auto temp = b.temp();
  RmsNormTiling t;
  ASSERT_FALSE(
      GetRmsNormTilingInfo(e.padded<T>(), e.original(), b.least - 1, sizeof(T), t, kBasic));
  ASSERT_TRUE(
      GetRmsNormTilingInfo(e.padded<T>(), e.original(), temp.GetSize(), sizeof(T), t, kBasic));
  timed([&] { RmsNorm<T, kBasic>(y, in, scale, temp, T(kEps), t); });
  const Table squares = mapped(x, [](double value, auto, auto) { return value * value; });
  b.expect("y", y, mapped(x, [&](double value, auto row, auto column) {
             return value / std::sqrt(mean_of(squares[row]) + kEps) * gamma[0][column];
           }));
}

TEST(Norms, RmsNormKeepsToItsSizes) {
  prove(rmsnorm<half>, {11, 83});
  prove(rmsnorm<float>, {11, 83}, "ascend310p3");
  prove(rmsnorm<half, true>, {16, 128});
}

// Two samples of two groups. A row is a channel.
template <class T, bool kReuses = false>
void groupnorm(Bench& b, Extent e) {
  const uint32_t channels = e.rows / 2, depth = channels / 2;
  const Table x = table_of(e, 1), gamma = table_of({1, channels}, 2),
              beta = table_of({1, channels}, 3);
  const auto y = b.output<T>(e), means = b.output<T>({1, 64}), variances = b.output<T>({1, 64});
  const auto in = b.input<T>(x), scale = b.input<T>(gamma), shift = b.input<T>(beta);
  const ge::Shape shape({2, channels, 1, e.columns});
  GetGroupNormMaxMinTmpSize(shape, sizeof(T), kReuses, 2, b.most, b.least);
  const auto temp = b.temp();
  optiling::GroupNormTiling t;
  GetGroupNormNDTilingInfo(shape, temp.GetSize(), sizeof(T), kReuses, 2, t);
  timed([&] { GroupNorm<T, kReuses>(y, means, variances, in, scale, shift, temp, T(kEps), t); });
  Table groups(4);
  for (uint32_t row = 0; row < e.rows; ++row)
    groups[row / depth].insert(groups[row / depth].end(), x[row].begin(), x[row].end());
  const Moments right(groups);
  b.expect("y", y, mapped(x, [&](double value, auto row, auto) {
             return (value - right.means[row / depth]) * right.rstds[row / depth] *
                        gamma[0][row % channels] +
                    beta[0][row % channels];
           }));
  b.expect("mean", means, {right.means});
  b.expect("variance", variances, {right.variances});
}

TEST(Norms, GroupNormKeepsToItsSizes) {
  prove(groupnorm<half>, {12, 80});
  prove(groupnorm<float, true>, {12, 75});
  // The small-shape path clears areas that it then overwrites.
  prove(groupnorm<half>, {12, 32}, "ascend910b1", emu::FaultCode::kDeadWrite);
  prove(groupnorm<float>, {12, 32}, "ascend910b1", emu::FaultCode::kDeadWrite);
}

constexpr LayerNormConfig kWithoutBeta{true, false}, kWithoutGamma{false, true};

template <class U, class T, const LayerNormConfig& kConfig = LNCFG_NORM>
void layernorm_rstd(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gamma = table_of({1, e.columns}, 2),
              beta = table_of({1, e.columns}, 3);
  const auto y = b.output<T>(e), in = b.input<T>(x);
  const auto means = b.output<float>({1, e.rows}), rstds = b.output<float>({1, e.rows});
  const auto scale = kConfig.isNoGamma ? LocalTensor<U>() : b.input<U>(gamma);
  const auto shift = kConfig.isNoBeta ? LocalTensor<U>() : b.input<U>(beta);
  const ge::Shape shape({e.rows, e.columns});
  GetLayerNormMaxMinTmpSize(shape, sizeof(T), false, true, false, b.most, b.least);
  const auto temp = b.temp();
  LayerNormSeparateTiling t;
  GetLayerNormNDTilingInfo(shape, temp.GetSize(), sizeof(T), false, true, t);
  timed([&] {
    LayerNorm<U, T, false, kConfig>(y, means, rstds, in, scale, shift, kEps, temp,
                                    {e.rows, e.columns, e.pitch<T>()}, t);
  });
  const Moments right(x);
  b.expect("y", y,
           affine(right.standardised, kConfig.isNoGamma ? Table{Numbers(e.columns, 1)} : gamma,
                  kConfig.isNoBeta ? Table{Numbers(e.columns)} : beta));
  b.expect("rstd", rstds, {right.rstds});
}

TEST(Norms, LayerNormGoesWithoutGammaOrBeta) {
  prove(layernorm_rstd<half, half, kWithoutBeta>, {11, 83});
  prove(layernorm_rstd<float, half, kWithoutGamma>, {11, 83});
  prove(layernorm_rstd<float, float>, {11, 136});
}

// In place.
template <class U, class T>
void normalize(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gamma = table_of({1, e.columns}, 2),
              beta = table_of({1, e.columns}, 3);
  const Moments right(x);
  const auto y = b.input<T>(x);
  const auto means = b.input<float>({right.means}), variances = b.input<float>({right.variances});
  const auto scale = b.input<U>(gamma), shift = b.input<U>(beta);
  GetNormalizeMaxMinTmpSize(ge::Shape({e.rows, e.columns}), sizeof(U), sizeof(T), false, true,
                            false, b.most, b.least);
  const auto temp = b.temp();
  timed([&] {
    Normalize<U, T>(y, variances, means, variances, y, scale, shift, temp, kEps,
                    {e.rows, e.columns, e.pitch<T>()});
  });
  b.expect("y", y, affine(right.standardised, gamma, beta));
  b.expect("rstd", variances, {right.rstds});
}

TEST(Norms, NormalizeWorksInPlace) {
  prove(normalize<half, half>, {11, 83});
  prove(normalize<float, float>, {11, 136});
}

// In place, unless it reuses its source.
template <class T, bool kBasic = false, bool kReuses = false>
void deepnorm(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gx = table_of(e, 4), gamma = table_of({1, e.columns}, 2),
              beta = table_of({1, e.columns}, 3);
  const auto in = b.input<T>(x), added = b.input<T>(gx), scale = b.input<T>(gamma),
             shift = b.input<T>(beta);
  const auto y = kReuses ? b.output<T>(e) : in, means = b.output<T>({1, e.rows}),
             variances = b.output<T>({1, e.rows});
  ASSERT_TRUE(GetDeepNormMaxMinTmpSize(e.padded<T>(), sizeof(T), kReuses, kBasic, b.most, b.least));
  const auto temp = b.temp();
  DeepNormTiling t;
  ASSERT_TRUE(GetDeepNormTilingInfo(e.padded<T>(), e.original(), temp.GetSize(), sizeof(T), kReuses,
                                    kBasic, t));
  timed([&] {
    DeepNorm<T, kReuses, kBasic>(y, means, variances, in, added, shift, scale, temp, T(1.5F),
                                 T(kEps), t);
  });
  const Moments right(
      mapped(x, [&](double value, auto i, auto j) { return 1.5 * value + gx[i][j]; }));
  b.expect("y", y, affine(right.standardised, gamma, beta));
  b.expect("mean", means, {right.means});
  b.expect("variance", variances, {right.variances});
}

TEST(Norms, DeepNormWorksInPlace) {
  prove(deepnorm<half>, {11, 83});
  prove(deepnorm<float, true>, {32, 128});
  prove(deepnorm<float, false, true>, {11, 40});
}

// In place.
template <class T, bool kBasic = false>
void batchnorm(Bench& b, Extent e) {
  const Table x = table_of(e, 1), gamma = table_of({1, e.rows}, 2), beta = table_of({1, e.rows}, 3);
  const auto y = b.input<T>(x), scale = b.input<T>(gamma), shift = b.input<T>(beta);
  const auto means = b.output<T>({1, e.columns}), variances = b.output<T>({1, e.columns});
  const ge::Shape shape({e.rows, 2, e.columns / 2});
  ASSERT_TRUE(GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, b.most, b.least, kBasic));
  const auto temp = b.temp();
  BatchNormTiling t;
  ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, temp.GetSize(), sizeof(T), false, t, kBasic));
  timed(
      [&] { BatchNorm<T, false, kBasic>(y, means, variances, y, scale, shift, temp, T(kEps), t); });
  const Moments right(transposed(x));
  b.expect("y", y, transposed(affine(right.standardised, gamma, beta)));
  b.expect("mean", means, {right.means});
  b.expect("variance", variances, {right.variances});
}

TEST(Norms, BatchNormWorksInPlace) {
  prove(batchnorm<half>, {5, 112});
  prove(batchnorm<float, true>, {16, 320});
}

// The results take the places of x and dy.
template <class T, bool kReuses = false>
void layernorm_grad(Bench& b, Extent e) {
  const Table x = table_of(e, 1), dy = table_of(e, 4), gamma = table_of({1, e.columns}, 2);
  const Table means = table_of({1, e.rows}, 5), variances{Numbers(e.rows, 4 - kEps)};
  const auto in = b.input<T>(x), slope = b.input<T>(dy), scale = b.input<T>(gamma);
  const auto mean = b.input<T>(means), variance = b.input<T>(variances);
  const auto dx = kReuses ? b.output<T>(e) : slope, normalised = kReuses ? b.output<T>(e) : in;
  GetLayerNormGradMaxMinTmpSize(e.with_both_lengths<T>(), sizeof(T), kReuses, b.most, b.least);
  auto temp = b.temp();
  LayerNormGradTiling t;
  GetLayerNormGradNDTilingInfo(e.with_both_lengths<T>(), temp.GetSize(), sizeof(T), kReuses, t);
  timed([&] {
    LayerNormGrad<T, kReuses>(dx, normalised, slope, in, variance, mean, scale, temp, T(kEps), t);
  });
  const Table centred = mapped(x, [&](double value, auto i, auto) { return value - means[0][i]; });
  const Table g = affine(dy, gamma, {Numbers(e.columns)});
  const Table products =
      mapped(g, [&](double value, auto i, auto j) { return value * centred[i][j]; });
  b.expect("resForGamma", normalised,
           mapped(centred, [](double value, auto, auto) { return value / 2; }));
  b.expect("pdX", dx, mapped(g, [&](double value, auto i, auto j) {
             return (value - mean_of(g[i])) / 2 -
                    (centred[i][j] - mean_of(centred[i])) * mean_of(products[i]) / 8;
           }));
}

TEST(Norms, LayerNormGradWorksInPlaceWhereItsTilingFits) {
  prove(layernorm_grad<float>, {40, 8});
  prove(layernorm_grad<float, true>, {48, 16}, "ascend310p3");
  prove(layernorm_grad<half>, {160, 32});
}

TEST(Norms, LayerNormGradsTilingCanLieBeyondItsBudget) {
  EXPECT_THAT(complaint_of(run(layernorm_grad<float>, {3, 64}, Room::kLeast)),
              HasSubstr("beyond the temp buffer"));
  const auto warnings = [](std::int64_t rows) {
    return ascendc::host::layernorm_grad_need({{rows, 64}, 4}).warnings;
  };
  EXPECT_THAT(warnings(3), testing::Contains(HasSubstr("writes beyond the buffer")));
  EXPECT_THAT(warnings(64), testing::IsEmpty());
}

template <class T>
void layernorm_grad_beta(Bench& b, Extent e) {
  const Table x = table_of(e, 1), dy = table_of(e, 4);
  const auto in = b.input<T>(x), slope = b.input<T>(dy);
  const auto for_gamma = b.output<T>({1, e.columns}), for_beta = b.output<T>({1, e.columns});
  GetLayerNormGradBetaMaxMinTmpSize(e.with_both_lengths<T>(), sizeof(T), false, b.most, b.least);
  const auto temp = b.temp();
  LayerNormGradBetaTiling t;
  GetLayerNormGradBetaNDTilingInfo(e.with_both_lengths<T>(), temp.GetSize(), sizeof(T), false, t);
  timed([&] { LayerNormGradBeta<T>(for_gamma, for_beta, in, slope, temp, t); });
  const auto sums = [&](const Table& terms) {
    return mapped({terms[0]},
                  [&](double, auto, auto j) { return e.rows * mean_of(transposed(terms)[j]); });
  };
  b.expect("pdGamma", for_gamma,
           sums(mapped(x, [&](double value, auto i, auto j) { return value * dy[i][j]; })));
  b.expect("pdBeta", for_beta, sums(dy));
}

TEST(Norms, LayerNormGradBetaTakesTheHostsTiling) {
  prove(layernorm_grad_beta<half>, {11, 27});
  prove(layernorm_grad_beta<float>, {11, 27});
}

constexpr WelfordUpdateConfig kKeepsTheRest{true};

// The moments of one long row, which comes in parts. The last part is short by `kMissing`.
template <class T, uint32_t kMissing, bool kHasCounts = false>
void welford(Bench& b, Extent e) {
  const Table x = table_of(e, 1), zeros{Numbers(e.columns)};
  const uint32_t head = e.columns - kMissing;
  const auto in = b.input<T>(x);
  auto means = b.input<float>(zeros), squares = b.input<float>(zeros);
  auto next_means = b.output<float>({1, e.columns}), next_squares = b.output<float>({1, e.columns});
  const auto mean = b.output<float>({1, 8}), variance = b.output<float>({1, 8});
  const auto counts =
      b.input<int32_t>(mapped(zeros, [&](double, auto, auto j) { return e.rows - (j >= head); }));
  GetWelfordUpdateMaxMinTmpSize(ge::Shape({1, e.columns}), sizeof(T), 4, false, true, b.most,
                                b.least);
  const auto temp = b.temp();
  GetWelfordFinalizeMaxMinTmpSize(ge::Shape({e.columns}), 4, false, b.most, b.least);
  const auto last_temp = b.temp();
  const uint32_t length = e.rows * e.columns - kMissing;
  WelfordFinalizePara para{e.rows,     e.columns, e.rows,           head,
                           e.rows - 1, kMissing,  1.0F / e.columns, 1.0F / length};
  timed([&] {
    for (uint32_t row = 0; row < e.rows; ++row) {
      WelfordUpdate<T, float, false, kKeepsTheRest>(
          next_means, next_squares, means, squares, in[row * e.columns], temp,
          {1, e.columns, row + 1 < e.rows ? e.columns : head, 1.0F / (row + 1)});
      std::swap(means, next_means);
      std::swap(squares, next_squares);
    }
    kHasCounts ? WelfordFinalize(mean, variance, means, squares, counts, last_temp, para)
               : WelfordFinalize(mean, variance, means, squares, last_temp, para);
  });
  Numbers all;
  for (const Numbers& part : x) all.insert(all.end(), part.begin(), part.end());
  all.resize(length);
  b.expect("mean", mean, {{mean_of(all), 0, 0, 0, 0, 0, 0, 0}});
  b.expect("variance", variance, {Moments({all}).variances});
}

TEST(Norms, WelfordFindsTheMomentsOfARowInParts) {
  prove(welford<float, 0>, {1, 4232});
  prove(welford<half, 75>, {3, 208});
  prove(welford<float, 75, true>, {3, 208}, "ascend310p3");
}

TEST(Norms, RefuseWhatTheChipOrTheManualRulesOut) {
  EXPECT_THAT(complaint_of(run(rmsnorm<half>, {2, 16}, Room::kMost, "ascend310b4")),
              HasSubstr("RmsNorm"));
  EXPECT_THAT(complaint_of(run(batchnorm<float, true>, {8, 2048}, Room::kLeast)),
              HasSubstr("under 2048"));
  EXPECT_THAT(complaint_of(run(deepnorm<float>, {2, 1}, Room::kMost)), HasSubstr("one element"));
}

}  // namespace
}  // namespace tiletune::test::norms
