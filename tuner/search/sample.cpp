#include "tuner/search/sample.h"

#include <algorithm>

#include "base/stopping.h"

namespace tiletune {
namespace {

class SampleRun {
  using Id = Pool::Id;

 public:
  SampleRun(Pool& pool, Sampler& sampler, const SearchOptions& options)
      : pool_(pool), sampler_(sampler), options_(options) {}

  void run(std::optional<Id> stock) {
    if (stock) take_in(*stock);
    // A user's kernel is often fastest where it skips work, and a climb from there leads nowhere.
    const bool leaders_are_suspect = pool_.subject().least_verified() != VerifyScope::kBest;
    while (!must_stop()) {
      const std::vector<Id> batch = pool_.enter(sampler_.propose());
      pool_.time(batch);
      for (const Id id : batch) take_in(id);
      if (options_.progress) options_.progress("sampling", sampler_.share_done());
      const bool was_wrong = (batch.empty() || leaders_are_suspect) && drop_wrong_leaders();
      if (!batch.empty()) continue;
      if (!was_wrong) break;
      sampler_.go_on();
    }
    // So that the ranks show no change of a knob that does nothing.
    for (std::size_t rank = 0; rank < std::min(kPlainRanks, sound_.size()); ++rank) {
      if (sound_[rank] != stock && !must_stop())
        pool_.rename(sound_[rank], sampler_.plainest(pool_[sound_[rank]].candidate));
    }
  }

 private:
  static constexpr std::size_t kPlainRanks = 10;

  void take_in(Id id) {
    if (!pool_.is_timed(id)) return;
    if (pool_.is_ruled_out(id)) return sampler_.learn(pool_[id].candidate, std::nullopt);
    sampler_.learn(pool_[id].candidate, pool_[id].run.time_us);
    const auto precedes = [&](Id a, Id b) { return pool_.precedes(a, b); };
    sound_.insert(std::ranges::upper_bound(sound_, id, precedes), id);
  }

  // Returns whether there were any. Once one has been wrong, the runners-up are in doubt too.
  bool drop_wrong_leaders() {
    const std::size_t before = sound_.size();
    if (options_.verify == VerifyScope::kNone) return false;
    for (bool found = true; found;) {
      pool_.verify(
          std::span(sound_).first(std::min(sound_.size(), any_was_wrong_ ? Sampler::kLeaders : 1)));
      found = 0 != std::erase_if(sound_, [&](Id id) {
                if (pool_.is_ruled_out(id)) sampler_.learn(pool_[id].candidate, std::nullopt);
                return pool_.is_ruled_out(id);
              });
      any_was_wrong_ |= found;
    }
    return sound_.size() != before;
  }

  Pool& pool_;
  Sampler& sampler_;
  const SearchOptions& options_;
  std::vector<Id> sound_;  // as far as is known; the fastest first
  bool any_was_wrong_ = false;
};

}  // namespace

bool sample(Pool& pool, Sampler& sampler, std::optional<Pool::Id> stock,
            const SearchOptions& options) {
  try {
    SampleRun(pool, sampler, options).run(stock);
  } catch (const Stopped&) {
    return false;
  }
  return !must_stop();
}

}  // namespace tiletune
