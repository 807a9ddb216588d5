// Finds a fast tiling with few runs: a seeded spread of samples, then a climb from the best few.
//
//   while (!(batch = sampler.propose()).empty())
//     for (candidate : batch) sampler.learn(candidate, its time or nothing);
//
// A Terrain names hundreds of sites for each batch, and those run that promise most by what the
// runs so far have shown. It never proposes a tiling twice, nor a twin. Its proposals depend on
// nothing but the seed and what it has learnt.
#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "planner/search/sampling/options.h"
#include "planner/search/sampling/terrain.h"

namespace tiletune {

class Sampler {
 public:
  static constexpr std::size_t kLeaders = 4;  // that it climbs from

  // `listed` are the strategy's candidates. Only a Grid can do without them.
  Sampler(Strategy& strategy, std::optional<std::vector<Candidate>> listed, SampleOptions options);

  // Empty once it has used its runs, or has nothing left to try. It may throw Stopped.
  std::vector<Candidate> propose();
  // No time: it failed. Tell it again if a candidate turns out to be wrong after all.
  void learn(const Candidate& candidate, std::optional<double> time_us);
  // Grants some more runs.
  void go_on();
  [[nodiscard]] double share_done() const;

  // The knobs of its twin that is nearest to the baseline. It may throw Stopped.
  Fields plainest(const Candidate& candidate) { return terrain_->plainest(candidate); }
  // Of the sites that it picked.
  [[nodiscard]] const std::vector<Rejection>& rejections() const { return rejections_; }

 private:
  struct Visit {
    Site site;
    std::string identity;  // empty: it was rejected
  };
  struct Run {
    std::size_t visit;
    std::int64_t number;  // of runs before it
    std::optional<double> time_us{};
  };

  [[nodiscard]] std::optional<double> time_of(const Visit& visit) const;
  [[nodiscard]] std::vector<Fields> leaders() const;
  [[nodiscard]] std::int64_t allowance() const;
  [[nodiscard]] std::int64_t most_variants() const;
  [[nodiscard]] bool is_open(const Site& site) const;
  [[nodiscard]] bool is_spreading() const;
  void fit();
  [[nodiscard]] std::vector<double> track_records(const std::vector<Site>& sites) const;
  double lot(const Site& site);
  [[nodiscard]] double expected_gain(const Site& site) const;
  // What a run of each is worth.
  std::vector<double> promises(const std::vector<Site>& sites);
  void pick_among(std::vector<Site> sites, std::size_t count, std::vector<Candidate>& batch);
  // Returns the candidate if it is new.
  std::optional<Candidate> visit(Site site);

  const Strategy& strategy_;
  std::unique_ptr<Terrain> terrain_;
  SampleOptions options_;
  Dice dice_;
  Surrogate speed_;    // as a share of the best
  Surrogate success_;  // 1 where a tiling works, and 0 where it does not
  bool any_failed_ = false;

  std::vector<Visit> visits_;
  std::unordered_set<std::string> visited_;  // their knobs
  std::map<std::string, Run> runs_;          // by identity
  std::set<std::string> variants_;
  std::vector<Rejection> rejections_;
  double best_us_ = HUGE_VAL;
  std::int64_t runs_at_last_gain_ = 0;
  std::int64_t granted_runs_ = 0;
};

}  // namespace tiletune
