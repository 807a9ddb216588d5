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
  const Listing listing = one.listed();
  std::int64_t instructions = 0;
  for ([[maybe_unused]] auto turn : state) {
    for (const Candidate& candidate : listing.candidates) {
      instructions += one.subject()->time(candidate).run.instructions;
    }
  }
  state.counters["instructions"] = {static_cast<double>(instructions), benchmark::Counter::kIsRate};
  state.counters["each_turn"] = {static_cast<double>(instructions),
                                 benchmark::Counter::kAvgIterations};
}
BENCHMARK_CAPTURE(timing_run, groupnorm,
                  ProblemText{"groupnorm", "2x320x64x64", "f16", {"groups=32"}});
BENCHMARK_CAPTURE(timing_run, layernorm, ProblemText{"layernorm", "2x4096x640", "f16"});
BENCHMARK_CAPTURE(timing_run, softmax, ProblemText{"softmax", "16x1024x1024", "f16"});
BENCHMARK_CAPTURE(timing_run, add, ProblemText{"add", "1x512x128x128:1x512x128x128", "f16"});

// One call with all checks. A cast goes to the other of the two types.
template <class T, PlainLoop kLoop>
void emulated(benchmark::State& state) {
  using Other = std::conditional_t<sizeof(T) == 2, float, half>;
  test::Rig().run([&] {
    const auto a = test::ub<T>(0, kElements, {0.5});
    const auto b = test::ub<T>(65536, kElements, {2});
    const auto out = test::ub<T>(131072, 2 * kElements);
    for ([[maybe_unused]] auto turn : state) {
      if (kLoop == PlainLoop::kAdd) AscendC::Add(out, a, b, kElements);
      if (kLoop == PlainLoop::kCast)
        AscendC::Cast(out.template ReinterpretCast<Other>(), a, AscendC::RoundMode::CAST_NONE,
                      kElements);
      if (kLoop == PlainLoop::kExp) AscendC::Exp(out, a, kElements);
      if (kLoop == PlainLoop::kReduce) AscendC::ReduceSum(out, a, b, kElements);
    }
  });
}

template <class T, PlainLoop kLoop>
void plain(benchmark::State& state) {
  alignas(64) static std::array<std::array<float, 2 * kElements>, 3> arrays{};
  for ([[maybe_unused]] auto turn : state)
    run_plain(kLoop, sizeof(T) == 2,
              {arrays[0].data(), arrays[1].data(), arrays[2].data(), kElements});
}

using enum PlainLoop;
#define TILETUNE_BOTH_WAYS(loop)    \
  BENCHMARK(emulated<half, loop>);  \
  BENCHMARK(plain<half, loop>);     \
  BENCHMARK(emulated<float, loop>); \
  BENCHMARK(plain<float, loop>)
TILETUNE_BOTH_WAYS(kAdd);
TILETUNE_BOTH_WAYS(kCast);
TILETUNE_BOTH_WAYS(kExp);
TILETUNE_BOTH_WAYS(kReduce);

}  // namespace
}  // namespace tiletune::bench
