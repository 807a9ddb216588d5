// How good the winners are on the layers of real models. The counters are estimates of the model.
#include <benchmark/benchmark.h>
#include <tbb/parallel_for_each.h>

#include <cmath>
#include <mutex>
#include <numeric>

#include "tests/support/cases.h"

namespace tiletune::bench {
namespace {

class Ratios {
 public:
  void add(double ratio) { logs_.push_back(std::log(ratio)); }

  void report(benchmark::State& state, const std::string& name) const {
    if (logs_.empty()) return;
    state.counters[name + "_geomean"] =
        std::exp(std::reduce(logs_.begin(), logs_.end()) / static_cast<double>(logs_.size()));
    state.counters[name + "_least"] = std::exp(std::ranges::min(logs_));
    state.counters[name + "_most"] = std::exp(std::ranges::max(logs_));
  }

 private:
  std::vector<double> logs_;
};

void for_each_layer(benchmark::State& state, const char* op,
                    const std::function<void(const test::Case&)>& visit) {
  if (!test::has_shared_data()) return state.SkipWithError("no reference data");
  for ([[maybe_unused]] auto turn : state) {
    for (const ProblemText& text : test::model_problems(op)) visit(test::Case(text));
  }
}

Outcome fastest(const Subject& subject, Listing listing) {
  Pool pool(subject, std::move(listing.candidates));
  return pool[pool.best_where([](const Candidate&) { return true; }).value()];
}

void winners(benchmark::State& state, const char* op) {
  Ratios speedups;
  Ratios over_floor;
  for_each_layer(state, op, [&](const test::Case& layer) {
    const Ranking ranking = layer.tuned();
    const double best_us = ranking.ranking.at(0).run.time_us;
    if (ranking.stock_is_baseline) speedups.add(ranking.stock->run.time_us / best_us);
    if (element_count(layer.problem.shape()) > 4'000'000)
      over_floor.add(best_us / ranking.floor_us);
  });
  speedups.report(state, "speedup");
  over_floor.report(state, "large_over_floor");
}

// With each assumed constant halved and doubled, the old winner's time over that of a new search's.
void robustness(benchmark::State& state, const char* op) {
  Ratios all;
  std::map<std::string, double> worst;
  for_each_layer(state, op, [&](const test::Case& layer) {
    const Candidate winner = fastest(*layer.subject(), layer.listed()).candidate;
    std::mutex adding;
    tbb::parallel_for_each(perturbations(layer.device), [&](const Perturbation& change) {
      const auto changed = layer.op.subject(layer.problem, std::make_shared<Device>(change.device));
      const double old_us = changed->time(winner).run.time_us;
      const Listing listing = Strategy(layer.op.planner, layer.problem, change.device, {}).list();
      const double regret = std::max(1.0, old_us / fastest(*changed, listing).run.time_us);
      const std::scoped_lock lock(adding);
      all.add(regret);
      worst[change.constant] = std::max(worst[change.constant], regret);
    });
  });
  all.report(state, "regret");
  for (const auto& [constant, regret] : worst) {
    if (regret > 1.01) state.counters[constant] = regret;
  }
}

void once(benchmark::internal::Benchmark* one) {
  one->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(winners, groupnorm, "groupnorm")->Apply(once);
BENCHMARK_CAPTURE(winners, mean, "mean")->Apply(once);
BENCHMARK_CAPTURE(winners, power, "power")->Apply(once);
BENCHMARK_CAPTURE(winners, layernorm, "layernorm")->Apply(once);
BENCHMARK_CAPTURE(winners, rmsnorm, "rmsnorm")->Apply(once);
BENCHMARK_CAPTURE(winners, softmax, "softmax")->Apply(once);
BENCHMARK_CAPTURE(winners, add, "add")->Apply(once);
BENCHMARK_CAPTURE(robustness, groupnorm, "groupnorm")->Apply(once);

}  // namespace
}  // namespace tiletune::bench
