#include "tuner/search/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tiletune {
namespace {

using Id = Pool::Id;

// Times within one step count as equal on the front.
std::int64_t percent_step(double time_us) {
  return static_cast<std::int64_t>(std::floor(std::log(std::max(time_us, 1e-9)) / std::log(1.01)));
}

class Search {
 public:
  Search(Pool& pool, std::vector<Id> entrants, const SearchOptions& options)
      : pool_(pool), options_(options), waiting_(std::move(entrants)) {}

  Standings run() {
    do {
      time_those_that_matter();
      report("verifying", 1);
      pool_.verify(to_verify());
    } while (drop_the_wrong());

    const std::int64_t executed = std::ssize(ranked_) + std::ssize(ruled_out_);
    std::vector<Id> unverified = set_aside_unverified();
    Standings standings{top(),
                        front_,
                        best_drop_in_,
                        std::nullopt,
                        ruled_out_,
                        executed,
                        stopped_ || pool_.was_cut_short(),
                        std::move(unverified)};
    if (ranked_.empty()) return standings;
    if (candidate(ranked_[0]).crosses_cores) standings.best_without_sync = best_without_sync_;
    if (front_.back() != ranked_[0]) standings.pareto.push_back(ranked_[0]);
    return standings;
  }

 private:
  [[nodiscard]] const Candidate& candidate(Id id) const { return pool_[id].candidate; }
  [[nodiscard]] double time_us(Id id) const { return pool_[id].run.time_us; }

  void report(std::string_view what, double done) const {
    if (options_.progress) options_.progress(what, done);
  }

  void time_those_that_matter() {
    const auto matters = [this](const Candidate& c, double bound_us) {
      return may_matter(c, bound_us);
    };
    std::vector<Id> timed;
    std::vector<Id> batch;
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
      const Candidate& next = candidate(waiting_[i]);
      if (may_matter(next, next.lower_bound_us)) batch.push_back(waiting_[i]);
      if (batch.size() < Pool::kBatch && i + 1 < waiting_.size()) continue;
      // What has been timed already costs nothing, and still counts.
      if (stopped_ || pool_.was_cut_short() || (!ranked_.empty() && must_stop()))
        stopped_ |= std::erase_if(batch, [&](Id id) { return !pool_.is_timed(id); }) != 0;
      if (batch.empty()) continue;
      report("timing", static_cast<double>(i) / static_cast<double>(waiting_.size()));
      for (const Id id : pool_.time_if(std::exchange(batch, {}), matters)) {
        ranked_.push_back(id);
        timed.push_back(id);
      }
      drop_the_wrong();
      secure_the_leader();
    }
    std::ranges::sort(timed);
    std::erase_if(waiting_, [&](Id id) { return std::ranges::binary_search(timed, id); });
  }

  // A large problem cannot be verified in the moment after a time limit. So the leader is verified
  // each time that half of the remaining time has gone.
  void secure_the_leader() {
    if (ranked_.empty() || seconds_left() <= 0 || 2 * seconds_left() >= seconds_when_secured_)
      return;
    pool_.verify(std::span(ranked_).first(1));
    drop_the_wrong();
    seconds_when_secured_ = seconds_left();
  }

  // Once verifying has been stopped, only what had passed by then may be recommended.
  std::vector<Id> set_aside_unverified() {
    const auto is_open = [&](Id id) { return pool_[id].verdict.verified == Verified::kNo; };
    if (!pool_.was_cut_short() || options_.verify == VerifyScope::kNone) return {};
    std::vector<Id> leaders(ranked_.begin(), std::ranges::find_if_not(ranked_, is_open));
    ranked_.erase(ranked_.begin(), ranked_.begin() + std::ssize(leaders));
    drop_the_wrong();
    for (std::optional<Id>* id : {&best_drop_in_, &best_without_sync_}) {
      if (*id && is_open(**id)) id->reset();
    }
    leaders.resize(std::min(leaders.size(), options_.top));
    return leaders;
  }

  // Also brings the order and the front up to date.
  bool drop_the_wrong() {
    const auto dropped = std::erase_if(ranked_, [&](Id id) {
      if (pool_.is_ruled_out(id)) ruled_out_.push_back(id);
      return pool_.is_ruled_out(id);
    });
    std::ranges::sort(ranked_, [&](Id a, Id b) { return pool_.precedes(a, b); });

    std::vector<Id> by_stack = ranked_;
    std::ranges::stable_sort(by_stack, {}, [&](Id id) { return candidate(id).stack_bytes; });
    front_.clear();
    for (const Id id : by_stack) {
      if (front_.empty() || percent_step(time_us(id)) < percent_step(time_us(front_.back()))) {
        front_.push_back(id);
      }
    }
    best_drop_in_ = first_where([](const Candidate& c) { return c.drop_in; });
    best_without_sync_ = first_where([](const Candidate& c) { return !c.crosses_cores; });
    return dropped != 0;
  }

  [[nodiscard]] std::optional<Id> first_where(const Pool::Filter& filter) const {
    const auto found = std::ranges::find_if(ranked_, [&](Id id) { return filter(candidate(id)); });
    return found == ranked_.end() ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] bool may_matter(const Candidate& c, double bound_us) const {
    if (options_.exhaustive || options_.verify == VerifyScope::kAll) return true;
    const auto may_beat = [&](std::optional<Id> id) { return !id || bound_us <= time_us(*id); };
    if (ranked_.size() < options_.top || may_beat(ranked_[options_.top - 1])) return true;
    if (c.drop_in && may_beat(best_drop_in_)) return true;
    if (!c.crosses_cores && may_beat(best_without_sync_)) return true;

    const auto above = std::ranges::upper_bound(front_, c.stack_bytes, {},
                                                [&](Id id) { return candidate(id).stack_bytes; });
    if (above == front_.begin()) return true;
    const Id rival = *(above - 1);
    if (candidate(rival).stack_bytes == c.stack_bytes) return may_beat(rival);
    return percent_step(bound_us) < percent_step(time_us(rival));
  }

  [[nodiscard]] std::vector<Id> top() const {
    const auto best = std::span(ranked_).first(std::min(options_.top, ranked_.size()));
    return {best.begin(), best.end()};
  }

  [[nodiscard]] std::vector<Id> to_verify() const {
    if (options_.verify == VerifyScope::kNone) return {};
    if (options_.verify == VerifyScope::kAll || ranked_.empty()) return ranked_;
    std::vector<Id> ids = options_.verify == VerifyScope::kTop ? top() : std::vector{ranked_[0]};
    for (const auto id : {best_drop_in_, best_without_sync_}) {
      if (id) ids.push_back(*id);
    }
    return ids;
  }

  Pool& pool_;
  const SearchOptions& options_;
  std::vector<Id> waiting_;
  std::vector<Id> ranked_;
  std::vector<Id> ruled_out_;
  std::vector<Id> front_;
  std::optional<Id> best_drop_in_;
  std::optional<Id> best_without_sync_;
  bool stopped_ = false;
  double seconds_when_secured_ = seconds_left();
};

}  // namespace

Standings search(Pool& pool, std::vector<Pool::Id> entrants, const SearchOptions& options) {
  return Search(pool, std::move(entrants), options).run();
}

}  // namespace tiletune
