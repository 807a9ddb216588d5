// Finds cores that touch the same global memory with no barrier between them, and remembers
// what has been written at all.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "kernels/emulator/fault.h"
#include "kernels/emulator/isa.h"
#include "kernels/emulator/memory/paged_interval_map.h"

namespace tiletune::emu {

enum class GmUse : std::uint8_t { kRead, kWrite, kAtomic, kDirtyLine };

class RaceTracker {
 public:
  struct Owner {
    std::int64_t core = 0;
    Site site;                 // of the latest access that merged into the range
    std::int64_t signals = 0;  // that the core had sent by then

    friend bool operator==(const Owner& a, const Owner& b) {
      return a.core == b.core && a.signals == b.signals;
    }
  };
  struct Conflict {
    Range addresses;
    GmUse use;
    Owner owner;
  };

  void reset();
  // All cores have met at a barrier.
  void start_phase();

  // How many signals of each core are known to lie in the past (a vector clock).
  using Known = std::map<std::int64_t, std::int64_t>;
  Known send(std::int64_t core);
  void receive(std::int64_t core, const Known& known);
  static void merge(Known& into, const Known& more);
  [[nodiscard]] const Known& known_to(std::int64_t core) { return known_[core]; }
  // An access that the core makes now.
  [[nodiscard]] Owner owner(std::int64_t core, Site site) const {
    return {core, site, signals_known(core, core)};
  }
  [[nodiscard]] bool is_unordered(const Owner& earlier, std::int64_t core) const {
    return earlier.core != core && earlier.signals >= signals_known(core, earlier.core);
  }
  // The bytes that other cores may be writing right now.
  [[nodiscard]] std::vector<Range> unordered_writes(Range addresses, std::int64_t core) const;

  // Records the access and returns an earlier one by another core that conflicts with it.
  std::optional<Conflict> touch(Range addresses, GmUse use, Owner owner);
  // The core joins another in a dirty line. Each keeps a part, so each conflicts with the other.
  void share_line(Range line, Range element, std::int64_t core, Site site);

  [[nodiscard]] std::optional<Range> first_unwritten(Range addresses) const;
  [[nodiscard]] bool has_writes() const { return written_.touches({0, INT64_MAX}); }

 private:
  [[nodiscard]] std::int64_t signals_known(std::int64_t core, std::int64_t sender) const;
  std::array<PagedIntervalMap<Owner>, 4> by_use_;
  PagedIntervalMap<bool> written_;
  std::map<std::int64_t, Known> known_;
};

}  // namespace tiletune::emu
