#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/stopping.h"
#include "planner/search/axes.h"
#include "tests/support/cases.h"
#include "tests/tuner/made_up_kernel.h"

namespace tiletune::test {
namespace {

constexpr std::int64_t kElements = 1 << 22;

// Cores cost a launch, tiles cost a wait that a second buffer hides, and memory sets a floor.
Behaviour streaming(std::int64_t cores, std::int64_t share, std::int64_t tile,
                    std::int64_t buffers) {
  const auto real = [](std::int64_t number) { return static_cast<double>(number); };
  const double tile_us = (buffers > 1 ? 0.15 : 0.3) + real(tile) / 2e4 + 0.02 * real(buffers);
  const double busy_us = real(ceil_div(share, tile)) * tile_us;
  return {1 + 0.3 * real(cores) + std::max(busy_us, real(cores * share) / 4e5),
          6 * tile * buffers <= 196'608};
}

Values doublings(std::int64_t from, std::int64_t to) {
  Values values;
  for (; from <= to; from *= 2) values.insert(values.end(), {from, from * 3 / 2});
  return values;
}

MadeUpKernel three_knobs() {
  return {{{"cores", every_count(1, 48), 8},
           {"tile", doublings(256, 16384), 256},
           {"buffers", {1, 2}, 1}},
          [](const Fields& knobs) {
            const std::int64_t cores = knobs.integer("cores");
            return streaming(cores, ceil_div(kElements, cores), knobs.integer("tile"),
                             knobs.integer("buffers"));
          }};
}

// Under one point in a hundred is right: those where the cores' shares add up to the whole.
MadeUpKernel ridge() {
  std::vector<GridKnob> knobs{{"cores", every_count(1, 48), 2},
                              {"share", doublings(1024, 1 << 21), 1 << 21},
                              {"tile", doublings(256, 16384), 256},
                              {"buffers", {1, 2, 3}, 1, true}};
  for (int i = 0; i < 6; ++i)
    knobs.push_back({fmt::format("idle{}", i), {8, 16, 32, 64}, 32, i == 0});
  return {knobs, [](const Fields& set) {
            const std::int64_t cores = set.integer("cores");
            const std::int64_t share = set.integer("share");
            Behaviour behaviour =
                streaming(cores, share, set.integer("tile"), set.integer("buffers"));
            behaviour.fits &= cores * share <= kElements;
            behaviour.is_right = cores * share == kElements;
            return behaviour;
          }};
}

Ranking listed(const Subject& subject, Choices choices = {}) {
  return tune(subject,
              {.explain = false, .choices = std::move(choices), .approach = Approach::kList})[0];
}

Ranking sampled(const Subject& subject, SampleOptions sample) {
  return tune(subject, {.explain = false, .approach = Approach::kSample, .sample = sample})[0];
}

double best_us(const Ranking& ranking) { return ranking.ranking.at(0).run.time_us; }

std::vector<std::string> ranked_knobs(const Ranking& ranking) {
  std::vector<std::string> all;
  for (const Outcome& outcome : ranking.ranking) all.push_back(to_string(outcome.candidate.knobs));
  return all;
}

TEST(Sampling, ComesWithinThreePercentOfAGridWithATenthOfTheRuns) {
  const Ranking all = listed(three_knobs());
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const MadeUpKernel kernel = three_knobs();
    const Ranking some = sampled(kernel, {.seed = seed, .stops_at_a_tenth = true});
    EXPECT_LE(best_us(some), 1.03 * best_us(all)) << seed;
    EXPECT_LE(10 * some.executed, all.executed) << seed;
    EXPECT_EQ(some.executed, kernel.runs);
  }
}

TEST(Sampling, SoItDoesOfAnOp) {
  const Case test = groupnorm_case("3x60x33x33", "f16", 6);
  const std::vector<Budget> budgets{8192};
  const Tuned all = test.tuned({.budgets = budgets, .explain = false});
  const Tuned some = test.tuned({.budgets = budgets,
                                 .explain = false,
                                 .approach = Approach::kSample,
                                 .sample = {.stops_at_a_tenth = true}});
  EXPECT_LE(best_us(some), 1.03 * best_us(all));
  EXPECT_LE(10 * some.executed, all.executed);
  EXPECT_EQ(some.ranking[0].verdict.verified, Verified::kFull);
  for (const Outcome& outcome : some.ranking) EXPECT_LE(outcome.candidate.stack_bytes, 8192);
}

TEST(Sampling, FollowsARidgePastWrongLeadersAndLeavesIdleKnobsAlone) {
  const double best = streaming(32, kElements / 32, 16384, 2).time_us;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const MadeUpKernel kernel = ridge();
    const Ranking some = tune(kernel, {.explain = false, .sample = {seed}})[0];
    ASSERT_TRUE(some.sampling);
    EXPECT_LE(best_us(some), 1.03 * best) << seed;
    EXPECT_GT(some.removed.at(std::nullopt).count, 0);
    for (const Outcome& outcome : some.ranking) {
      const Fields& knobs = outcome.candidate.knobs;
      EXPECT_EQ(knobs.integer("cores") * knobs.integer("share"), kElements);
      for (int i = 1; i < 6; ++i) EXPECT_EQ(knobs.integer(fmt::format("idle{}", i)), 32);
    }
    EXPECT_LE(kernel.builds(), 4 * kernel.runs);
  }
}

TEST(Sampling, GoesOnWhenTheLastLeaderIsWrong) {
  MadeUpKernel kernel({{"tile", every_count(1, 2000), 1}}, [](const Fields& knobs) {
    const std::int64_t tile = knobs.integer("tile");
    return Behaviour{.time_us = 1 + 1000 / static_cast<double>(tile), .is_right = tile <= 500};
  });
  kernel.verified_ranks = VerifyScope::kBest;
  const Ranking some = sampled(kernel, {.runs = 12});
  EXPECT_GT(some.executed, 12);
  EXPECT_THAT(some.ranking.at(0).candidate.knobs.integer("tile"),
              testing::AllOf(testing::Ge(400), testing::Le(500)));
}

TEST(Sampling, IsThriftyWithCompilations) {
  const MadeUpKernel kernel(
      {{"tile", every_count(1, 200), 1, true}, {"cores", every_count(1, 48), 8}},
      [](const Fields& knobs) {
        const std::int64_t cores = knobs.integer("cores");
        return streaming(cores, ceil_div(kElements, cores), 64 * knobs.integer("tile"), 2);
      });
  const Ranking some = sampled(kernel, {});
  EXPECT_LE(kernel.compilations(), Grid::Effort().variants_in_a_sample);
  EXPECT_LE(best_us(some), 1.05 * streaming(28, ceil_div(kElements, 28), 12800, 2).time_us);
}

TEST(Sampling, DependsOnTheSeedAndNotOnTheThreads) {
  const auto with = [](int threads, std::uint64_t seed) {
    std::vector<std::string> knobs;
    with_threads(threads, [&] {
      knobs = ranked_knobs(
          tune(three_knobs(), {.search = {.top = 60}, .explain = false, .sample = {seed, 60}})[0]);
    });
    return knobs;
  };
  EXPECT_EQ(with(1, 7), with(4, 7));
  EXPECT_NE(with(1, 7), with(1, 8));
}

TEST(Sampling, EndsAtTheTimeLimitWithAVerifiedWinner) {
  const StopScope scope;
  std::atomic<int> calls = 0;
  const MadeUpKernel kernel({{"tile", every_count(1, 5000), 1}}, [&](const Fields& knobs) {
    if (++calls == 10) stop_after(std::chrono::seconds(0));
    return Behaviour{1 + 1000 / static_cast<double>(knobs.integer("tile"))};
  });
  const Ranking some = sampled(kernel, {});
  EXPECT_TRUE(some.stopped);
  EXPECT_LE(some.executed, 10);
  EXPECT_EQ(some.ranking.at(0).verdict.verified, Verified::kFull);
}

TEST(Grid, ListsOneOfEachSetOfTwinsWithTheFewestChanges) {
  const MadeUpKernel kernel({{"idle", {1, 2, 3}, 2}, {"tile", {1, 2, 4}, 1}},
                            [](const Fields& knobs) {
                              return Behaviour{8 / static_cast<double>(knobs.integer("tile"))};
                            });
  const Ranking all = tune(kernel, {.explain = false})[0];
  EXPECT_FALSE(all.sampling);
  EXPECT_THAT(ranked_knobs(all),
              testing::ElementsAre("idle=2 tile=4", "idle=2 tile=2", "idle=2 tile=1"));
  EXPECT_EQ(all.enumerated, 9);
  EXPECT_THAT(ranked_knobs(listed(kernel, {{"tile", {3, 8}}})),
              testing::ElementsAre("idle=2 tile=8", "idle=2 tile=3"));
}

}  // namespace
}  // namespace tiletune::test
