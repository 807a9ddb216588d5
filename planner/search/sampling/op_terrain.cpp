// A built-in op's candidates cost only arithmetic. So its sites are its whole list, and the
// neighbours that the Strategy gives for each leader.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "planner/search/axes.h"
#include "planner/search/sampling/terrain.h"

namespace tiletune {
namespace {

// Sizes that differ by a block can differ by several percent in time, up to multiples of 256.
double alignment_of(const Fields& knobs, const std::string& size) {
  return std::min(std::countr_zero(knob_or(knobs, size, 1)), 8) / 4.0;
}

class OpTerrain final : public Terrain {
 public:
  OpTerrain(Strategy& strategy, std::vector<Candidate> listed) : strategy_(strategy) {
    for (const Candidate& candidate : listed) {
      listed_bounds_us_.push_back(candidate.lower_bound_us);
      steps_.include(candidate.steps);
      for (const auto& [name, value] : candidate.knobs) {
        Ruler& ruler = rulers_[name];
        if (const auto* number = std::get_if<std::int64_t>(&value)) ruler.include(*number);
      }
    }
    for (const Family& family : strategy.space().families) {
      for (const Axis& axis : family.axes) {
        if (axis.cuts && rulers_.contains(axis.knob)) sizes_.insert(axis.knob);
      }
    }
    add(std::move(listed));
  }

  [[nodiscard]] std::vector<double> weights() const override {
    std::vector<double> weights(2 + rulers_.size(), 1);
    weights.resize(weights.size() + sizes_.size(), 0.3);
    return weights;
  }

  [[nodiscard]] Site site_of(const Candidate& candidate) const override {
    // The first two compare candidates of any schedules. A bound may be 0.
    Place place{steps_(candidate.steps), std::log(candidate.lower_bound_us + 1e-3)};
    for (const auto& [name, ruler] : rulers_) {
      const Value* value = candidate.knobs.find(name);
      if (value == nullptr) {
        place.push_back(0);
      } else if (const auto* number = std::get_if<std::int64_t>(value)) {
        place.push_back(ruler(*number));
      } else {
        // Words are the same, or far apart.
        place.push_back(static_cast<double>(stable_hash(to_string(*value)) >> 32));
      }
    }
    for (const std::string& size : sizes_) place.push_back(alignment_of(candidate.knobs, size));
    return {candidate.knobs, place, Site::Way::kDrawn, candidate.lower_bound_us};
  }

  std::vector<Site> sites(std::span<const Fields> leaders, Dice& dice) override {
    constexpr std::size_t kMostSites = 2000;
    if (!leaders.empty()) add_neighbours_of(leaders[0]);
    std::vector<Site> some;
    std::ranges::copy_if(sites_, std::back_inserter(some), [&](const Site& site) {
      return site.way != Site::Way::kDrawn || dice.below(sites_.size()) < kMostSites;
    });
    return some;
  }

  Realized realize(const Site& site) override { return candidates_.at(to_string(site.knobs)); }

  [[nodiscard]] double rivals(double best_us) const override {
    return static_cast<double>(
        std::ranges::count_if(listed_bounds_us_, [=](double us) { return us <= best_us; }));
  }

 private:
  void add(std::vector<Candidate> candidates, Site::Way way = Site::Way::kDrawn) {
    for (Candidate& candidate : candidates) {
      sites_.push_back(site_of(candidate));
      sites_.back().way = way;
      candidates_.emplace(to_string(sites_.back().knobs), std::move(candidate));
    }
  }

  // Stock may lead, and have knobs that are not ours.
  void add_neighbours_of(const Fields& leader) {
    const std::string name = to_string(leader);
    if (!strategy_.has_neighbours() || !candidates_.contains(name) || !led_.insert(name).second)
      return;
    const std::size_t before = sites_.size();
    for (const Axis& axis : strategy_.space().family_of(leader)->axes) {
      add(strategy_.around(leader, axis, Strategy::Reach::kNextValues), Site::Way::kStepped);
      if (strategy_.is_constrained())
        add(strategy_.around(leader, axis, Strategy::Reach::kWholeAxis), Site::Way::kStepped);
    }
    // A listing would refine along whole axes too, and prune about half of what it finds there.
    if (!strategy_.is_constrained() || led_.size() > 1) return;
    for (std::size_t i = before; i < sites_.size(); i += 2)
      listed_bounds_us_.push_back(sites_[i].lower_bound_us);
  }

  Strategy& strategy_;
  std::map<std::string, Ruler> rulers_;  // by knob
  std::set<std::string> sizes_;          // those of the knobs that are sizes
  Ruler steps_;
  std::vector<double> listed_bounds_us_;
  std::vector<Site> sites_;
  std::map<std::string, Candidate> candidates_;  // by their knobs
  std::set<std::string> led_;
};

}  // namespace

std::unique_ptr<Terrain> op_terrain(Strategy& strategy, std::vector<Candidate> listed) {
  return std::make_unique<OpTerrain>(strategy, std::move(listed));
}

}  // namespace tiletune
