#include "kernels/emulator/core/flags.h"

#include <bit>

namespace tiletune::emu {

void Flags::reset(FaultLog& faults) {
  faults_ = &faults;
  for (auto& row : channels_) {
    for (Channel& channel : row) channel.up = channel.reserved = 0;
  }
}

void Flags::check_id(Event event, int id, Site site) {
  if (id < 0 || id >= kEventIds) {
    faults_->abort(FaultCode::kRange, site, "{} has the ids 0 to {}, not {}", to_string(event),
                   kEventIds - 1, id);
  }
}

void Flags::set(Event event, int id, Site site) {
  check_id(event, id, site);
  Channel& line = channel(event);
  if ((line.up >> id & 1) != 0) {
    faults_->abort(FaultCode::kEvent, site, "{} id {} is set again before a wait for the set at {}",
                   to_string(event), id, to_string(line.flags[id].site));
  }
  line.up |= 1U << id;
  clock_.take(step::Set{event, id}, {});
  line.flags[id] = {hazards_.publish(event.from), site};
}

void Flags::wait(Event event, int id, Site site) {
  check_id(event, id, site);
  Channel& line = channel(event);
  if ((line.up >> id & 1) == 0) {
    faults_->abort(FaultCode::kEvent, site, "{} id {} is awaited but not set; the core would hang",
                   to_string(event), id);
  }
  line.up &= ~(1U << id);
  clock_.take(step::Wait{event, id}, {"wait", site});
  hazards_.learn(event.to, line.flags[id].knowledge);
}

void Flags::order(Event event, const Label& label) {
  clock_.take(step::Order{event}, label);
  hazards_.learn(event.to, hazards_.publish(event.from));
}

void Flags::drain(Pipe pipe) {
  clock_.take(step::Drain{pipe}, {});
  if (pipe != Pipe::kVector || !hazards_.auto_syncs()) hazards_.learn(pipe, hazards_.publish(pipe));
}

void Flags::drain_all(const Label& label) {
  clock_.take(step::Drain{Pipe::kScalar}, label);
  for (const Pipe pipe : kPipes) hazards_.learn(Pipe::kScalar, hazards_.publish(pipe));
}

int Flags::lowest_free_id(Event event, Site site) {
  const int id = std::countr_one(channel(event).reserved);
  if (id >= kEventIds) {
    faults_->abort(FaultCode::kEvent, site, "all {} ids of {} are in use", kEventIds,
                   to_string(event));
  }
  return id;
}

void Flags::release_id(Event event, int id, Site site) {
  check_id(event, id, site);
  channel(event).reserved &= ~(1U << id);
}

void Flags::release_all_ids() {
  for (auto& row : channels_) {
    for (Channel& channel : row) channel.reserved = 0;
  }
}

void Flags::report_unawaited() {
  for (const Pipe from : kPipes) {
    for (const Pipe to : kPipes) {
      const Channel& line = channel({from, to});
      if (line.up == 0) continue;
      const int id = std::countr_zero(line.up);
      faults_->error(FaultCode::kEvent, line.flags[id].site,
                     "{} id {} is set but never awaited; the next kernel would find it raised",
                     to_string(Event{from, to}), id);
    }
  }
}

}  // namespace tiletune::emu
