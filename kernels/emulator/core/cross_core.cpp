// The calls with which a core waits for others.
#include <algorithm>

#include "kernels/emulator/checks/gm_access.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/core.h"
#include "kernels/emulator/core/instructions.h"

namespace tiletune::emu {
namespace {

constexpr int kCrossCoreIds = 16;  // the chip drops the higher bits of an id
constexpr int kMostUnawaitedSets = 15;

Range flags_at(std::uintptr_t address, std::int64_t bytes) {
  return {static_cast<std::int64_t>(address), static_cast<std::int64_t>(address) + bytes};
}

void check_room(CoreState& core, UbView in_core, std::int64_t bytes, const Label& label) {
  check_tensor(core, in_core, kBlockBytes, label);
  if (in_core.end - in_core.address < bytes) {
    core.faults->error(FaultCode::kBounds, label.site, "{} needs {} B of UB, 32 for each flag",
                       label.name, bytes);
  }
}

}  // namespace

Cycles Core::leave_for_other_cores(const Label& label) {
  issue_sync(label);
  ++state_.clock.counts().cross_core;
  state_.flags.drain_all(label);
  return state_.clock.now();
}

// A signal that may overtake this core's stores vouches for none of its work.
RaceTracker::Known Core::publish_after(Pipe pipe) {
  if (state_.races == nullptr) return {};
  return state_.hazards.has_seen_all_stores_end(pipe) ? state_.races->send(state_.index)
                                                      : state_.races->known_to(state_.index);
}

const Allocation& Core::locate_flags(Range flags, bool needs_zeros, const Label& label) {
  const Allocation& home = locate(state_, flags, Access::kWrite, sizeof(std::int32_t), label);
  if (const auto gap = needs_zeros ? first_garbage(state_, home, flags) : std::nullopt) {
    state_.faults->error(FaultCode::kUninit, label.site,
                         "{} counts in bytes {}..{} of {}, which nothing has cleared; {}",
                         label.name, gap->begin, gap->end, home.name, home.remedies.for_garbage);
  }
  return home;
}

void Core::meet(std::int64_t cores, const Label& label) {
  state_.clock.take(step::Meet{}, label,
                    others_->meet(cores, leave_for_other_cores(label), label.site));
}

void Core::sync_all(Site site) {
  if (!state_.features().any_sync_all) refuse(Refusal::kUnsupported, "SyncAll", site);
  if (!state_.features().hardware_sync_all) {
    state_.faults->abort(FaultCode::kUnsupported, site,
                         "{} has SyncAll only in the form that takes a workspace",
                         state_.features().name);
  }
  meet(state_.cores, {"SyncAll", site});
}

void Core::sync_through_memory(std::uintptr_t flags, UbView in_core, int cores, Site site) {
  if (!state_.features().any_sync_all) refuse(Refusal::kUnsupported, "SyncAll", site);
  const Label label{"SyncAll", site};
  check_range(state_, label, "number of cores", cores, state_.cores);
  const std::int64_t meeting = cores == 0 ? state_.cores : cores;
  const Range all_flags = flags_at(flags, kBlockBytes * meeting);
  locate_flags(all_flags, false, label);
  check_room(state_, in_core, all_flags.size(), label);
  meet(meeting, label);
  locate_flags(all_flags, true, label);  // only now, since each core may have cleared its own
}

void Core::set_signal(Signal signal, std::int32_t value, const Label& label) {
  const Range flag = flags_at(signal.flag, kBlockBytes);
  const Allocation& home = locate_flags(flag, true, label);
  check_room(state_, signal.in_core, kBlockBytes, label);
  if (state_.computes())
    home.contents->write(flag.begin - home.addresses.begin, std::as_bytes(std::span(&value, 1)));
}

void Core::signal_core(Signal signal, Site site) {
  const Label label{"IBSet", site};
  state_.clock.wait_for_other_cores(
      others_->signal(signal.flag, leave_for_other_cores(label), site), label);
  set_signal(signal, 1, label);
}

void Core::await_core(Signal signal, Site site) {
  const Label label{"IBWait", site};
  locate_flags(flags_at(signal.flag, kBlockBytes), false, label);
  state_.clock.wait_for_other_cores(others_->await(signal.flag, leave_for_other_cores(label), site),
                                    label);
  set_signal(signal, 0, label);
}

void Core::arrive(const Meeting& meeting, Site site) {
  const Label label{meeting.call, site};
  locate_flags(flags_at(meeting.place, meeting.bytes), meeting.needs_zeros, label);
  const Cycles now = leave_for_other_cores(label);
  others_->arrive(meeting.place, now, publish_after(Pipe::kScalar));
}

void Core::await_arrivals(const Meeting& meeting, Site site) {
  const Label label{meeting.call, site};
  locate_flags(flags_at(meeting.place, meeting.bytes), false, label);
  state_.clock.wait_for_other_cores(
      others_->await_arrivals(meeting.place, meeting.arrivals, leave_for_other_cores(label), label),
      label);
}

// Small numbers, at which no global memory lies.
std::uintptr_t Core::place_of(const CrossCoreFlag& flag) const {
  return flag.id + (flag.within_block ? kCrossCoreIds * (block_idx + 1) : 0);
}

// It is timed as if the scalar pipe waited for the other, but that orders nothing.
void Core::set_cross_core_flag(bool within_block, Pipe after, int id, Site site) {
  const Label label{"CrossCoreSetFlag", site};
  id %= kCrossCoreIds;
  if (std::ranges::count(cross_core_flags_, id, &CrossCoreFlag::id) == kMostUnawaitedSets) {
    state_.faults->abort(FaultCode::kEvent, site,
                         "cross-core flag {} is set more than {} times without a wait", id,
                         kMostUnawaitedSets);
  }
  issue_sync(label);
  ++state_.clock.counts().cross_core;
  state_.clock.take(step::Order{{after, Pipe::kScalar}}, label);
  cross_core_flags_.push_back({id, within_block, state_.hazards.publish(after), site});
  others_->arrive(place_of(cross_core_flags_.back()), state_.clock.now(), publish_after(after));
}

void Core::wait_cross_core_flag(int id, Site site) {
  const Label label{"CrossCoreWaitFlag", site};
  const auto own = std::ranges::find(cross_core_flags_, id % kCrossCoreIds, &CrossCoreFlag::id);
  if (own == cross_core_flags_.end()) {
    state_.faults->abort(FaultCode::kDeadlock, site,
                         "core {} waits for cross-core flag {} without having set it; only a cube "
                         "core could answer, and none is emulated",
                         state_.index, id);
  }
  const CrossCoreFlag flag = *own;
  cross_core_flags_.erase(own);
  issue_sync(label);
  const auto cores =
      static_cast<std::int32_t>(flag.within_block ? running_core.cores_per_block : state_.cores);
  state_.clock.wait_for_other_cores(
      others_->await_arrivals(place_of(flag), cores, state_.clock.now(), label), label);
  state_.hazards.learn(Pipe::kScalar, flag.knowledge);
}

void Core::declare(KernelType type) {
  type.cores_per_block = std::min(type.cores_per_block, state_.features().most_cores_per_block);
  others_->declare(type);
}

}  // namespace tiletune::emu
