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
  void reset(FaultLog& faults);

  // Ends the pipe's epoch and returns what a waiter will know.
  Knowledge publish(Pipe pipe);
  void learn(Pipe pipe, const Knowledge& knowledge);

  // Reports a conflict with unordered work, then remembers the access. Not for the scalar pipe,
  // whose accesses finish before it issues anything else.
  void touch(const Touch& touch);

  // Whether a scalar access must first wait for `pipe`; the vendor's compiler adds that wait.
  [[nodiscard]] bool scalar_must_wait(Pipe pipe, Access access, const Span& ub_span) const;

 private:
  struct Record {
    Span span;
    Epoch epoch;
    Site site;
  };

  // The reads or the writes of one pipe in one space, oldest first.
  struct Log {
    static constexpr std::size_t kLeastCapacity = 256;
    std::vector<Record> records;
    std::size_t compact_at = kLeastCapacity;

    [[nodiscard]] const Record* find(const Span& span, Epoch known) const {
      for (std::size_t i = records.size(); i-- > 0 && records[i].epoch > known;) {
        if (records[i].span.overlaps(span)) return &records[i];
      }
      return nullptr;
    }
    void compact(Epoch known_to_all);
  };

  struct Logs {
    Log reads;
    Log writes;
  };

  [[gnu::cold]] void report(const Touch& touch, Pipe other, Access other_access,
                            const Record& record);
  void remember(const Touch& touch);

  FaultLog* faults_ = nullptr;
  PerPipe<Epoch> current_{};
  PerPipe<Knowledge> known_{};
  EnumArray<Space, PerPipe<Logs>, 2> logs_;
};

}  // namespace tiletune::emu
