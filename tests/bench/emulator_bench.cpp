#include <benchmark/benchmark.h>

#include "tests/bench/plain_loops.h"
#include "tests/support/cases.h"
#include "tests/support/rig.h"

namespace tiletune::bench {
namespace {

constexpr std::uint32_t kElements = 8192;

// Every candidate of a problem, one after another, with all checks on.
void timing_run(benchmark::State& state, const ProblemText& text) {
  const test::Case one(text);
  const Space space = one.space();
  std::int64_t instructions = 0;
  for ([[maybe_unused]] auto turn : state) {
    for (const Candidate& candidate : space.candidates) {
      instructions += time_candidate(one.subject(), candidate).instructions;
    }
  }
  state.counters["instructions"] = {static_cast<double>(instructions), benchmark::Counter::kIsRate};
}
BENCHMARK_CAPTURE(timing_run, groupnorm,
                  ProblemText{"groupnorm", "2x320x64x64", "f16", {"groups=32"}})
    ->Unit(benchmark::kMillisecond);

void add_emulated(benchmark::State& state) {
  test::Rig().run([&] {
    const auto a = test::ub(0, kElements, {1});
    const auto b = test::ub(65536, kElements, {2});
    const auto sum = test::ub(131072, kElements);
    for ([[maybe_unused]] auto turn : state) AscendC::Add(sum, a, b, kElements);
  });
}
BENCHMARK(add_emulated);

void add_plain(benchmark::State& state) {
  alignas(64) static std::array<std::array<float, kElements>, 3> arrays{};
  for ([[maybe_unused]] auto turn : state) {
    plain_add(arrays[0].data(), arrays[1].data(), arrays[2].data(), kElements);
  }
}
BENCHMARK(add_plain);

}  // namespace
}  // namespace tiletune::bench
