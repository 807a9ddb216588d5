// Finds the top ranks and the Pareto front of time against stack bytes.
//
// Candidates are timed in order of their lower bounds. One is skipped only if its bound shows that
// it can reach neither the top ranks nor the front, nor be the best of its kind. A candidate that
// fails verification is taken out, and the skipped ones are then looked at again.
#pragma once

#include "tuner/search/pool.h"

namespace tiletune {

struct SearchOptions {
  std::size_t top = 10;
  bool exhaustive = false;
  VerifyScope verify = VerifyScope::kBest;
  Progress progress{};
};

struct Standings {
  std::vector<Pool::Id> ranking;  // the first has been verified, unless that was not asked for
  std::vector<Pool::Id> pareto;   // by stack bytes; each is about 1% or more faster than the last
  std::optional<Pool::Id> best_drop_in;
  std::optional<Pool::Id> best_without_sync;  // only if the best needs SyncAll or atomics
  std::vector<Pool::Id> ruled_out;
  std::int64_t executed = 0;
  bool stopped = false;
  std::vector<Pool::Id> unverified{};  // faster than the first, but stopped before their proof
};

// `entrants` must be in order of their lower bounds. Once must_stop() says yes, the best so far is
// verified and that is the answer.
Standings search(Pool& pool, std::vector<Pool::Id> entrants, const SearchOptions& options);

}  // namespace tiletune
