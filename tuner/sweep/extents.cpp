#include "tuner/sweep/extents.h"

#include <algorithm>
#include <cmath>

#include "kernels/judge/test_data.h"

namespace tiletune::check {
namespace {

class ExtentChooser {
 public:
  ExtentChooser(Line& line, const Landmarks& landmarks)
      : line_(line),
        landmarks_(landmarks),
        step_(line.symbol().step),
        least_(line.symbol().fitted(1)),
        most_(std::max(line.extent_with(kMostSweptElements), line.symbol().fitted(80))) {
    for (std::int64_t extent = least_; extent < 2 * most_; extent *= 2) rungs_.push_back(extent);
  }

  void add_usual(Density density) {
    const std::int64_t cores = landmarks_.cores;
    for (const std::int64_t steps : {i64(0), i64(2), i64(16), cores}) add(least_ + steps * step_);
    const bool is_dense = density == Density::kDense;
    for (std::size_t i = 0; i < rungs_.size(); i += is_dense ? 1 : 2) {
      if (is_dense || i % 4 == 0) add(rungs_[i]);
      add(rungs_[i] + (i % 3 == 0 ? -step_ : step_));
    }
    for (std::uint64_t draw = 0; draw < (is_dense ? 8U : 3U); ++draw) {
      const std::int64_t extent = seeded_extent(draw, least_, most_ / 4);
      // Aligned ones reach the faults that an unaligned tail would hide.
      add(draw % 2 == 0 ? extent : round_up(extent, 32));
    }
    if (!is_dense) return;
    for (const std::int64_t steps : {i64(5), i64(9), i64(31), cores - 1, cores, 2 * cores + 1})
      add(steps * step_);
    for (const std::int64_t blocks : {i64(3), cores - 1, cores + 1})
      add(line_.extent_with(32 * blocks));
  }

  // Between two rungs the way may change several times.
  void add_changes_of_path() {
    constexpr std::size_t kMostQuestions = 150;
    for (std::size_t i = 1; i < rungs_.size(); ++i) {
      for (std::int64_t low = rungs_[i - 1]; line_.ask(low).path() != line_.ask(rungs_[i]).path() &&
                                             line_.questions() < kMostQuestions;) {
        const auto before = line_.ask(low).path();
        low = add_boundary(low, rungs_[i],
                           [&](std::int64_t extent) { return line_.ask(extent).path() != before; });
      }
    }
  }

  // Where a number reaches its cap, as a tile does at a full UB, and where one starts to grow, as
  // the count of tiles does.
  void add_changes_of_numbers() {
    const std::size_t most_questions = line_.questions() + 80;
    const auto top = std::find_if(rungs_.rbegin(), rungs_.rend(), [&](std::int64_t extent) {
      return line_.ask(extent).has_answered();
    });
    if (top == rungs_.rend()) return;
    const std::span rungs(rungs_.begin(), top.base());
    for (const auto& [name, last] : line_.ask(*top).numbers) {
      const auto is = [&, &name = name](std::optional<std::int64_t> value) {
        return [&, value](std::int64_t extent) { return line_.ask(extent).number(name) == value; };
      };
      std::size_t capped = rungs.size() - 1;
      while (capped > 0 && is(last)(rungs[capped - 1])) --capped;
      if (capped + 1 < rungs.size()) caps_[name] = last;
      if (capped == 0 || line_.questions() > most_questions) continue;
      if (capped + 1 < rungs.size()) add_boundary(rungs[capped - 1], rungs[capped], is(last));
      const auto is_first = is(line_.ask(least_).number(name));
      const auto grown = std::ranges::find_if_not(rungs, is_first);
      if (grown != rungs.end() && grown != rungs.begin())
        add_boundary(*(grown - 1), *grown, std::not_fn(is_first));
    }
  }

  // One and two tiles, on one core and on all.
  void add_multiples_of_tiles() {
    constexpr std::size_t kMostTiles = 3;
    constexpr std::int64_t kLeastTile = 16;
    const std::int64_t blocks =
        std::clamp<std::int64_t>(caps_.contains(kBlockCount) ? caps_[kBlockCount] : 1, 1, 1024);
    caps_.erase(kBlockCount);
    std::vector<std::int64_t> tiles;
    for (const auto& [name, cap] : caps_) tiles.push_back(cap);
    tiles.insert(tiles.end(), landmarks_.buffer_elements.begin(), landmarks_.buffer_elements.end());
    std::set<std::int64_t> taken;
    for (const std::int64_t tile : tiles) {
      if (tile < kLeastTile || tile > kMostSweptElements || taken.size() == kMostTiles ||
          !taken.insert(tile).second)
        continue;
      for (const std::int64_t count : {i64(1), i64(2), blocks, 2 * blocks}) {
        add(line_.extent_with(count * tile));
        add(line_.extent_with(count * tile) + step_);
      }
      add(line_.extent_with(blocks * tile) - step_);
      add(line_.extent_with(3 * blocks * tile + round_up(tile / 2, 32)));
    }
  }

  std::set<std::int64_t> extents;

 private:
  void add(std::int64_t extent) {
    if (extent <= rungs_.back() + step_) extents.insert(line_.symbol().fitted(extent));
  }

  std::int64_t add_boundary(std::int64_t low, std::int64_t high,
                            const std::function<bool(std::int64_t)>& holds) {
    const std::int64_t first = line_.bisect(low, high, holds);
    for (const std::int64_t extent : {first - step_, first, first + step_}) add(extent);
    return first;
  }

  Line& line_;
  const Landmarks& landmarks_;
  std::int64_t step_;
  std::int64_t least_;
  std::int64_t most_;
  std::vector<std::int64_t> rungs_;  // each twice the one before
  std::map<std::string, std::int64_t> caps_;
};

}  // namespace

std::set<std::int64_t> extents_to_try(Line& line, Density density, const Landmarks& landmarks) {
  ExtentChooser chooser(line, landmarks);
  chooser.add_usual(density);
  chooser.add_changes_of_path();
  if (density == Density::kDense) {
    chooser.add_changes_of_numbers();
    chooser.add_multiples_of_tiles();
  }
  if (line.hangs_at()) chooser.extents.insert(*line.hangs_at());
  return std::move(chooser.extents);
}

std::int64_t seeded_extent(std::uint64_t draw, std::int64_t least, std::int64_t most) {
  constexpr std::uint64_t kSeed = 1;
  const double share = 0x1p-53 * static_cast<double>(scrambled(kSeed, draw) >> 11);
  const double range = static_cast<double>(std::max(most, least)) / static_cast<double>(least);
  return std::llround(static_cast<double>(least) * std::pow(range, share));
}

}  // namespace tiletune::check
