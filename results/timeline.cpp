#include "results/timeline.h"

#include "results/names.h"
#include "tuner/recording.h"

namespace tiletune {

Json timeline_json(const Subject& subject, const Outcome& outcome) {
  constexpr Cycles kColumns = 400;
  const Recording recording = record(subject, outcome.candidate, outcome.run.slowest_core);
  const Cycles width = std::max<Cycles>(1, ceil_div(outcome.run.slowest.cycles, kColumns));
  Json pipes;
  for (const emu::Pipe pipe : kReportedPipes) {
    std::vector<Cycles> busy(outcome.run.slowest.cycles / width + 1);
    Cycles counted_to = 0;
    for (const emu::Slice& slice : recording.slices) {
      if (slice.pipe != pipe || slice.waits) continue;
      for (Cycles at = std::max(slice.start, counted_to);
           at < slice.end && at / width < std::ssize(busy);) {
        counted_to = std::min(slice.end, (at / width + 1) * width);
        busy[at / width] += counted_to - at;
        at = counted_to;
      }
    }
    std::string digits;
    for (const Cycles share : busy) digits += static_cast<char>('0' + ceil_div(9 * share, width));
    pipes[key(pipe)] = digits;
  }
  return {{"column_cycles", width}, {"truncated", recording.truncated}, {"pipes", pipes}};
}

}  // namespace tiletune
