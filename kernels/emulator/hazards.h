// Finds accesses by different pipes that no event orders, whether or not the timing happened to
// hide them.
//
// Each pipe's work is cut into numbered epochs at the flags it sets. A pipe knows, for every pipe,
// the last epoch that is certain to be over; flags carry that knowledge along (a vector clock).
// An access is a hazard if it conflicts with one from an epoch that its pipe does not know.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/emulator/fault.h"
#include "kernels/emulator/global_memory.h"
#include "kernels/emulator/profile.h"
#include "kernels/emulator/span.h"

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

class HazardTracker {
 public:
  void reset(FaultLog& faults, const GlobalMemory& memory);

  // Ends the pipe's epoch and returns what a waiter will know.
  Knowledge publish(Pipe pipe);
  void learn(Pipe pipe, const Knowledge& knowledge);

  // Reports a conflict with unordered work, then remembers the access. Not for the scalar pipe,
  // whose accesses finish before it issues anything else.
  void touch(const Touch& touch) {
    const Cells cells = touch.space == Space::kUb ? cells_of(touch.span) : ~Cells{0};
    Cells suspects = 0;
    for (const Pipe other : kWorkerPipes) {
      if (other == Pipe::kVector && touch.pipe == Pipe::kVector) continue;
      suspects |= logs_[touch.space][other].suspects(touch.pipe, touch.access);
    }
    if ((suspects & cells) != 0) check(touch, cells);

    Logs& logs = logs_[touch.space][touch.pipe];
    Log& log = touch.access == Access::kWrite ? logs.writes : logs.reads;
    log.records.push_back({touch.span, cells, current_[touch.pipe], touch.site});
    for (Cells& unordered : log.unordered) unordered |= cells;
    if (log.records.size() >= log.compact_at) compact(touch.space, touch.pipe, log);
  }

  // Whether a scalar access must first wait for `pipe`; the vendor's compiler adds that wait.
  [[nodiscard]] bool scalar_must_wait(Pipe pipe, Access access, const Span& ub_span);

 private:
  static constexpr std::array kWorkerPipes{Pipe::kVector, Pipe::kLoad, Pipe::kStore};

  // One bit for each 4 KiB of UB. Most accesses are cleared by these alone.
  using Cells = std::uint64_t;
  static Cells cells_of(const Span& span) {
    return ~Cells{0} << (span.begin >> 12 & 63) & ~Cells{0} >> (63 - ((span.end - 1) >> 12 & 63));
  }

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
    PerPipe<Cells> unordered{};  // covers every record that a pipe does not know; find() trims it

    const Record* find(const Span& span, Cells cells, Pipe asker, Epoch known);
    void compact(Epoch known_to_all);
  };

  struct Logs {
    Log reads;
    Log writes;

    [[nodiscard]] Cells suspects(Pipe asker, Access access) const {
      return writes.unordered[asker] | (access == Access::kWrite ? reads.unordered[asker] : 0);
    }
  };

  [[gnu::cold, gnu::noinline]] void report(const Touch& touch, Pipe other, Access other_access,
                                           const Record& record);
  [[gnu::noinline]] void check(Touch touch, Cells cells);
  [[gnu::noinline]] void compact(Space space, Pipe owner, Log& log);

  FaultLog* faults_ = nullptr;
  const GlobalMemory* memory_ = nullptr;
  PerPipe<Epoch> current_{};
  PerPipe<Knowledge> known_{};
  EnumArray<Space, PerPipe<Logs>, 2> logs_;
};

}  // namespace tiletune::emu
