#include "kernels/emulator/core/core.h"

#include <exception>

#include <fmt/format.h>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/core/scalar_unit.h"
#include "kernels/emulator/registers/registers.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

bool& switch_of(CoreState::ExtendedModes& modes, ControlBit bit) {
  return bit == ControlBit::kFp8KeepsNan        ? modes.fp8_keeps_nan
         : bit == ControlBit::kIntegersSaturate ? modes.integers_saturate
         : bit == ControlBit::kCastsWrap        ? modes.casts_wrap
                                                : modes.overrides_traits;
}

}  // namespace

void Core::start(const CoreSetup& setup, OtherCores& others) {
  static_cast<CoreSetup&>(state_) = setup;
  state_.clock.reset(setup);
  state_.hazards.reset(
      *setup.faults, *setup.memory,
      {setup.auto_sync, setup.is_users, setup.device->features().calls_use_registers()});
  state_.flags.reset(*setup.faults);
  state_.mutexes.reset(*setup.faults, setup.device->features().mutexes);
  state_.queues.reset(*setup.device, *setup.faults, setup.is_users);
  state_.mask = MaskState(*setup.faults, setup.device->features());

  if (state_.computes()) state_.ub.reset(setup.device->ub_bytes, setup.garbage, setup.ub_memory);
  state_.unfinished_writes.clear();
  state_.destroyed.clear();
  state_.scalar_cache.clear();
  state_.compare_register.fill(setup.garbage);
  state_.dequant_scale = 1;
  state_.quantiser.reset();
  state_.result_registers = {};
  state_.last_sum = 0;
  state_.squeezed_bytes = 0;
  state_.pad_bits.reset();
  state_.atomic = Atomic::kNone;
  state_.saturation = setup.device->saturate;
  state_.modes = {};

  others_ = &others;
  stopped_.reset();
  profiled_ = false;
  probe_reads_ = 0;
  cross_core_flags_.clear();
  cached_writes_.clear();
  has_just_flushed_ = false;
  shape_numbers_.clear();
  shapes_.clear();
}

void Core::check_exit() {
  state_.flags.report_unawaited();
  state_.mutexes.report_locked();
  if (!state_.modes.loops[Pipe::kLoad].is_off() || !state_.modes.loops[Pipe::kStore].is_off()) {
    state_.faults->warn(FaultCode::kMaskState, state_.modes.loops_site,
                        "the kernel ends in loop mode, which the next one would inherit; call "
                        "ResetLoopModePara");
  }
  for (const CrossCoreFlag& flag : cross_core_flags_) {
    state_.faults->error(FaultCode::kEvent, flag.site,
                         "cross-core flag {} is set but never awaited", flag.id);
  }
  if (state_.mask.counter_mode() || state_.atomic != Atomic::kNone) {
    state_.faults->warn(FaultCode::kMaskState,
                        state_.mask.counter_mode() ? counter_mode_site_ : atomic_site_,
                        "the kernel ends in {} mode, which the next one would inherit",
                        state_.mask.counter_mode() ? "counter" : "atomic");
  }
}

CoreTime Core::finish() { return stopped_ ? *stopped_ : state_.clock.finish(); }

RegisterUnit& Core::registers(Site site) {
  if (state_.features().vector_registers == 0)
    refuse(Refusal::kUnsupported,
           "vector registers; keep this code under `#if __NPU_ARCH__ == 3510`", site);
  return state_.registers->on(state_);
}

void Core::execute(const Elementwise& instruction) { run(state_, instruction); }
void Core::execute(const Comparison& instruction) { run(state_, instruction); }
void Core::execute(const Selection& instruction) { run(state_, instruction); }
void Core::execute(const Reduction& instruction) { run(state_, instruction); }
void Core::execute(const BlockBroadcast& instruction) { run(state_, instruction); }
void Core::execute(const Gathering& instruction) { run(state_, instruction); }
std::int64_t Core::execute(const Packing& instruction) { return run(state_, instruction); }
void Core::execute(const Transposition& instruction) { run(state_, instruction); }
void Core::execute(const ListTransposition& instruction) { run(state_, instruction); }
void Core::execute(const ImageTransposition& instruction) { run(state_, instruction); }
void Core::execute(const Conversion& instruction) { run(state_, instruction); }
void Core::execute(const BlockGathering& instruction) { run(state_, instruction); }
void Core::execute(const Scattering& instruction) { run(state_, instruction); }
void Core::execute(const Interpolation& instruction) { run(state_, instruction); }
void Core::execute(const BlockMirroring& instruction) { run(state_, instruction); }
void Core::execute(const Sorting& instruction) { run(state_, instruction); }
void Core::execute(const Merging& instruction) { run(state_, instruction); }
void Core::execute(const FieldMove& instruction) { run(state_, instruction); }
void Core::execute(const Load& instruction) { run(state_, instruction); }
void Core::execute(const Store& instruction) { run(state_, instruction); }
void Core::execute(const LocalMove& instruction) { run(state_, instruction); }
void Core::execute(const Pairing& instruction) { run(state_, instruction); }
void Core::execute(const NestedLoad& instruction) { run(state_, instruction); }
std::uint64_t Core::execute(const ScalarAtomic& instruction) { return run(state_, instruction); }

void Core::set_counter_mode(bool on, Site site) {
  if (on && !state_.features().counter_masks)
    refuse(Refusal::kUnsupported, "counter mode that its calls heed; give them a count", site);
  counter_mode_site_ = site;
  state_.clock.take(step::Scalar::kSync, {"SetMaskMode", site});
  state_.mask.set_counter_mode(on);
}

void Core::set_mask(MaskArgument mask, int lane_bytes, Site site) {
  state_.clock.take(step::Scalar::kSync, {"SetVectorMask", site});
  state_.mask.write(mask, std::min(kRepeatBytes / lane_bytes, 128), site);
}

void Core::move_compare_register(UbView tensor, Access access, Site site) {
  run_compare_register_move(state_, tensor, access, site);
}

void Core::set_dequant_scale(float scale) { state_.dequant_scale = scale; }

void Core::set_quantiser(Quantiser quantiser, Site site) {
  state_.clock.take(step::Scalar::kSync, {"SetDeqScale", site});
  state_.quantiser = quantiser;
}

std::uint64_t Core::read_result(ResultRegister which, Site site) {
  const Label label{"result register", site};
  if (which == ResultRegister::kKept && state_.features().calls_use_registers())
    refuse(Refusal::kUnsupported, "GetGatherMaskRemainCount; GatherMask gives the count", site);
  state_.flags.order({Pipe::kVector, Pipe::kScalar}, label);
  state_.clock.take(step::Scalar::kSync, label);
  return state_.result(which);
}

void Core::set_pad_value(std::uint64_t bits, Site site) {
  if (!state_.features().padded_copies) refuse(Refusal::kUnsupported, "SetPadValue", site);
  state_.clock.take(step::Scalar::kSync, {"SetPadValue", site});
  state_.pad_bits = bits;
}

float Core::last_sum(Site site) {
  if (!state_.features().sum_register && !state_.features().calls_use_registers())
    refuse(Refusal::kUnsupported, "GetAccVal", site);
  state_.clock.take(step::Scalar::kSync, {"GetAccVal", site});
  return state_.last_sum;
}

void Core::set_atomic(Atomic atomic, DType type, Site site) {
  using enum DType;
  constexpr TypeSet kBasicTypes{kF16, kF32, kI16};
  constexpr TypeSet kAllTypes{kF16, kF32, kI16, kI8, kI32, kBf16};
  const bool supported =
      state_.features().all_atomics
          ? kAllTypes.has(type)
          : atomic == Atomic::kAdd &&
                (kBasicTypes.has(type) || (type == kI32 && state_.features().atomic_i32));
  if (atomic != Atomic::kNone && !supported) {
    state_.faults->abort(FaultCode::kUnsupported, site, "{} has no such atomic store for {}",
                         state_.features().name, name(type));
  }
  state_.clock.take(step::Scalar::kSync, {"SetAtomic", site});
  atomic_site_ = site;
  state_.atomic = atomic;
  state_.atomic_type = type;
}

// The register has no other switch than the type, so a type alone turns on addition.
void Core::set_atomic_type(DType type, Site site) {
  set_atomic(state_.atomic == Atomic::kNone ? Atomic::kAdd : state_.atomic, type, site);
}

void Core::set_control_bit(ControlBit bit, bool on, Site site) {
  state_.clock.take(step::Scalar::kSync, {"SetCtrlSpr", site});
  if (bit == ControlBit::kFloatsOverflow) {
    state_.saturation = !on;
  } else {
    switch_of(state_.modes, bit) = on;
  }
}

bool Core::control_bit(ControlBit bit) {
  return bit == ControlBit::kFloatsOverflow ? !state_.saturation : switch_of(state_.modes, bit);
}

void Core::set_copy_loops(Pipe pipe, const CopyLoops& loops, Site site) {
  run_loop_setting(state_, pipe, loops, site);
}

void Core::reset_extended_modes() { state_.modes = {}; }

void* Core::local_element(UbView at, int bytes, ScalarUse use, Site site) {
  access_local(state_, at, bytes, use, site);
  const bool probes = state_.probe != nullptr && at.address == state_.probe->address;
  spare_cell_ = probes ? std::bit_cast<std::uint32_t>(answer_probe(site)) : 0;
  if (state_.computes()) return state_.ub.at(at.address);
  return &spare_cell_;
}

float Core::answer_probe(Site site) {
  const Probe& probe = *state_.probe;
  if (probe_reads_ == probe.most_reads) {
    state_.faults->abort(FaultCode::kDeadlock, site,
                         "the run was cut off after {} turns of a loop that depends on the data; "
                         "for this data it is very long or never ends",
                         probe_reads_);
  }
  std::int64_t period = 0;
  for (const Probe::Answer& answer : probe.answers) period += answer.times;
  std::int64_t turn = probe_reads_++ % period;
  const Probe::Answer* answer = probe.answers.data();
  for (; turn >= answer->times; ++answer) turn -= answer->times;
  return answer->value;
}

void Core::touch_local_through_pointer(std::int64_t address, std::int64_t bytes, Access access,
                                       Site site) {
  access_local_through_pointer(state_, {address, address + bytes}, access, site);
}

void Core::count_scalar_sqrt() { state_.clock.take(step::Scalar::kSqrt, {"sqrt", {}}); }

void Core::count_arithmetic(int operations, int divisions) {
  if (running_core.vector_function != nullptr) return;  // that is not the scalar pipe's work
  state_.clock.take(step::Arithmetic{operations, divisions, 1}, {});
}

void Core::issue_sync(const Label& label) {
  state_.clock.take(step::Scalar::kSync, label);
  ++state_.clock.counts().other_syncs;
}

[[gnu::flatten]] void Core::barrier(Pipe pipe, Site site) {
  const Label label{"PipeBarrier", site};
  if (pipe == Pipe::kVector) {
    state_.clock.take(step::Scalar::kSync, label);
    ++state_.clock.counts().vector_barriers;
  } else {
    issue_sync(label);
  }
  if (pipe == Pipe::kScalar) {
    state_.flags.drain_all(label);
  } else {
    state_.flags.drain(pipe);
  }
}

[[gnu::flatten]] void Core::set_flag(Event event, int id, Site site) {
  issue_sync({"SetFlag", site});
  state_.flags.set(event, id, site);
}

[[gnu::flatten]] void Core::wait_flag(Event event, int id, Site site) {
  issue_sync({"WaitFlag", site});
  state_.flags.wait(event, id, site);
}

int Core::free_event_id(Event event, bool reserve, Site site) {
  const int id = state_.flags.lowest_free_id(event, site);
  if (reserve) state_.flags.reserve_id(event, id);
  return id;
}

void Core::release_event_id(Event event, int id, Site site) {
  state_.flags.release_id(event, id, site);
}

void Core::lock_mutex(Pipe pipe, int id, Site site) {
  issue_sync({"Mutex::Lock", site});
  state_.mutexes.lock(pipe, id, site);
}

void Core::unlock_mutex(Pipe pipe, int id, Site site) {
  issue_sync({"Mutex::Unlock", site});
  state_.mutexes.unlock(pipe, id, site);
}

int Core::allocate_mutex(Site site) { return state_.mutexes.allocate(site); }
void Core::release_mutex(int id, Site site) { state_.mutexes.release(id, site); }

void Core::open_pipe(Site site) {
  reset_extended_modes();
  state_.clock.take(step::Scalar::kOpenPipe, {"TPipe", site});
  state_.queues.open_pipe(site);
}

void Core::reset_pipe(Site site) {
  state_.queues.free_all(site);
  state_.mask.reset();
  state_.atomic = Atomic::kNone;
}

void Core::close_pipe(bool drains, Site site) noexcept {
  if (std::uncaught_exceptions() != 0) return;  // the kernel has been aborted
  try {
    state_.queues.close_pipe(site);
    if (drains) state_.flags.drain_all({"~TPipe", site});
  } catch (const KernelAborted&) {
    return;  // the fault is in the log, and a destructor cannot throw
  }
}

void Core::issue_queue_operation(QueueId queue, const Label& label) {
  const bool is_deep = state_.queues.depth(queue, label.site) > 1;
  state_.clock.take(is_deep ? step::Scalar::kDeepQueue : step::Scalar::kQueue, label);
  ++state_.clock.counts().other_syncs;
}

QueueId Core::init_queue(QueueShape shape, Site site) {
  state_.clock.take(step::Scalar::kInitBuffer, {"InitBuffer", site});
  return state_.queues.init(shape, site);
}

UbView Core::reserve(std::int64_t bytes, Site site) {
  state_.clock.take(step::Scalar::kInitBuffer, {"InitBufPool", site});
  return state_.queues.reserve(bytes, site);
}

QueueId Core::init_unplaced_queue(QueueShape shape, Site site) {
  state_.clock.take(step::Scalar::kInitBuffer, {"InitBuffer", site});
  return state_.queues.init_unplaced(shape, site);
}

void Core::place_buffer(QueueId queue, int index, UbView bytes, Site site) {
  state_.queues.place_buffer(queue, index, bytes, site);
}

void Core::settle_queue(QueueId queue, Site site) noexcept {
  if (std::uncaught_exceptions() != 0 || !state_.queues.is_live(queue)) return;
  try {
    state_.queues.release_events(queue, site);
  } catch (const KernelAborted&) {
    return;  // as in close_pipe
  }
}

UbView Core::plain_buffer(QueueId queue, Site site) {
  return state_.queues.plain_buffer(queue, site);
}

UbView Core::allocate(QueueId queue, Site site) {
  issue_queue_operation(queue, {"AllocTensor", site});
  return state_.queues.allocate(queue, site);
}

void Core::enqueue(QueueId queue, UbView tensor, Event handover, Site site) {
  issue_queue_operation(queue, {"EnQue", site});
  state_.queues.enqueue(queue, tensor, handover, site);
}

UbView Core::dequeue(QueueId queue, Event handover, Site site) {
  issue_queue_operation(queue, {"DeQue", site});
  return state_.queues.dequeue(queue, handover, site);
}

void Core::release(QueueId queue, UbView tensor, Site site) {
  issue_queue_operation(queue, {"FreeTensor", site});
  state_.queues.release(queue, tensor, site);
}

void Core::release_events(QueueId queue, Site site) { state_.queues.release_events(queue, site); }

QueueState Core::state_of(QueueId queue, Site site) { return state_.queues.state_of(queue, site); }

std::int32_t& Core::user_tag(UbView tensor, Site site) {
  return state_.queues.user_tag(tensor, site);
}

UbView Core::view_at(std::int64_t address) { return state_.queues.view_at(address); }

UbView Core::stack_buffer() { return state_.queues.stack_buffer(); }

UbView Core::place_without_pipe(std::int64_t address, std::int64_t bytes, Site site) {
  return state_.queues.place_without_pipe(address, bytes, site);
}

std::uint32_t Core::keep_shape(const void* shape, int bytes) {
  const std::string_view given(static_cast<const char*>(shape), bytes);
  if (!shape_numbers_.contains(given)) {
    const std::string& kept = shapes_.emplace_back(given);
    shape_numbers_.emplace(kept, shapes_.size());
  }
  return shape_numbers_.at(given);
}

const void* Core::kept_shape(std::uint32_t number) { return shapes_.at(number - 1).data(); }

void Core::start_profile(Site site) {
  state_.flags.drain_all({"MetricsProfStart", site});
  state_.clock.restart();

  state_.unfinished_writes.clear();
  profiled_ = true;
}

void Core::stop_profile(Site /*site*/) {
  stopped_ = state_.clock.finish();
  state_.clock.stop_observing();
}

std::int64_t Core::system_ticks() {
  return static_cast<std::int64_t>(state_.device->to_us(static_cast<double>(state_.clock.now())) *
                                   state_.features().tick_mhz);
}

void Core::refuse_type(const char* call, TypeSet taken, DType given, Site site) {
  const char* generation = state_.features().name;
  if (taken.is_empty())
    state_.faults->abort(FaultCode::kUnsupported, site, "{} has no {}", generation, call);
  std::vector<const char*> names;
  for (const DType type : kDTypes) {
    if (taken.has(type)) names.push_back(name(type));
  }
  state_.faults->abort(FaultCode::kUnsupported, site, "{} has no {} for {}; it takes {}",
                       generation, call, name(given), fmt::join(names, ", "));
}

void Core::refuse(Refusal why, const char* text, Site site) {
  if (why == Refusal::kUnsupported) {
    state_.faults->abort(FaultCode::kUnsupported, site, "the vector core of {} has no {}",
                         state_.features().name, text);
  }
  if (why == Refusal::kUnemulated)
    state_.faults->abort(FaultCode::kUnsupported, site, "tiletune does not emulate {}", text);
  if (why == Refusal::kRange) state_.faults->abort(FaultCode::kRange, site, "{}", text);
  state_.faults->abort(FaultCode::kAssert, site, "{} failed on core {}", text, state_.index);
}

}  // namespace tiletune::emu
