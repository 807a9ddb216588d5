#include "kernels/emulator/timing/timeline.h"

namespace tiletune::emu {

void Timeline::tell_observer(Pipe pipe, Range cycles, const char* name, Site site, bool waits) {
  observer_->on_slice({core_, pipe, name, cycles.begin, cycles.end, site, waits});
}

void Timeline::run_transfer(Pipe pipe, TransferTime time, const Label& label) {
  const Cycles start = next_start(pipe);
  // Transfers overlap, so only the latency that reaches past the earlier ones is exposed.
  const Cycles exposed_from = std::max(start, done_[pipe]);
  const Cycles latency = std::max<Cycles>(0, start + time.latency_cycles - exposed_from);
  const Cycles exposed = std::max({time.complete - exposed_from, latency, Cycles{1}});
  latency_share_[pipe] = static_cast<float>(latency) / static_cast<float>(exposed);
  occupy(pipe, start, time.free, time.complete, label);
}

RaiseTime Timeline::idle_time(Pipe pipe) const {
  return {std::max(next_start(pipe), done_[pipe]), pipe, latency_share_[pipe]};
}

RaiseTime Timeline::last_idle_time() const {
  RaiseTime last = idle_time(Pipe::kScalar);
  for (const Pipe pipe : kPipes) {
    if (idle_time(pipe).cycle > last.cycle) last = idle_time(pipe);
  }
  return last;
}

RaiseTime Timeline::raise(Event event) const {
  RaiseTime raised = idle_time(event.from);
  const Device::Sync& sync = device_->sync;
  raised.cycle += event.to == Pipe::kScalar ? sync.flag_to_scalar_cycles : sync.flag_cycles;
  return raised;
}

void Timeline::hold_vector(RaiseTime raised) {
  if (raised.from == Pipe::kScalar || raised.from == Pipe::kVector) {
    hold_vector(raised.cycle, StallCause::kScalarWait);
    return;
  }
  hold_vector(std::min(now(), raised.cycle), StallCause::kScalarWait);
  const auto idle = static_cast<float>(raised.cycle - free_[Pipe::kVector]);
  const Cycles latency_end =
      free_[Pipe::kVector] + static_cast<Cycles>(idle * raised.latency_share);
  hold_vector(std::min(latency_end, raised.cycle), StallCause::kTransferLatency);
  hold_vector(raised.cycle, StallCause::kBandwidth);
}

void Timeline::wait(Pipe pipe, RaiseTime raised, const Label& label) {
  // A waiting scalar pipe issues nothing, so it holds up the vector pipe as well.
  if (pipe == Pipe::kScalar || pipe == Pipe::kVector) hold_vector(raised);
  if (pipe == Pipe::kScalar && raised.cycle > now())
    announce(pipe, now(), raised.cycle, label, true);
  free_[pipe] = std::max(free_[pipe], raised.cycle);
}

void Timeline::drain_all(const Label& label) {
  RaiseTime last = last_idle_time();
  drain(Pipe::kVector);
  last.cycle += device_->sync.flag_to_scalar_cycles;
  wait(Pipe::kScalar, last, label);
}

void Timeline::wait_for_other_cores(Cycles until, const Label& label) {
  announce(Pipe::kScalar, now(), until, label, true);
  hold_vector(until, StallCause::kOtherCores);
  free_[Pipe::kScalar] = until;
}

CoreProfile Timeline::finish() {
  const RaiseTime last = last_idle_time();
  drain(Pipe::kVector);
  hold_vector(last);
  profile_.cycles = last.cycle;
  return profile_;
}

void Timeline::restart() {
  if (observer_ != nullptr) observer_->on_restart();
  *this = Timeline(*device_, core_, observer_);
}

}  // namespace tiletune::emu
