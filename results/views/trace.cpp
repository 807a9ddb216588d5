#include "results/views/trace.h"

#include <map>

#include "base/document.h"
#include "results/views/names.h"

namespace tiletune {

std::string trace_text(const Device& device, const Recording& recording) {
  // Written event by event: a million of them as one document would take gigabytes.
  std::string events;
  const auto add = [&](const Json& event) {
    events += (events.empty() ? "" : ",\n") + event.dump();
  };
  const auto add_name = [&](const char* what, std::int64_t core, int thread,
                            const std::string& name) {
    add({{"name", what}, {"ph", "M"}, {"pid", core}, {"tid", thread}, {"args", {{"name", name}}}});
  };
  // Viewers count in whole nanoseconds, and rounding each slice on its own would make them overlap.
  const auto ns = [&](Cycles cycle) {
    return std::llround(1e3 * device.to_us(static_cast<double>(cycle)));
  };

  // Instructions on a pipe overlap, but slices of a thread may not: each ends when the next starts.
  std::vector<Cycles> ends(recording.slices.size());
  std::map<std::int64_t, emu::PerPipe<std::optional<Cycles>>> next_start;
  for (std::size_t i = ends.size(); i-- > 0;) {
    const emu::Slice& slice = recording.slices[i];
    std::optional<Cycles>& next = next_start[slice.core][slice.pipe];
    ends[i] = std::min(slice.end, next.value_or(slice.end));
    next = slice.start;
  }
  // Viewers take the id 0 for the system's idle task, so ids count from 1.
  const auto thread_of = [](emu::Pipe pipe) { return static_cast<int>(pipe) + 1; };
  for (const auto& [core, unused] : next_start) {
    add_name("process_name", core + 1, 0, fmt::format("core {}", core));
    for (const emu::Pipe pipe : kReportedPipes)
      add_name("thread_name", core + 1, thread_of(pipe), key(pipe));
  }
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const emu::Slice& slice = recording.slices[i];
    Json args{{"cycles_to_complete", slice.end - slice.start}};
    if (slice.site.line != 0)
      args["source"] = fmt::format("{}:{}", slice.site.file, slice.site.line);
    add({{"name", slice.name},
         {"ph", "X"},
         {"pid", slice.core + 1},
         {"tid", thread_of(slice.pipe)},
         {"ts", static_cast<double>(ns(slice.start)) / 1e3},
         {"dur", static_cast<double>(ns(ends[i]) - ns(slice.start)) / 1e3},
         {"args", args}});
  }
  const Json about{
      {"device", device.name}, {"times", "estimates"}, {"truncated", recording.truncated}};
  return fmt::format("{{\"displayTimeUnit\":\"ns\",\"otherData\":{},\"traceEvents\":[\n{}\n]}}\n",
                     about.dump(-1, ' ', false, Json::error_handler_t::replace), events);
}

}  // namespace tiletune
