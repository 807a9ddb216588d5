// How near `--strategy sample` comes to `--strategy list`, over many seeds.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "cli/problem_flags.h"
#include "tests/support/cases.h"

namespace tiletune::bench {
namespace {

void compare_with_listing(benchmark::State& state, const Subject& subject) {
  constexpr int kSeeds = 20;
  const Ranking all = tune(subject, {.explain = false, .approach = Approach::kList})[0];
  double within = 0;
  double worst = 1;
  double runs = 0;
  std::uint64_t seed = 0;
  while (state.KeepRunningBatch(kSeeds)) {
    for (int i = 0; i < kSeeds; ++i) {
      const Ranking some = tune(subject, {.explain = false,
                                          .approach = Approach::kSample,
                                          .sample = {.seed = ++seed, .stops_at_a_tenth = true}})[0];
      const double ratio = some.ranking.at(0).run.time_us / all.ranking.at(0).run.time_us;
      within += ratio <= 1.03 ? 1 : 0;
      worst = std::max(worst, ratio);
      runs += static_cast<double>(some.executed);
    }
  }
  state.counters["within_3_percent"] = {within, benchmark::Counter::kAvgIterations};
  state.counters["worst_ratio"] = worst;
  state.counters["runs"] = {runs, benchmark::Counter::kAvgIterations};
  state.counters["runs_of_list"] = static_cast<double>(all.executed);
}

void sample_spec(benchmark::State& state, const char* name) {
  cli::ProblemFlags flags;
  flags.kernel_spec = test::kSourceDir / fmt::format("configs/kernels/{0}/{0}.yaml", name);
  compare_with_listing(state, *flags.subject());
}

void sample_op(benchmark::State& state, const ProblemText& problem) {
  compare_with_listing(state, *test::Case(problem).subject());
}

void one_batch_of_seeds(benchmark::internal::Benchmark* one) {
  one->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(sample_spec, add, "add")->Apply(one_batch_of_seeds);
BENCHMARK_CAPTURE(sample_spec, row_sum, "row_sum")->Apply(one_batch_of_seeds);
BENCHMARK_CAPTURE(sample_op, groupnorm,
                  ProblemText{"groupnorm", "1x128x64x64", "f32", {"groups=8"}})
    ->Apply(one_batch_of_seeds);
BENCHMARK_CAPTURE(sample_op, softmax, ProblemText{"softmax", "4x25x2049", "f16", {"axis=1"}})
    ->Apply(one_batch_of_seeds);

}  // namespace
}  // namespace tiletune::bench
