#include "tuner/search/refine.h"

#include <algorithm>

namespace tiletune {
namespace {

// Roughly, the instructions that timing it takes.
std::int64_t timing_effort(const Candidate& candidate) {
  constexpr std::int64_t kSetUpSteps = 200;
  return (candidate.steps + kSetUpSteps) * std::ssize(candidate.classes);
}

class Refinement {
  using Id = Pool::Id;
  using Reach = Strategy::Reach;

 public:
  Refinement(Pool& pool, Strategy& strategy) : pool_(pool), strategy_(strategy) {}

  bool run() {
    const std::optional<Id> best = best_where([](const Candidate&) { return true; });
    if (!best) return !stopped_;
    best_us_ = time_us(*best);
    allowance_ = allowance();
    if (!strategy_.is_constrained()) {
      descend(*best, kNearOnly);
      return !stopped_;
    }
    for (const Id leader : leaders()) {
      if (time_us(leader) <= kWithinReach * best_us_) descend(leader, kBothReaches);
    }
    challenge_the_winner();
    return !stopped_;
  }

 private:
  static constexpr double kWithinReach = 1.4;
  static constexpr std::array kNearOnly{Reach::kNextValues};
  static constexpr std::array kBothReaches{Reach::kNextValues, Reach::kWholeAxis};
  static constexpr std::array kEveryReach{Reach::kNextValuesAtAnySize, Reach::kNextValues,
                                          Reach::kWholeAxis};

  [[nodiscard]] double time_us(Id id) const { return pool_[id].run.time_us; }

  bool is_stopped() { return stopped_ = stopped_ || must_stop(); }

  // In proportion to what the list cannot avoid timing. The usual values leave little to find
  // unless a budget or a pin has moved the best tiling away from them.
  [[nodiscard]] std::int64_t allowance() const {
    constexpr std::int64_t kAboutASecond = 20'000'000;
    std::int64_t listed = 0;
    for (const Id id :
         pool_.select([&](const Candidate& c) { return c.lower_bound_us <= best_us_; }))
      listed += timing_effort(pool_[id].candidate);
    return strategy_.is_constrained() ? std::max(kAboutASecond, listed) : listed / 24;
  }

  std::optional<Id> best_of(std::span<const Id> ids, std::optional<Id> best) {
    for (std::size_t at = 0; at < ids.size() && !is_stopped(); at += Pool::kBatch)
      best = pool_.best_of(ids.subspan(at, std::min(Pool::kBatch, ids.size() - at)), best);
    return best;
  }

  std::optional<Id> best_where(const Pool::Filter& filter) {
    return best_of(pool_.select(filter), std::nullopt);
  }

  // The best of each family, with and without a barrier between cores. Fastest first.
  std::vector<Id> leaders() {
    std::vector<Id> ids;
    for (const Family& family : strategy_.space().families) {
      for (const bool crosses_cores : {false, true}) {
        const std::optional<Id> leader = best_where([&](const Candidate& c) {
          return c.crosses_cores == crosses_cores && c.lower_bound_us <= kWithinReach * best_us_ &&
                 strategy_.space().family_of(c.knobs) == &family;
        });
        if (leader) ids.push_back(*leader);
      }
    }
    std::ranges::sort(ids, [&](Id a, Id b) { return pool_.precedes(a, b); });
    return ids;
  }

  // Some gains need two knobs to move at once. So the winner tries pairs, and for each knob the
  // best with another value of it gets a turn too.
  void challenge_the_winner() {
    constexpr double kClose = 1.08;
    const std::optional<Id> winner = best_where([](const Candidate&) { return true; });
    if (!winner) return;
    const Fields knobs = pool_[descend(*winner, kEveryReach)].candidate.knobs;
    for (const Field& knob : knobs) {
      if (allowance_ <= 0) return;
      const std::optional<Id> rival = best_where([&](const Candidate& c) {
        const Value* value = c.knobs.find(knob.name);
        return c.lower_bound_us <= kClose * best_us_ && value != nullptr && *value != knob.value;
      });
      if (rival && time_us(*rival) <= kClose * best_us_) descend(*rival, kBothReaches);
    }
  }

  // Takes the moves in turn, until none of them gains.
  Id descend(Id leader, std::span<const Reach> reaches) {
    const std::vector<Axis>& axes =
        strategy_.space().family_of(pool_[leader].candidate.knobs)->axes;
    const std::size_t moves = axes.size() * reaches.size();
    for (std::size_t move = 0, idle = 0; idle < moves && allowance_ > 0 && !is_stopped(); ++idle) {
      const Id next = step(leader, axes[move % axes.size()], reaches[move / axes.size()]);
      if (time_us(next) < time_us(leader)) idle = 0;
      leader = next;
      move = (move + 1) % moves;
    }
    best_us_ = std::min(best_us_, time_us(leader));
    return leader;
  }

  Id step(Id leader, const Axis& axis, Reach reach) {
    std::vector<Candidate> neighbours =
        strategy_.around(pool_[leader].candidate.knobs, axis, reach);
    std::ranges::stable_sort(neighbours, {}, &Candidate::lower_bound_us);
    std::vector<Candidate> hopeful;
    for (Candidate& neighbour : neighbours) {
      if (neighbour.lower_bound_us >= time_us(leader) || allowance_ <= 0) break;
      allowance_ -= timing_effort(neighbour);
      hopeful.push_back(std::move(neighbour));
    }
    return *best_of(pool_.enter(std::move(hopeful)), leader);
  }

  Pool& pool_;
  Strategy& strategy_;
  double best_us_ = 0;
  std::int64_t allowance_ = 0;  // of timing_effort
  bool stopped_ = false;
};

}  // namespace

bool refine(Pool& pool, Strategy& strategy) { return Refinement(pool, strategy).run(); }

}  // namespace tiletune
