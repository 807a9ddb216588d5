// Cores that signal each other by hand: one writes a scalar through to global memory, and another
// reads it afresh until it changes.
//
// That looks like a race, and only the reader can show that it is none. So its first read gets the
// value from before the write, as it might on the chip. If it then reads again, it is waiting: it
// gets the new value, and learns all that the writer had done. If it goes on, it has raced.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "kernels/emulator/checks/races.h"
#include "kernels/emulator/memory/global_memory.h"
#include "kernels/emulator/profile.h"

namespace tiletune::emu {

class MemoryFlags {
 public:
  struct Write {
    RaceTracker::Owner writer;
    std::uint64_t old_bits;
    Cycles at = 0;
    RaceTracker::Known known{};
  };
  struct Read {
    const Allocation* home;
    Range element;
    RaceTracker::Owner reader;
    std::int64_t work_so_far;  // of the reader; waiting adds nothing to it
  };

  void reset() { flags_.clear(); }
  // Reports the reads that have raced.
  void end_phase(FaultLog& faults);

  void post(std::int64_t address, Write write);

  [[nodiscard]] bool repeats(const Read& read) const;
  // Returns the old value, if another core may not have written the new one yet.
  std::optional<std::uint64_t> read_first(const Read& read, const RaceTracker& races,
                                          FaultLog& faults);
  // Returns when the latest write that it takes in was made.
  Cycles read_again(const Read& read, RaceTracker& races);

  // Whether it is for this class to judge a conflict that the core's access has met.
  bool takes_over(const RaceTracker::Conflict& conflict, const RaceTracker::Owner& access,
                  const RaceTracker& races);

 private:
  struct Reader {
    Read read;
    std::int64_t writes_seen = 0;
    bool waits = false;
    std::optional<RaceTracker::Owner> rival{};
  };
  struct Flag {
    std::deque<Write> writes;  // the latest few
    std::int64_t all_writes = 0;
    std::map<std::int64_t, Reader> readers;  // by core

    [[nodiscard]] std::size_t first_unseen(const Reader& reader) const;
  };

  Flag* flag_at(std::int64_t address);
  static void judge(const Reader& reader, FaultLog& faults);

  std::map<std::int64_t, Flag> flags_;
};

}  // namespace tiletune::emu
