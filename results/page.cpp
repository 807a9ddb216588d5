#include "results/page.h"

#include "planner/embedded.h"
#include "results/names.h"
#include "tuner/recording.h"

namespace tiletune {
namespace {

// For each pipe of the slowest core, the busy share of every column, in percent.
Json timeline_json(const Subject& subject, const Outcome& outcome) {
  constexpr Cycles kColumns = 600;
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
    for (Cycles& share : busy) share = 100 * share / width;
    pipes[key(pipe)] = busy;
  }
  return {{"column_cycles", width}, {"truncated", recording.truncated}, {"pipes", pipes}};
}

}  // namespace

std::string page_text(const Subject& subject, const std::vector<Ranking>& rankings, Json report) {
  for (std::size_t i = 0; i < rankings.size(); ++i) {
    Json& result = report["results"][i];
    const Ranking& ranking = rankings[i];
    if (!ranking.ranking.empty())
      result["best"]["timeline"] = timeline_json(subject, ranking.ranking[0]);
    if (ranking.stock) result["stock"]["timeline"] = timeline_json(subject, *ranking.stock);
  }
  // With no '<' in the data, no text of the user's can end the script element.
  std::string data;
  for (const char c : report.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    data += c == '<' ? std::string("\\u003c") : std::string(1, c);
  }
  constexpr std::string_view kSlot = "REPORT_JSON";
  std::string page(embedded_text("results/page.html"));
  return page.replace(page.find(kSlot), kSlot.size(), data);
}

}  // namespace tiletune
