#include "kernels/emulator/checks/scalar_caches.h"

namespace tiletune::emu {

void outdate(CachedLines& lines, Range written) {
  std::vector<Range> clean;
  lines.for_each_in(written, [&](Range part, LineState state) {
    if (state == LineState::kClean) clean.push_back(part);
  });
  for (const Range part : clean) lines.assign(part, LineState::kStale);
}

void ScalarCaches::reset() {
  unflushed_.clear();
  parked_.clear();
}

void ScalarCaches::flush(std::int64_t core, std::optional<Range> line) {
  if (!line) {
    return unflushed_.erase_if(
        [&](const Writer& writer) { return writer.core == core || writer.core == Writer::kNone; });
  }
  bool has_written = false;
  unflushed_.for_each_in(*line,
                         [&](Range, const Writer& writer) { has_written |= writer.core == core; });
  if (has_written) unflushed_.assign(*line, {});
}

std::optional<ScalarCaches::Unflushed> ScalarCaches::unflushed_by_another(Range addresses,
                                                                          std::int64_t core) const {
  std::optional<Unflushed> found;
  unflushed_.for_each_in(addresses, [&](Range part, const Writer& writer) {
    if (!found && writer.core != core && writer.core != Writer::kNone) found = {part, writer};
  });
  return found;
}

void ScalarCaches::park(CachedLines& lines) {
  if (!lines.empty()) parked_.push_back(&lines);
}

void ScalarCaches::outdate_parked(Range written) {
  for (CachedLines* lines : parked_) outdate(*lines, written);
}

}  // namespace tiletune::emu
