// Turns one core's steps into time. Nothing else advances a core's pipes.
#pragma once

#include "kernels/emulator/timing/launch_time.h"
#include "kernels/emulator/timing/steps.h"

namespace tiletune::emu {

inline constexpr int kEventIds = 8;
// To the clock, unlocking a mutex sets flags, whose ids follow those of the events.
inline constexpr int kMutexIds = 32;

struct ClockSetup {
  const Device* device = nullptr;
  std::int64_t index = 0;  // of the core
  Surroundings surroundings;
  bool static_arguments = false;  // the calls' arguments are known at compile time
  Observer* observer = nullptr;
  Journal* journal = nullptr;
};

class CoreClock {
 public:
  void reset(const ClockSetup& setup);
  // Forgets the time so far. The pipes must be drained.
  void restart();

  void take(step::Scalar work, const Label& label);
  void take(const step::Arithmetic& work, const Label& label);
  void take(const step::Vector& work, const Label& label);
  void take(const step::Load& work, const Label& label);
  void take(const step::Store& work, const Label& label);
  void take(const step::Fetch& work, const Label& label);
  void take(step::Set work, const Label& label);
  void take(step::Wait work, const Label& label);
  void take(step::Order work, const Label& label);
  void take(step::Drain work, const Label& label);
  // The last of the others arrived at `arrival`.
  void take(step::Meet work, const Label& label, Cycles arrival = 0);
  void wait_for_other_cores(Cycles until, const Label& label) {
    timeline_.wait_for_other_cores(until, label);
  }

  [[nodiscard]] Cycles now() const { return timeline_.now(); }
  [[nodiscard]] std::int64_t vector_steps() const { return vector_steps_; }
  // Whether the next vector instruction would have to wait for that one's result. A journal must
  // hold for slower chips too, so there it would for any of the last few.
  [[nodiscard]] bool is_unfinished(std::int64_t vector_step) const;
  [[nodiscard]] bool has_unfinished() const {
    return journal_ != nullptr || !timeline_.is_drained(Pipe::kVector);
  }

  InstructionCounts& counts() { return timeline_.counts(); }
  void stop_observing() { timeline_.stop_observing(); }
  // Lets every pipe finish.
  CoreTime finish();

 private:
  static constexpr std::int64_t kRemembered = 64;  // vector instructions

  template <class Kind>
  void note(const Kind& step) {
    if (journal_ != nullptr) [[unlikely]]
      write_down(step);
  }
  [[gnu::cold, gnu::noinline]] void write_down(const Step& step);
  [[nodiscard]] Cycles cycles_of(step::Scalar work) const;
  [[gnu::noinline]] VectorTime time_as_function(const step::Vector& work);
  void spend(Cycles cycles, const Label& label);
  void finish_arithmetic();

  const Device* device_ = nullptr;
  Journal* journal_ = nullptr;
  bool static_arguments_ = false;
  bool has_registers_ = false;
  Timeline timeline_;
  MemoryModel memory_;
  PerPipe<PerPipe<std::array<RaiseTime, kEventIds + kMutexIds>>> flags_{};
  std::array<Cycles, kRemembered> completions_{};
  std::int64_t vector_steps_ = 0;
  bool is_cold_ = false;
  bool is_reading_ = false;       // the last step was a scalar read
  double arithmetic_cycles_ = 0;  // that the next scalar step may hide
  double carried_cycles_ = 0;
};

}  // namespace tiletune::emu
