// Each core's scalar unit has a cache of its own, and nothing keeps the caches in step.
#pragma once

#include <optional>
#include <vector>

#include "kernels/emulator/memory/interval_map.h"
#include "kernels/emulator/terms.h"

namespace tiletune::emu {

enum class LineState : std::uint8_t { kAbsent, kClean, kDirty, kStale };
using CachedLines = IntervalMap<LineState>;

// What the cores' caches mean to each other.
class ScalarCaches {
 public:
  struct Writer {
    static constexpr std::int64_t kNone = -1;
    std::int64_t core = kNone;
    Site site;

    friend bool operator==(const Writer& a, const Writer& b) { return a.core == b.core; }
  };
  struct Unflushed {
    Range addresses;
    Writer writer;
  };

  void reset();
  [[nodiscard]] bool are_in_use() const { return !unflushed_.empty() || !parked_.empty(); }

  // A write counts as unflushed even after its core has ended, since on the chip it may end last.
  void note_write(Range addresses, Writer writer) { unflushed_.assign(addresses, writer); }
  void flush(std::int64_t core, std::optional<Range> line);  // without a line: all of them
  [[nodiscard]] std::optional<Unflushed> unflushed_by_another(Range addresses,
                                                              std::int64_t core) const;

  // While a core waits, the writes of others outdate its lines.
  void park(CachedLines& lines);
  void unpark(CachedLines& lines) { std::erase(parked_, &lines); }
  void outdate_parked(Range written);

 private:
  IntervalMap<Writer> unflushed_;
  std::vector<CachedLines*> parked_;
};

// Of the clean lines, these bytes become stale.
void outdate(CachedLines& lines, Range written);

}  // namespace tiletune::emu
