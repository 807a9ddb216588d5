#include "kernels/emulator/timing/clock.h"

#include <cmath>
#include <utility>

namespace tiletune::emu {

void CoreClock::reset(const ClockSetup& setup) {
  device_ = setup.device;
  journal_ = setup.journal;
  static_arguments_ = setup.static_arguments;
  has_registers_ = device_->features().vector_registers > 0;
  timeline_ = Timeline(*device_, setup.index, setup.observer);
  memory_.reset(*device_, setup.surroundings);
  vector_steps_ = 0;
  is_cold_ = setup.surroundings.is_cold;
  is_reading_ = false;
  arithmetic_cycles_ = carried_cycles_ = 0;
  if (journal_ != nullptr) journal_->steps.clear();
}

void CoreClock::restart() {
  timeline_.restart();
  memory_.restart_clocks();
  flags_ = {};
  completions_ = {};
  arithmetic_cycles_ = 0;
}

void CoreClock::write_down(const Step& step) {
  std::vector<Step>& steps = journal_->steps;
  const auto* more = std::get_if<step::Arithmetic>(&step);
  auto* last = steps.empty() ? nullptr : std::get_if<step::Arithmetic>(&steps.back());
  if (more == nullptr || last == nullptr) return steps.push_back(step);
  last->operations += more->operations;
  last->divisions += more->divisions;
  last->blocks += more->blocks;
}

Cycles CoreClock::cycles_of(step::Scalar work) const {
  using enum step::Scalar;
  const Device::Scalar& scalar = device_->scalar;
  switch (work) {
    case kCall:
      return static_arguments_ ? scalar.static_call_cycles : scalar.call_cycles;
    case kCountedCall:
      return static_arguments_ ? scalar.static_call_cycles
                               : scalar.call_cycles + scalar.count_cycles;
    case kSync:
      return scalar.sync_cycles;
    case kOpenPipe:
      return scalar.pipe_cycles +
             (is_cold_ ? static_cast<Cycles>(device_->ns_to_cycles(scalar.cold_pipe_ns)) : 0);
    case kInitBuffer:
      return scalar.buffer_cycles;
    case kQueue:
      return scalar.queue_cycles;
    case kDeepQueue:
      return scalar.queue_cycles + scalar.deep_queue_cycles;
    case kRead:
      return is_reading_ ? scalar.read_cycles : scalar.first_read_cycles;
    case kWrite:
      return scalar.write_cycles;
    case kSqrt:
      return scalar.sqrt_cycles;
    case kFlush:
      break;
  }
  return device_->store.latency_cycles;
}

// A step's cost includes the usual arithmetic on its arguments, so only more than that adds to it.
void CoreClock::spend(Cycles cycles, const Label& label) {
  if (arithmetic_cycles_ != 0) [[unlikely]] {
    // The fraction is carried over, or a tight loop's time would move in whole cycles a turn.
    const double owed = std::exchange(arithmetic_cycles_, 0) + carried_cycles_;
    carried_cycles_ = owed - std::floor(owed);
    cycles = std::max(cycles, static_cast<Cycles>(owed));
  }
  timeline_.spend_scalar(cycles, label);
}

void CoreClock::finish_arithmetic() {
  if (arithmetic_cycles_ != 0) spend(0, {"arithmetic", {}});
}

void CoreClock::take(step::Scalar work, const Label& label) {
  note(work);
  // A read is dear because it is waited for, and nothing hides in that wait.
  if (work == step::Scalar::kRead) finish_arithmetic();
  spend(cycles_of(work), label);
  if (work == step::Scalar::kFlush) memory_.flush_scalar_cache();
  is_reading_ = work == step::Scalar::kRead;
}

void CoreClock::take(const step::Arithmetic& work, const Label& /*label*/) {
  note(work);
  const Device::Scalar& scalar = device_->scalar;
  arithmetic_cycles_ += static_cast<double>(work.operations) * scalar.operation_cycles +
                        static_cast<double>(work.divisions) * scalar.division_cycles +
                        static_cast<double>(work.blocks) * scalar.block_cycles;
  is_reading_ = false;
}

bool CoreClock::is_unfinished(std::int64_t vector_step) const {
  constexpr std::int64_t kFew = 6;
  const std::int64_t since = vector_steps_ - vector_step;
  return (journal_ != nullptr && since <= kFew) ||
         (since < kRemembered &&
          completions_[vector_step % kRemembered] > timeline_.next_start(Pipe::kVector));
}

// Functions do not overlap, so a call on tensors, which is one too, holds the pipe while it drains.
VectorTime CoreClock::time_as_function(const step::Vector& work) {
  const Device::Registers& unit = device_->registers;
  Cycles cycles = unit.start_cycles + work.body_cycles;
  if (work.is_function) {
    PerFunctionCause<Cycles>& spent = timeline_.function_cycles();
    for (const FunctionCause cause : kFunctionCauses)
      spent[cause] += std::llround(work.shares[cause] * static_cast<double>(work.body_cycles));
    spent[FunctionCause::kStart] += unit.start_cycles;
  } else {
    cycles += device_->cost(work.cost, work.is_narrow ? 2 : 4).drain_cycles;
  }
  return {cycles, work.conflict_cycles, unit.end_cycles};
}

// The vendor's compiler puts a barrier before an instruction that touches an unfinished result.
void CoreClock::take(const step::Vector& work, const Label& label) {
  note(work);
  if (work.follows != 0 && completions_[(vector_steps_ - work.follows) % kRemembered] >
                               timeline_.next_start(Pipe::kVector))
    timeline_.drain(Pipe::kVector);
  const Cycles drain_cycles = device_->cost(work.cost, work.is_narrow ? 2 : 4).drain_cycles;
  completions_[vector_steps_++ % kRemembered] = timeline_.run_vector(
      has_registers_ ? time_as_function(work)
                     : VectorTime{work.body_cycles, work.conflict_cycles, drain_cycles},
      label);
}

void CoreClock::take(const step::Load& work, const Label& label) {
  note(work);
  timeline_.run_transfer(Pipe::kLoad, memory_.load(work, timeline_.next_start(Pipe::kLoad)), label);
}

void CoreClock::take(const step::Store& work, const Label& label) {
  note(work);
  timeline_.run_transfer(Pipe::kStore, memory_.store(work, timeline_.next_start(Pipe::kStore)),
                         label);
}

void CoreClock::take(const step::Fetch& work, const Label& label) {
  note(work);
  if (const Cycles cycles = memory_.fetch(work); cycles != 0) timeline_.spend_scalar(cycles, label);
}

void CoreClock::take(step::Set work, const Label& /*label*/) {
  note(work);
  flags_[work.event.from][work.event.to][work.id] = timeline_.raise(work.event);
}

void CoreClock::take(step::Wait work, const Label& label) {
  note(work);
  timeline_.wait(work.event.to, flags_[work.event.from][work.event.to][work.id], label);
}

void CoreClock::take(step::Order work, const Label& label) {
  note(work);
  timeline_.wait(work.event.to, timeline_.raise(work.event), label);
}

void CoreClock::take(step::Drain work, const Label& label) {
  note(work);
  if (work.pipe == Pipe::kScalar) return timeline_.drain_all(label);
  // Functions run one after another, so there the vendor's barrier compiles to nothing.
  if (work.pipe == Pipe::kVector && has_registers_) return;
  timeline_.drain(work.pipe, work.pipe == Pipe::kVector ? device_->sync.barrier_cycles : 0);
}

void CoreClock::take(step::Meet work, const Label& label, Cycles arrival) {
  note(work);
  const auto crossing = static_cast<Cycles>(device_->sync.all_cores_us * device_->clock_mhz);
  timeline_.wait_for_other_cores(std::max(arrival, now()) + crossing, label);
}

CoreTime CoreClock::finish() {
  finish_arithmetic();
  CoreProfile profile = timeline_.finish();
  profile.last_at_least(memory_.least_cycles(), StallCause::kBandwidth);
  return {profile, memory_.traffic(), memory_.load_signature(), memory_.line_cycles()};
}

}  // namespace tiletune::emu
