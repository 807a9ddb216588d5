// One problem, from the planner's candidates to a ranking for each stack budget.
#pragma once

#include "planner/search/strategy.h"
#include "tuner/ranking.h"
#include "tuner/search/search.h"

namespace tiletune {

struct TuneOptions {
  std::vector<Budget> budgets{std::nullopt};
  SearchOptions search{};
  Fields pinned{};      // each is kept exactly, or there is no tiling
  bool explain = true;  // also draw timelines, and find what knobs and constants are worth
};

std::vector<Ranking> tune(const Subject& subject, TuneOptions options);

}  // namespace tiletune
