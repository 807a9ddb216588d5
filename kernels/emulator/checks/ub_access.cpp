#include "kernels/emulator/checks/ub_access.h"

#include "kernels/emulator/timing/ub_ports.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kScratchBytes = 8192;

void track_scratch(CoreState& core, Access access, const Span& span, const Label& label) {
  span.for_each_run([&](Range run) {
    if (!core.destroyed.touches(run)) return;
    if (access == Access::kWrite) {
      core.destroyed.assign(run, false);
      return;
    }
    core.destroyed.for_each_in(run, [&](Range part, bool destroyed) {
      if (!destroyed) return;
      core.faults->error(FaultCode::kScratch, label.site,
                         "{} reads {}, which an earlier call used as scratch; keep "
                         "live data out of the top 8 KiB",
                         label.name, UbBytes{part.begin, part.end});
    });
  });
}

void track_history(CoreState& core, Access access, const Span& span, const Label& label) {
  // Brcb takes values eight at a time, and the library knows which of them it needs.
  if (running_core.library_call.name != nullptr && std::string_view(label.name) == "Brcb") {
    access == Access::kRead ? core.ub.note_read(span) : core.ub.note_write(span);
    if (access == Access::kWrite) core.ub.note_filler(span.hull());
  } else if (running_core.library_call.name != nullptr &&
             std::string_view(label.name) == "Compare") {
    // Compare likewise takes whole repeats, and the library knows which of the bits it needs.
    access == Access::kRead ? core.ub.note_read(span) : core.ub.note_write(span);
  } else if (access == Access::kRead) {
    if (core.ub.note_read(span)) return;
    core.faults->warn(FaultCode::kUninit, label.site, "{} reads undefined bytes within {}",
                      label.name, UbBytes{span.begin, span.end});
  } else if (!core.ub.note_write(span)) {
    core.faults->warn(FaultCode::kDeadWrite, label.site, "{} overwrites {}, which nothing has read",
                      label.name, UbBytes{span.begin, span.end});
  }
}

bool tracks_contents(const CoreState& core) { return core.computes() || !core.destroyed.empty(); }

[[gnu::noinline]] void track_contents(CoreState& core, Access access, const Span& span,
                                      const Label& label) {
  if (span.end > core.device->ub_bytes - kScratchBytes) track_scratch(core, access, span, label);
  if (core.computes()) track_history(core, access, span, label);
}

[[gnu::cold, gnu::noinline]] void report_bounds(CoreState& core, Access access, UbView tensor,
                                                const Span& span, const Label& label) {
  const char* verb = access == Access::kRead ? "reads" : "writes";
  const UbBytes bytes{span.begin, span.end};
  if (span.end > core.device->ub_bytes || span.begin < 0) {
    core.faults->abort(FaultCode::kBounds, label.site, "{} {} {}, but UB ends at {}", label.name,
                       verb, bytes, core.device->ub_bytes);
  }
  if (span.end <= tensor.end) {
    constexpr const char* kText = "{} {} {}, but a kernel may use only {} B of UB";
    const std::int64_t reach_bytes = core.queues.reach_bytes();
    // One of the vendor's own samples computes there.
    if (core.is_users)
      return core.faults->warn(FaultCode::kUbFull, label.site, kText, label.name, verb, bytes,
                               reach_bytes);
    return core.faults->error(FaultCode::kUbFull, label.site, kText, label.name, verb, bytes,
                              reach_bytes);
  }
  // The library is trusted to keep to what it is given, so the rest of the buffer may be in use.
  const bool is_chosen = access == Access::kRead || running_core.library_call.name == nullptr;
  if (core.is_users && is_chosen && span.end <= core.queues.end_of_buffer(tensor)) {
    return core.faults->warn(
        FaultCode::kBounds, label.site,
        "{} {} {}, but its tensor ends at {}; it relies on the rest of the buffer", label.name,
        verb, bytes, tensor.end);
  }
  core.faults->error(FaultCode::kBounds, label.site, "{} {} {}, but its tensor ends at {}",
                     label.name, verb, bytes, tensor.end);
}

void check_bounds(CoreState& core, Access access, UbView tensor, const Span& span,
                  const Label& label) {
  if (span.end > tensor.end || span.end > core.queues.reach_bytes() || span.begin < 0)
    report_bounds(core, access, tensor, span, label);
}

// A function of the library orders its own instructions, so all of them count as one call.
std::int64_t call_number(CoreState& core) {
  if (running_core.library_call.name != nullptr) return -running_core.library_calls;
  return core.clock.counts().vector + core.clock.counts().transfers;
}

[[gnu::noinline]] void look_closer(CoreState& core, const Footprint& footprint, Site site) {
  for (const Access access : {Access::kRead, Access::kWrite}) {
    for (const auto& part : (access == Access::kRead ? footprint.reads : footprint.writes).parts)
      core.hazards.look_closer({Pipe::kVector, Space::kUb, access, part.span, site},
                               call_number(core));
  }
}

// How many instructions back the latest unfinished result lies that this one touches; 0 if none.
[[gnu::noinline]] int latest_touched(CoreState& core, const Footprint& footprint) {
  auto& writes = core.unfinished_writes;
  std::erase_if(writes, [&](const auto& write) { return !core.clock.is_unfinished(write.step); });
  for (auto write = writes.rbegin(); write != writes.rend(); ++write) {
    if (footprint.overlaps(write->span, write->cells))
      return static_cast<int>(core.clock.vector_steps() - write->step);
  }
  return 0;
}

}  // namespace

void check_tensor(CoreState& core, UbView tensor, std::int64_t alignment_bytes,
                  const Label& label) {
  core.queues.check_held(tensor, label.site);
  if ((tensor.address & (alignment_bytes - 1)) != 0) {
    core.faults->abort(FaultCode::kAlign, label.site,
                       "an operand of {} starts at {}, which is no multiple of {}", label.name,
                       UbBytes{tensor.address}, alignment_bytes);
  }
}

void touch_for_hazards(CoreState& core, const Touch& touch) {
  if (core.hazards.looks_closer()) core.hazards.look_closer(touch, call_number(core));
  core.hazards.touch(touch);
}

void touch_ub(CoreState& core, Pipe pipe, Access access, UbView tensor, const Span& span,
              const Label& label) {
  check_bounds(core, access, tensor, span, label);
  if (pipe != Pipe::kScalar) touch_for_hazards(core, {pipe, Space::kUb, access, span, label.site});
  if (tracks_contents(core)) track_contents(core, access, span, label);
}

void forbid_overlap(CoreState& core, const Label& label, const Span& written, const Span& read) {
  if (!written.overlaps(read)) return;
  core.faults->error(FaultCode::kOverlap, label.site, "{} may not write where it reads ({})",
                     label.name, UbBytes{read.begin, read.end});
}

Span without_surplus(CoreState& core, UbView tensor, const Span& span, const Label& label) {
  const std::int64_t end = core.queues.end_of_buffer(tensor);
  if (!core.is_users || span.end <= end || span.begin >= end || span.end > core.device->ub_bytes)
    return span;
  core.faults->warn(FaultCode::kBounds, label.site,
                    "{} reads {}, but its tensor ends at {}; the results beyond that mean nothing",
                    label.name, UbBytes{span.begin, span.end}, tensor.end);
  return Span::dense(span.begin, end - span.begin);
}

void destroy_scratch(CoreState& core, std::int64_t bytes) {
  if (core.features().calls_use_registers()) return;  // their scratch lies above the kernel's UB
  const std::int64_t begin = core.device->ub_bytes - kScratchBytes;
  core.destroyed.assign({begin, begin + bytes}, true);
  if (core.computes()) core.ub.poison({begin, begin + bytes});
}

[[gnu::flatten]] void issue_step(CoreState& core, const VectorStep& step, const Label& label) {
  const Footprint& footprint = step.footprint;
  if (core.hazards.looks_closer()) look_closer(core, footprint, label.site);
  core.hazards.touch(footprint, label.site);
  if (tracks_contents(core)) {
    for (const auto& part : footprint.reads.parts)
      track_contents(core, Access::kRead, part.span, label);
    for (const auto& part : footprint.writes.parts)
      track_contents(core, Access::kWrite, part.span, label);
  }
  occupy_vector_pipe(core, footprint, step.work, label);
}

void occupy_vector_pipe(CoreState& core, const Footprint& footprint, step::Vector work,
                        const Label& label) {
  if (core.clock.has_unfinished()) {
    work.follows = latest_touched(core, footprint);
  } else {
    core.unfinished_writes.clear();
  }
  for (const auto& part : footprint.writes.parts)
    core.unfinished_writes.push_back({part.span, part.cells, core.clock.vector_steps()});
  core.clock.take(work, label);
}

VectorIssue::VectorIssue(CoreState& core, const Label& label) : core_(core), label_(label) {
  core.step.footprint.clear();
}

void VectorIssue::touch(Access access, UbView tensor, const Span& span) {
  check_bounds(core_, access, tensor, span, label_);
  core_.step.footprint.add(access, span);
}

Range VectorIssue::touch(Access access, const Operand& operand, int lane_bytes,
                         const Lanes& lanes) {
  check_tensor(core_, operand.view, kBlockBytes, label_);
  if (lanes.prefix == 0 || !Strided(operand, lane_bytes).is_dense(lanes)) {
    return touch_scattered(access, operand, lane_bytes, lanes);
  }
  const Span span = Span::dense(operand.view.address, lanes.prefix * lane_bytes);
  touch(access, operand.view, span);
  return span.hull();
}

Range VectorIssue::touch_scattered(Access access, const Operand& operand, int lane_bytes,
                                   const Lanes& lanes) {
  Range hull{INT64_MAX, 0};
  Strided(operand, lane_bytes).for_each_span(lanes, [&](const Span& span) {
    touch(access, operand.view, span);
    hull = {std::min(hull.begin, span.begin), std::max(hull.end, span.end)};
  });
  return hull;
}

void VectorIssue::set(Work work) {
  const Device::Vector& unit = core_.device->vector;
  const VectorCost& cost = core_.device->cost(work.cost, work.lane_bytes);
  work.banks.base_cycles = static_cast<std::uint16_t>(cost.repeat_cycles);
  work.banks.write_delay_cycles = static_cast<std::uint8_t>(unit.write_delay_cycles);
  work.banks.reads_multiply =
      work.cost == CostClass::kDiv || work.cost == CostClass::kMulAdd ? 1 : 0;
  const auto body = [&](Cycles repeats_cycles) {
    return std::max(unit.least_cycles, repeats_cycles + work.extra_cycles);
  };
  const bool has_ports = core_.features().vector_registers > 0;
  const double port_cycles = core_.device->registers.port_cycles;
  const Cycles actual = body(has_ports ? ported_cycles(work.banks, port_cycles, Strides::kAsGiven)
                                       : core_.banks->cycles(work.banks));
  const Cycles ideal = body(has_ports ? ported_cycles(work.banks, port_cycles, Strides::kDense)
                                      : cost.repeat_cycles * work.banks.repeats);
  core_.step.work = {work.cost, work.lane_bytes <= 2, 0, actual, actual - ideal};
}

}  // namespace tiletune::emu
