// A Grid's sites are random draws, and moves from the leaders. Where few points work, those that do
// mostly lie a doubling away from one that works, or on a ridge where one knob doubles as another
// halves. So there are such moves beside plain steps.
#include <algorithm>
#include <array>
#include <set>

#include "planner/search/grid.h"
#include "planner/search/sampling/terrain.h"

namespace tiletune {
namespace {

// One knob's values in order, with their coordinates.
struct Scale {
  explicit Scale(std::vector<std::int64_t> given) : values(std::move(given)) {
    std::ranges::sort(values);
    size.include(values.front());
    size.include(values.back());
    constexpr std::size_t kFew = 8;
    for (const std::int64_t value : values) {
      alignment.include(lowest_bit(value));
      shows_alignment |= values.size() > kFew && value != lowest_bit(value);
    }
  }

  static std::int64_t lowest_bit(std::int64_t value) {
    return value == INT64_MIN ? 0 : value & -value;
  }

  [[nodiscard]] std::int64_t index_of(std::int64_t value) const {
    return std::ranges::lower_bound(values, value) - values.begin();
  }
  [[nodiscard]] std::int64_t at(std::int64_t index) const {
    return values[std::clamp<std::int64_t>(index, 0, std::ssize(values) - 1)];
  }
  [[nodiscard]] std::int64_t nearest(double wish) const {
    const auto real = [](std::int64_t value) { return static_cast<double>(value); };
    const auto above = std::ranges::lower_bound(values, wish, {}, real) - values.begin();
    return wish - real(at(above - 1)) < real(at(above)) - wish ? at(above - 1) : at(above);
  }
  // Another value, if there is one on that side.
  [[nodiscard]] std::int64_t times(std::int64_t value, double factor) const {
    const std::int64_t scaled = nearest(static_cast<double>(value) * factor);
    return scaled != value ? scaled : at(index_of(value) + (factor > 1 ? 1 : -1));
  }
  // Half of the draws are even over the values, and half over their ratios.
  [[nodiscard]] std::int64_t drawn(Dice& dice) const {
    if (dice.below(2) == 0) return values[dice.below(values.size())];
    return at(std::ranges::lower_bound(values, dice.fraction(), {}, size) - values.begin() -
              i64(dice.below(2)));
  }

  std::vector<std::int64_t> values;
  Ruler size;
  Ruler alignment;
  bool shows_alignment = false;  // it tells something that the size does not
};

class GridTerrain final : public Terrain {
  using Point = std::vector<std::int64_t>;
  using Way = Site::Way;

 public:
  GridTerrain(const Strategy& strategy, const std::optional<std::vector<Candidate>>& listed)
      : strategy_(strategy), grid_(*strategy.grid()) {
    for (const GridKnob& knob : grid_.knobs()) scales_.emplace_back(knob.values);
    home_ = snapped(grid_.point_of({}));
    for (std::size_t knob = 0; knob < scales_.size(); ++knob) {
      if (scales_[knob].values.size() > 1) idle_.push_back(knob);
    }
    if (!listed) return;
    listed_.emplace();
    for (const Candidate& candidate : *listed) listed_->push_back(grid_.point_of(candidate.knobs));
  }

  [[nodiscard]] std::vector<double> weights() const override {
    std::vector<double> weights;
    for (const Scale& scale : scales_) {
      if (scale.values.size() > 1) weights.push_back(1);
      if (scale.shows_alignment) weights.push_back(0.2);
    }
    return weights;
  }

  [[nodiscard]] Site site_of(const Candidate& candidate) const override {
    return site_at(grid_.point_of(candidate.knobs), Way::kDrawn);
  }

  std::optional<Site> start() override {
    if (grid_.broken_rule(home_)) return std::nullopt;
    return site_at(home_, Way::kStepped);
  }

  std::vector<Site> sites(std::span<const Fields> leaders, Dice& dice) override {
    constexpr int kDraws = 150;
    constexpr int kMoves = 350;
    std::vector<Point> origins;
    for (const Fields& leader : leaders) origins.push_back(snapped(grid_.point_of(leader)));
    if (origins.empty()) origins.push_back(home_);
    wake_knobs_at(origins[0]);
    std::vector<Site> found;
    std::set<Point> seen;
    const auto add = [&](Point point, Way way, const Point& from) {
      if (!mend(point, dice) || !seen.insert(point).second) return;
      found.push_back(site_at(point, way));
      if (way != Way::kDrawn) found.back().move = move_between(from, point);
    };
    for (int i = 0; i < kMoves && !live_.empty(); ++i) {
      const Way way = std::array{Way::kDoubled, Way::kTraded, Way::kStepped}[3 * i / kMoves];
      const Point& from = origins[dice.below(2) == 0 ? 0 : dice.below(origins.size())];
      add(moved(from, way, dice), way, from);
    }
    for (int i = 0; i < kDraws; ++i) add(drawn(origins[0], dice), Way::kDrawn, origins[0]);
    return found;
  }

  Realized realize(const Site& site) override {
    Realized realized = strategy_.realize(site.knobs);
    ++built_;
    if (const auto* candidate = std::get_if<Candidate>(&realized))
      distinct_.insert(strategy_.identity(*candidate));
    return realized;
  }

  [[nodiscard]] double rivals(double /*best_us*/) const override {
    if (listed_) return static_cast<double>(listed_->size());
    double count = static_cast<double>(distinct_.size() + 1) / static_cast<double>(built_ + 1);
    for (const std::size_t knob : live_) count *= static_cast<double>(scales_[knob].values.size());
    return count;
  }

  Fields plainest(const Candidate& candidate) override {
    const std::string identity = strategy_.identity(candidate);
    Point point = grid_.point_of(candidate.knobs);
    const auto is_twin = [&](const Point& other) {
      return !grid_.broken_rule(other) && grid_.variant(other) == grid_.variant(point) &&
             identity_at(other) == identity;
    };
    for (std::size_t knob = 0; knob < point.size(); ++knob) {
      Point plainer = point;
      plainer[knob] = home_[knob];
      if (plainer != point && is_twin(plainer)) point = plainer;
    }
    return grid_.named(point);
  }

 private:
  // Such as ".+.-": the second knob and the fourth go opposite ways. A move and its reverse are
  // one.
  static std::string move_between(const Point& from, const Point& to) {
    std::string move;
    std::optional<bool> first_rises;
    for (std::size_t knob = 0; knob < from.size(); ++knob) {
      const bool rises = to[knob] > from[knob];
      if (to[knob] != from[knob] && !first_rises) first_rises = rises;
      move += to[knob] == from[knob] ? '.' : rises == first_rises ? '+' : '-';
    }
    return move;
  }

  [[nodiscard]] Point snapped(Point point) const {
    for (std::size_t knob = 0; knob < point.size(); ++knob) {
      if (!std::ranges::binary_search(scales_[knob].values, point[knob]))
        point[knob] = scales_[knob].nearest(static_cast<double>(point[knob]));
    }
    return point;
  }

  [[nodiscard]] Site site_at(const Point& point, Way way) const {
    Place place;
    for (std::size_t knob = 0; knob < point.size(); ++knob) {
      const Scale& scale = scales_[knob];
      if (scale.values.size() > 1) place.push_back(scale.size(point[knob]));
      if (scale.shows_alignment) place.push_back(scale.alignment(Scale::lowest_bit(point[knob])));
    }
    return {grid_.named(point), place, way, 0, {}, grid_.variant(point)};
  }

  // Empty if it is rejected.
  [[nodiscard]] std::string identity_at(const Point& point) const {
    const Realized realized = strategy_.realize(grid_.named(point));
    const auto* candidate = std::get_if<Candidate>(&realized);
    return candidate != nullptr ? strategy_.identity(*candidate) : "";
  }

  // A knob is left alone until it is seen to change the tiling of a leader. That takes no run.
  void wake_knobs_at(const Point& leader) {
    if (idle_.empty() || !led_.insert(leader).second) return;
    const std::string identity = grid_.broken_rule(leader) ? "" : identity_at(leader);
    std::erase_if(idle_, [&](std::size_t knob) {
      const Scale& scale = scales_[knob];
      const auto matters = [&](std::int64_t value) {
        Point other = leader;
        other[knob] = value;
        return other != leader &&
               (grid_.broken_rule(other) || grid_.variant(other) != grid_.variant(leader) ||
                identity_at(other) != identity);
      };
      const std::set probes{scale.values.front(), scale.times(leader[knob], 0.5),
                            scale.times(leader[knob], 2), scale.values.back()};
      if (!identity.empty() && std::ranges::none_of(probes, matters)) return false;
      live_.push_back(knob);
      return true;
    });
  }

  Point drawn(Point point, Dice& dice) const {
    if (listed_ && !listed_->empty() && dice.below(2) == 0)
      return (*listed_)[dice.below(listed_->size())];
    for (const std::size_t knob : live_) point[knob] = scales_[knob].drawn(dice);
    return point;
  }

  Point moved(Point point, Way way, Dice& dice) const {
    const auto any_knob = [&] { return live_[dice.below(live_.size())]; };
    const auto scale_by = [&](std::size_t knob, double factor) {
      point[knob] = scales_[knob].times(point[knob], factor);
    };
    const double factor = std::array{2.0, 0.5, 2.0, 0.5, 4.0, 0.25, 8.0, 0.125}[dice.below(8)];
    if (way != Way::kStepped) {
      scale_by(any_knob(), factor);
      if (way == Way::kTraded) scale_by(any_knob(), dice.below(3) == 0 ? factor : 1 / factor);
      return point;
    }
    do {
      const std::size_t knob = any_knob();
      const Scale& scale = scales_[knob];
      const std::int64_t stride = 1 + i64(dice.below(2) == 0 ? 0 : dice.below(8));
      point[knob] = dice.below(2) == 0
                        ? scale.drawn(dice)
                        : scale.at(scale.index_of(point[knob]) + (factor > 1 ? stride : -stride));
    } while (dice.below(3) == 0);
    return point;
  }

  // Moves one knob to the nearest value at which the rules hold. Returns false if it finds none.
  bool mend(Point& point, Dice& dice) const {
    constexpr std::int64_t kFurthest = 256;
    if (!grid_.broken_rule(point)) return true;
    if (live_.empty()) return false;
    const std::size_t knob = live_[dice.below(live_.size())];
    const Scale& scale = scales_[knob];
    const std::int64_t here = scale.index_of(point[knob]);
    for (std::int64_t away = 1; away < std::min(kFurthest, std::ssize(scale.values)); ++away) {
      for (const std::int64_t index : {here - away, here + away}) {
        point[knob] = scale.at(index);
        if (!grid_.broken_rule(point)) return true;
      }
    }
    return false;
  }

  const Strategy& strategy_;
  const Grid& grid_;
  std::vector<Scale> scales_;
  Point home_;  // as near to the baseline as the values allow
  std::vector<std::size_t> live_;
  std::vector<std::size_t> idle_;
  std::set<Point> led_;
  std::optional<std::vector<Point>> listed_;
  std::int64_t built_ = 0;
  std::set<std::string> distinct_;
};

}  // namespace

std::unique_ptr<Terrain> grid_terrain(const Strategy& strategy,
                                      const std::optional<std::vector<Candidate>>& listed) {
  return std::make_unique<GridTerrain>(strategy, listed);
}

}  // namespace tiletune
