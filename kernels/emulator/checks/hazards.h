// Finds accesses by different pipes that no event orders, whether or not the timing happened to
// hide them.
//
// Each pipe's work is cut into numbered epochs at the flags it sets. A pipe knows, for every pipe,
// the last epoch that is certain to be over; flags carry that knowledge along (a vector clock).
// An access is a hazard if it conflicts with one from an epoch that its pipe does not know.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/emulator/fault.h"
#include "kernels/emulator/memory/global_memory.h"
#include "kernels/emulator/memory/interval_map.h"
#include "kernels/emulator/memory/span.h"
#include "kernels/emulator/profile.h"

namespace tiletune::emu {

using Epoch = std::int64_t;
using Knowledge = PerPipe<Epoch>;

enum class Space : std::uint8_t { kUb, kGm };

struct Touch {
  Pipe pipe;
  Space space;
  Access access;
  Span span;
  Site site;
};

// One bit for each 4 KiB, which wrap around in global memory. Most accesses are cleared by these
// alone.
using Cells = std::uint64_t;
inline Cells cells_of(const Span& span) {
  const std::int64_t first = span.begin >> 12;
  const std::int64_t more = std::min<std::int64_t>(((span.end - 1) >> 12) - first, 63);
  return std::rotl(~Cells{0} >> (63 - more), static_cast<int>(first & 63));
}

// What one vector instruction reads of UB, and then writes.
struct Footprint {
  struct Part {
    Span span;
    Cells cells;
    bool is_covered;  // by another part, so the hazard log can do without it
  };
  struct Side {
    std::vector<Part> parts;
    Cells cells = 0;
  };
  Side reads;
  Side writes;

  void clear();
  void add(Access access, const Span& span);

  [[nodiscard]] bool overlaps(const Span& span, Cells cells) const {
    for (const Side* side : {&writes, &reads}) {
      if ((side->cells & cells) == 0) continue;
      for (const Part& part : side->parts) {
        if (!part.is_covered && part.span.overlaps(span)) return true;
      }
    }
    return false;
  }
};

class HazardTracker {
 public:
  struct Rules {
    bool auto_sync;            // the compiler orders vector instructions, and scalar accesses
    bool forgives_lost_loads;  // loads may overtake each other where nothing reads the bytes
    bool orders_vector_calls = false;  // the chip does, so they need no barrier
  };
  void reset(FaultLog& faults, const GlobalMemory& memory, Rules rules);
  [[nodiscard]] bool auto_syncs() const { return rules_.auto_sync; }

  // Ends the pipe's epoch and returns what a waiter will know.
  Knowledge publish(Pipe pipe);
  void learn(Pipe pipe, const Knowledge& knowledge);

  // Reports a conflict with unordered work, then remembers the access. Not for the scalar pipe,
  // whose accesses finish before it issues anything else.
  void touch(const Touch& touch) {
    const Cells cells = cells_of(touch.span);
    if ((suspects(touch.space, touch.pipe, touch.access) & cells) != 0) check(touch, cells);
    Log& log = logs_[touch.space][touch.pipe].of(touch.access);
    log.records.push_back({touch.span, cells, current_[touch.pipe], touch.site});
    close_entry(touch.space, touch.pipe, log, cells);
  }

  // The same for the vector pipe.
  void touch(const Footprint& footprint, Site site) {
    touch(footprint.reads, Access::kRead, site);
    touch(footprint.writes, Access::kWrite, site);
  }

  // Whether a scalar access must first wait for `pipe`; the vendor's compiler adds that wait.
  [[nodiscard]] bool scalar_must_wait(Pipe pipe, Access access, const Span& ub_span);

  // Checks that few runs need. While they are on, they must see each access before touch() does.
  // Accesses of one `call` are in order among themselves.
  [[nodiscard]] bool looks_closer() const { return !rules_.auto_sync || !lost_loads_.empty(); }
  [[gnu::noinline]] void look_closer(const Touch& touch, std::int64_t call);

  [[nodiscard]] bool has_seen_all_stores_end(Pipe pipe) const {
    const std::vector<Record>& stores = logs_[Space::kUb][Pipe::kStore].reads.records;
    return pipe == Pipe::kStore || stores.empty() ||
           stores.back().epoch <= known_[pipe][Pipe::kStore];
  }

 private:
  static constexpr std::array kWorkerPipes{Pipe::kVector, Pipe::kLoad, Pipe::kStore};

  struct Record {
    Span span;
    Cells cells;
    Epoch epoch;
    Site site;
  };

  // The reads or the writes of one pipe in one space, oldest first.
  struct Log {
    static constexpr std::size_t kLeastCapacity = 256;
    std::vector<Record> records;
    std::size_t compact_at = kLeastCapacity;
    PerPipe<Cells> unordered{};  // covers every record that a pipe does not know; search() trims it

    const Record* find(const Span& span, Cells cells, Pipe asker, Epoch known) {
      return (unordered[asker] & cells) == 0 ? nullptr : search(span, cells, asker, known);
    }
    const Record* search(const Span& span, Cells cells, Pipe asker, Epoch known);
    void compact(Epoch known_to_all);
  };

  struct Logs {
    Log reads;
    Log writes;

    void clear();
    Log& of(Access access) { return access == Access::kWrite ? writes : reads; }
    [[nodiscard]] Cells suspects(Pipe asker, Access access) const {
      return writes.unordered[asker] | (access == Access::kWrite ? reads.unordered[asker] : 0);
    }
  };

  // The compiler orders vector instructions among themselves, but not transfers.
  static bool may_conflict(Pipe a, Pipe b) { return a != Pipe::kVector || b != Pipe::kVector; }

  [[nodiscard]] Cells suspects(Space space, Pipe asker, Access access) const {
    Cells cells = 0;
    for (const Pipe other : kWorkerPipes) {
      if (may_conflict(asker, other)) cells |= logs_[space][other].suspects(asker, access);
    }
    return cells;
  }

  void touch(const Footprint::Side& side, Access access, Site site) {
    const Cells suspected = suspects(Space::kUb, Pipe::kVector, access) & side.cells;
    Log& log = logs_[Space::kUb][Pipe::kVector].of(access);
    for (const Footprint::Part& part : side.parts) {
      if ((suspected & part.cells) != 0)
        check({Pipe::kVector, Space::kUb, access, part.span, site}, part.cells);
      if (!part.is_covered)
        log.records.push_back({part.span, part.cells, current_[Pipe::kVector], site});
    }
    close_entry(Space::kUb, Pipe::kVector, log, side.cells);
  }

  void close_entry(Space space, Pipe owner, Log& log, Cells cells) {
    for (Cells& unordered : log.unordered) unordered |= cells;
    if (log.records.size() >= log.compact_at) compact(space, owner, log);
  }

  [[gnu::cold, gnu::noinline]] void report(const Touch& touch, Pipe other, Access other_access,
                                           const Record& record);
  [[gnu::noinline]] void check(const Touch& touch, Cells cells);
  void check_against(const Touch& touch, Cells cells, Pipe other, Logs& logs);
  void remember(Logs& logs, const Touch& touch, Epoch epoch);
  void lose_load(const Touch& touch, const Record& earlier);
  void track_lost_loads(const Touch& touch);
  [[gnu::noinline]] void compact(Space space, Pipe owner, Log& log);

  FaultLog* faults_ = nullptr;
  const GlobalMemory* memory_ = nullptr;
  PerPipe<Epoch> current_{};
  PerPipe<Knowledge> known_{};
  EnumArray<Space, PerPipe<Logs>, 2> logs_;
  Rules rules_{true, false};

  // Without automatic synchronisation: the vector pipe's earlier calls, and its latest.
  Logs earlier_calls_;
  std::vector<std::pair<Touch, Epoch>> latest_call_;
  std::int64_t latest_call_number_ = 0;

  // Pairs of lines whose loads may have landed in either order, and the bytes that they still hold.
  std::vector<std::pair<Site, Site>> lost_loads_;
  IntervalMap<std::optional<std::size_t>> lost_bytes_;
};

}  // namespace tiletune::emu
