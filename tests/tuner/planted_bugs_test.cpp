// Verification must catch the mistakes that tiled kernels really make.
#include <gmock/gmock.h>

#include "kernels/npu/sources.h"
#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/groupnorm/plan/planner.h"
#include "kernels/ops/groupnorm/reference.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

using namespace asc;
using testing::HasSubstr;

enum class Bug {
  kNone,
  kTileNotSummed,
  kTileNotStored,
  kUnmergedPartial,
  kWrongGroup,
  kNoEps,
  kDoubleVariance
};

// The real op, with one plain f32 kernel in place of all its own.
class PlainKernels final : public OpKernels {
 public:
  explicit PlainKernels(std::function<Bug(const Candidate&)> bug_of) : bug_of_(std::move(bug_of)) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& p,
                                                const Candidate& c) const override {
    return find_op("groupnorm").kernels->tensors(p, c);
  }
  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& /*chip*/,
                                      const Problem& /*problem*/) const override {
    return {OperatorInterface(info), {}, {}, {}};
  }
  [[nodiscard]] Generator generator(const Problem& p, DataKind kind) const override {
    return find_op("groupnorm").kernels->generator(p, kind);
  }
  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& p, const Candidate& c,
                                                     InputReader inputs) const override {
    return find_op("groupnorm").kernels->reference(p, c, std::move(inputs));
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> at) const override {
    const Range groups = groupnorm::planner().units_of_core(candidate, GetBlockIdx());
    for (std::int64_t group = groups.begin; group < groups.end; ++group) {
      Group{groupnorm::dims_of(problem), at, bug_of_(candidate), static_cast<std::uint64_t>(group)}
          .run();
    }
  }

 private:
  // A tile is a channel.
  struct Group {
    groupnorm::Dims dims;
    std::span<std::uint8_t* const> at;
    Bug bug;
    std::uint64_t group;
    LocalTensor<float> tile{TPosition::VECCALC, 256, 16384};
    LocalTensor<float> cell{TPosition::VECCALC, 0, 8};
    std::int32_t size = static_cast<std::int32_t>(dims.channel_elements);

    [[nodiscard]] Bounded<float> tensor(std::size_t id) const { return bind<float>(at[id], 0); }

    void fetch(std::uint64_t channel, float shift) const {
      PipeBarrier<PIPE_ALL>();
      load(tile, tensor(groupnorm::kX)[channel * size], size);
      PipeBarrier<PIPE_ALL>();
      Adds(tile, tile, -shift, size);
    }

    // Of x − shift, or of its square, in two partial sums.
    [[nodiscard]] float average(float shift, bool squared) const {
      const std::uint64_t source = bug == Bug::kWrongGroup ? group ^ 1 : group;
      std::array<double, 2> sums{};
      std::array<double, 2> counts{};
      for (std::uint64_t i = bug == Bug::kTileNotSummed ? 1 : 0; i < dims.channels_per_group; ++i) {
        fetch(source * dims.channels_per_group + i, shift);
        if (squared) Mul(tile, tile, tile, size);
        ReduceSum(cell, tile, cell, size);
        sums[2 * i / dims.channels_per_group] += cell.GetValue(0);
        counts[2 * i / dims.channels_per_group] += size;
      }
      if (bug == Bug::kUnmergedPartial) return static_cast<float>(sums[0] / counts[0]);
      return static_cast<float>((sums[0] + sums[1]) / (counts[0] + counts[1]));
    }

    void emit(std::size_t id, float value) const {
      cell.SetValue(0, value);
      store(tensor(id)[group], cell, 1);
    }

    void run() const {
      const float mean = average(0, false);
      const float variance = average(mean, true);
      emit(groupnorm::kMean, mean);
      emit(groupnorm::kSpread, bug == Bug::kDoubleVariance ? 2 * variance : variance);
      const float eps = bug == Bug::kNoEps ? 1e-12F : dims.eps;
      for (std::uint64_t i = bug == Bug::kTileNotStored ? 1 : 0; i < dims.channels_per_group; ++i) {
        const std::uint64_t channel = group * dims.channels_per_group + i;
        fetch(channel, mean);
        Muls(tile, tile, tensor(groupnorm::kGammaTensor).GetValue(channel) / sqrt(variance + eps),
             size);
        Adds(tile, tile, tensor(groupnorm::kBetaTensor).GetValue(channel), size);
        PipeBarrier<PIPE_ALL>();
        store(tensor(groupnorm::kY)[channel * size], tile, size);
      }
    }
  };

  std::function<Bug(const Candidate&)> bug_of_;
};

Verdict verdict_with(Bug bug, const Case& test) {
  const PlainKernels kernels([=](const Candidate&) { return bug; });

  return test.on_npu(&kernels).verify(test.listed({{"parts", 1}}).candidates.at(0));
}

TEST(PlantedBugs, EachFailsWhetherVerificationIsFullOrSampled) {
  for (const auto& [shape, clean] :
       {std::pair{"1x128x1024", Verified::kFull}, {"1x1280x4096", Verified::kSampled}}) {
    SCOPED_TRACE(shape);
    const Case test = groupnorm_case(shape, "f32", 16);
    const Verdict without = verdict_with(Bug::kNone, test);
    EXPECT_EQ(without.verified, clean) << without.failure;
    EXPECT_EQ(without.hard_failure, "");
    EXPECT_THAT(verdict_with(Bug::kTileNotSummed, test).failure, HasSubstr(", not "));
    EXPECT_THAT(verdict_with(Bug::kTileNotStored, test).failure, HasSubstr("y are never written"));
    EXPECT_THAT(verdict_with(Bug::kUnmergedPartial, test).failure, HasSubstr(", not "));
    EXPECT_THAT(verdict_with(Bug::kWrongGroup, test).failure, HasSubstr(", not "));
  }
}

TEST(PlantedBugs, SmallResultsAreJudgedByTheirOwnSize) {
  const Case test = groupnorm_case("1x16x64", "f32", 8);
  const Verdict without_eps = verdict_with(Bug::kNoEps, test);
  EXPECT_EQ(without_eps.failure, "");
  EXPECT_THAT(without_eps.hard_failure, HasSubstr(", not "));

  NamedArrays small{{"x", std::vector<float>(1024)}};
  fill_noise(1, 0, 1e-3F, small["x"]);
  for (const Bug bug : {Bug::kNone, Bug::kDoubleVariance}) {
    const PlainKernels kernels([=](const Candidate&) { return bug; });

    const ValueResult result = run_values(
        test.on_npu(&kernels), test.listed({{"parts", 1}}).candidates.at(0), {.inputs = &small});
    EXPECT_EQ(result.passed(), bug == Bug::kNone) << result.mismatch;
  }
}

TEST(PlantedBugs, AFasterButWrongCandidateGivesWayToARightOne) {
  const Case test = groupnorm_case("1x16x256", "f32", 4);
  const PlainKernels kernels(
      [](const Candidate& c) { return c.block_dim > 1 ? Bug::kTileNotSummed : Bug::kNone; });

  const Ranking ranking =
      tune(test.on_npu(&kernels), {.pinned = {{"schedule", "batch"}}, .explain = false})[0];
  ASSERT_FALSE(ranking.ranking.empty());
  EXPECT_EQ(ranking.ranking[0].candidate.block_dim, 1);
  EXPECT_EQ(ranking.ranking[0].verdict.verified, Verified::kFull);
  EXPECT_GT(ranking.removed.at(std::nullopt).count, 0);
}

}  // namespace
}  // namespace tiletune::test
