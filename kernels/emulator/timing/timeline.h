// The clocks of one core's four in-order pipes.
//
// The scalar pipe runs the program and hands each instruction to its pipe. Every other pipe has
// two times: `free`, when its next instruction may start, and `done`, when all earlier ones have
// completed. The gap between them is the drain, which only a barrier or a flag exposes.
#pragma once

#include <algorithm>

#include "base/arithmetic.h"
#include "kernels/emulator/profile.h"

namespace tiletune::emu {

// The time at which a flag goes up, and what to blame for waiting until then.
struct RaiseTime {
  Cycles cycle = 0;
  Pipe from = Pipe::kScalar;
  float latency_share = 0;  // of a transfer pipe; the rest is bandwidth
};

struct VectorTime {
  Cycles body_cycles = 0;
  Cycles conflict_cycles = 0;  // included in the body
  Cycles drain_cycles = 0;
};

struct TransferTime {
  Cycles free = 0;
  Cycles complete = 0;
  Cycles latency_cycles = 0;
};

struct Label {
  const char* name;
  Site site;
};

class Timeline {
 public:
  Timeline() = default;
  Timeline(const Device& device, std::int64_t core, Observer* observer)
      : device_(&device), core_(core), observer_(observer) {}

  [[nodiscard]] Cycles now() const { return free_[Pipe::kScalar]; }
  [[nodiscard]] Cycles next_start(Pipe pipe) const { return std::max(now(), free_[pipe]); }
  [[nodiscard]] bool is_drained(Pipe pipe) const { return next_start(pipe) >= done_[pipe]; }

  void spend_scalar(Cycles cycles, const Label& label) {
    announce(Pipe::kScalar, now(), now() + cycles, label);
    free_[Pipe::kScalar] += cycles;
    profile_.busy_cycles[Pipe::kScalar] += cycles;
  }

  // Returns the time of completion.
  Cycles run_vector(VectorTime time, const Label& label) {
    hold_vector(now(), StallCause::kScalarWait);
    const Cycles start = free_[Pipe::kVector];
    profile_.stall_cycles[StallCause::kBankConflict] += time.conflict_cycles;
    const Cycles complete = start + time.body_cycles + time.drain_cycles;
    occupy(Pipe::kVector, start, start + time.body_cycles, complete, label);
    return complete;
  }

  void run_transfer(Pipe pipe, TransferTime time, const Label& label);

  void drain(Pipe pipe, Cycles more_cycles = 0) {
    if (pipe == Pipe::kVector) {
      hold_vector(done_[pipe] + more_cycles, StallCause::kBarrier);
    } else {
      free_[pipe] = std::max(free_[pipe], done_[pipe] + more_cycles);
    }
  }
  void drain_all(const Label& label);

  [[nodiscard]] RaiseTime raise(Event event) const;
  void wait(Pipe pipe, RaiseTime raised, const Label& label);
  void wait_for_other_cores(Cycles until, const Label& label);

  // Lets every pipe finish.
  CoreProfile finish();

  InstructionCounts& counts() { return profile_.counts; }
  PerFunctionCause<Cycles>& function_cycles() { return profile_.function_cycles; }
  // Forgets everything so far. The pipes must be drained.
  void restart();
  void stop_observing() { observer_ = nullptr; }

 private:
  void announce(Pipe pipe, Cycles start, Cycles end, const Label& label, bool waits = false) {
    if (observer_ != nullptr) [[unlikely]]
      tell_observer(pipe, {start, end}, label.name, label.site, waits);
  }
  [[gnu::cold, gnu::noinline]] void tell_observer(Pipe pipe, Range cycles, const char* name,
                                                  Site site, bool waits);

  void occupy(Pipe pipe, Cycles start, Cycles free, Cycles complete, const Label& label) {
    announce(pipe, start, complete, label);
    profile_.busy_cycles[pipe] += std::max<Cycles>(0, complete - std::max(start, done_[pipe]));
    free_[pipe] = free;
    done_[pipe] = std::max(done_[pipe], complete);
  }

  void hold_vector(Cycles until, StallCause cause) {
    const Cycles idle = std::max<Cycles>(0, until - free_[Pipe::kVector]);
    profile_.stall_cycles[cause] += idle;
    free_[Pipe::kVector] += idle;
  }
  void hold_vector(RaiseTime raised);
  [[nodiscard]] RaiseTime idle_time(Pipe pipe) const;
  [[nodiscard]] RaiseTime last_idle_time() const;

  const Device* device_ = nullptr;
  std::int64_t core_ = 0;
  Observer* observer_ = nullptr;
  PerPipe<Cycles> free_{};
  PerPipe<Cycles> done_{};
  PerPipe<float> latency_share_{};
  CoreProfile profile_;
};

}  // namespace tiletune::emu
