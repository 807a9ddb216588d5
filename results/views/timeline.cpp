#include "results/views/timeline.h"

#include "results/views/names.h"
#include "tuner/recording.h"

namespace tiletune {
namespace {

// Sums the busy cycles of each column as the slices come, so a long run takes no more memory.
class BusyColumns final : public emu::Observer {
 public:
  explicit BusyColumns(const emu::RunResult& run)
      : width(std::max<Cycles>(1, ceil_div(run.slowest.cycles, kColumns))),
        columns_(run.slowest.cycles / width + 1),
        core_(run.slowest_core) {
    on_restart();
  }

  void on_restart() override {
    busy_.fill(std::vector<Cycles>(columns_));
    counted_to_ = {};
  }

  void on_slice(const emu::Slice& slice) override {
    if (slice.core != core_ || slice.waits) return;
    Cycles& counted_to = counted_to_[slice.pipe];
    for (Cycles at = std::max(slice.start, counted_to); at < slice.end && at / width < columns_;
         at = counted_to) {
      counted_to = std::min(slice.end, (at / width + 1) * width);
      busy_[slice.pipe][at / width] += counted_to - at;
    }
  }

  [[nodiscard]] std::string digits(emu::Pipe pipe) const {
    std::string text;
    for (const Cycles share : busy_[pipe])
      text += static_cast<char>('0' + ceil_div(9 * share, width));
    return text;
  }

  const Cycles width;

 private:
  static constexpr Cycles kColumns = 400;

  std::int64_t columns_;
  std::int64_t core_;
  emu::PerPipe<std::vector<Cycles>> busy_;
  emu::PerPipe<Cycles> counted_to_{};
};

}  // namespace

Json timeline_json(const Subject& subject, const Outcome& outcome) {
  BusyColumns columns(outcome.run);
  const bool is_whole = watch_core(subject, outcome.candidate, outcome.run.slowest_core, columns);
  Json pipes;
  for (const emu::Pipe pipe : kReportedPipes) pipes[key(pipe)] = columns.digits(pipe);
  return {{"column_cycles", columns.width}, {"truncated", !is_whole}, {"pipes", pipes}};
}

}  // namespace tiletune
