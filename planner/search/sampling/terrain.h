// A space as the Sampler sees it: sites that are worth a thought, and where each lies.
//
// Naming a site is cheap. Only those that the Sampler picks are realized.
#pragma once

#include <cmath>
#include <memory>
#include <random>

#include "planner/search/sampling/surrogate.h"
#include "planner/search/strategy.h"

namespace tiletune {

// The same on every platform, which the standard's distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_;
};

struct Site {
  // How it was come by. The Sampler learns how often each way leads to a tiling that works.
  enum class Way { kDrawn, kStepped, kDoubled, kTraded };

  Fields knobs;
  Place place;
  Way way = Way::kDrawn;
  double lower_bound_us = 0;
  std::string move{};     // more closely than the way: which knobs moved, and how
  std::string variant{};  // as of Grid::variant
};

class Terrain {
 public:
  virtual ~Terrain() = default;

  // How much each coordinate of a place is thought to matter.
  [[nodiscard]] virtual std::vector<double> weights() const = 0;
  [[nodiscard]] virtual Site site_of(const Candidate& candidate) const = 0;
  // Where to begin, if anywhere.
  virtual std::optional<Site> start() { return std::nullopt; }
  // Some from all over the space, and some around the leaders, of which the first is the best.
  // They may repeat.
  virtual std::vector<Site> sites(std::span<const Fields> leaders, Dice& dice) = 0;
  virtual Realized realize(const Site& site) = 0;

  // About how many a listing would have to run, if none took less than this.
  [[nodiscard]] virtual double rivals(double best_us) const = 0;
  // The knobs of its twin that is nearest to the baseline.
  virtual Fields plainest(const Candidate& candidate) { return candidate.knobs; }
};

// Both refer to the strategy. The first needs its list, and the second can do without.
std::unique_ptr<Terrain> op_terrain(Strategy& strategy, std::vector<Candidate> listed);
std::unique_ptr<Terrain> grid_terrain(const Strategy& strategy,
                                      const std::optional<std::vector<Candidate>>& listed);

// Maps whole numbers to coordinates from 0 to 1, by their ratios: 1 to 2 is as far as 512 to 1024.
class Ruler {
 public:
  void include(std::int64_t value);
  [[nodiscard]] double operator()(std::int64_t value) const;

 private:
  double least_ = HUGE_VAL;
  double most_ = -HUGE_VAL;
};

}  // namespace tiletune
