// One problem, from the planner's candidates to a ranking for each stack budget.
#pragma once

#include "planner/search/sampling/options.h"
#include "planner/search/strategy.h"
#include "tuner/ranking.h"
#include "tuner/search/search.h"

namespace tiletune {

// The first lists where that is affordable, and samples elsewhere.
enum class Approach { kAuto, kList, kSample };

struct TuneOptions {
  std::vector<Budget> budgets{std::nullopt};
  SearchOptions search{};
  Fields pinned{};      // each is kept exactly, or there is no tiling
  bool explain = true;  // also draw timelines, and find what knobs and constants are worth
  Choices choices{};    // like pins, but stock is still run for comparison
  Approach approach = Approach::kAuto;
  SampleOptions sample{};
};

std::vector<Ranking> tune(const Subject& subject, TuneOptions options);

}  // namespace tiletune
