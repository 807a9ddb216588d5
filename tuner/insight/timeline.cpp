#include "tuner/insight/timeline.h"

namespace tiletune {
namespace {

// Sums the busy cycles of each column as the slices come, so a long run takes no more memory.
class BusyColumns final : public emu::Observer {
 public:
  explicit BusyColumns(const emu::RunResult& run)
      : width_(std::max<Cycles>(1, ceil_div(run.slowest.cycles, kColumns))),
        columns_(run.slowest.cycles / width_ + 1),
        core_(run.slowest_core) {
    on_restart();
  }

  void on_restart() override {
    busy_.fill(std::vector<Cycles>(columns_));
    counted_to_ = {};
  }

  void on_slice(const emu::Slice& slice) override {
    has_seen_any_ = true;
    if (slice.core != core_ || slice.waits) return;
    Cycles& counted_to = counted_to_[slice.pipe];
    for (Cycles at = std::max(slice.start, counted_to); at < slice.end && at / width_ < columns_;
         at = counted_to) {
      counted_to = std::min(slice.end, (at / width_ + 1) * width_);
      busy_[slice.pipe][at / width_] += counted_to - at;
    }
  }

  [[nodiscard]] std::optional<Timeline> timeline(bool truncated) const {
    return has_seen_any_ ? std::optional(Timeline{width_, busy_, truncated}) : std::nullopt;
  }

 private:
  static constexpr Cycles kColumns = 400;

  Cycles width_;
  std::int64_t columns_;
  std::int64_t core_;
  emu::PerPipe<std::vector<Cycles>> busy_;
  emu::PerPipe<Cycles> counted_to_{};
  bool has_seen_any_ = false;
};

}  // namespace

std::optional<Timeline> timeline_of(const Subject& subject, const Outcome& outcome) {
  BusyColumns columns(outcome.run);
  const bool is_whole = subject.watch(outcome.candidate, outcome.run.slowest_core, columns);
  return columns.timeline(!is_whole);
}

}  // namespace tiletune
