#include <cstring>

#include <bit>
#include <optional>

#include "kernels/emulator/checks/overlap.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/reduction_values.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

using Over = Reduction::Over;
using Kind = Reduction::Kind;

constexpr std::int64_t kMaxStride = 65535;
constexpr std::int64_t kMaxRepeats = 255;

const char* name(const Reduction& in) {
  static constexpr std::array<std::array<const char*, 3>, 4> kNames{{
      {"PairReduceSum", "PairReduceMax", "PairReduceMin"},
      {"BlockReduceSum", "BlockReduceMax", "BlockReduceMin"},
      {"WholeReduceSum", "WholeReduceMax", "WholeReduceMin"},
      {"ReduceSum", "ReduceMax", "ReduceMin"},
  }};
  return kNames[static_cast<int>(in.over)][static_cast<int>(in.kind)];
}

VectorIssue::Work work_of(const Reduction& in, const Operand& src, std::int64_t repeats) {
  const int lane_bytes = size_bytes(in.type);
  const bool sum = in.kind == Kind::kSum;
  CostClass cost = sum ? CostClass::kRepeatSum : CostClass::kRepeatMax;
  if (in.over == Over::kBlock) cost = sum ? CostClass::kBlockSum : CostClass::kBlockMax;
  if (in.over == Over::kPair) cost = CostClass::kPairSum;
  return {cost,
          lane_bytes,
          {.write = {},
           .reads = {BankStream::of({src, lane_bytes}, kRepeatBytes / lane_bytes)},
           .repeats = static_cast<std::uint32_t>(repeats)}};
}

// How the results of one repeat lie in dst.
struct Results {
  int width;       // lanes that make one result
  int slot_bytes;  // of one result
  int count;
  bool writes_all;

  Results(const CoreState& core, const Reduction& in)
      : slot_bytes(size_bytes(in.type)),
        writes_all((in.over == Over::kBlock && core.features().fills_empty_blocks) ||
                   core.features().calls_use_registers()) {
    const int per_repeat = kRepeatBytes / slot_bytes;
    width = in.over == Over::kPair    ? 2
            : in.over == Over::kBlock ? per_repeat / kBlocksPerRepeat
                                      : per_repeat;
    count = per_repeat / width;
    if (in.kind == Kind::kSum && !is_float(in.type)) slot_bytes = 4;
    if (in.over != Over::kRepeat || in.kind == Kind::kSum) return;
    if (in.order == SlotOrder::kOnlyIndex) slot_bytes = 4;
    if (in.order <= SlotOrder::kIndexValue) slot_bytes *= 2;
  }

  [[nodiscard]] std::int64_t bytes() const { return std::int64_t{slot_bytes} * count; }

  // On most chips a result with no lane on is not written.
  [[nodiscard]] LaneBits written(LaneBits lanes) const {
    if (writes_all) return lowest_lanes(count);
    const int width_log2 = std::countr_zero(static_cast<unsigned>(width));
    LaneBits results = 0;
    for_each_lane_run(lanes, [&](Range run) {
      results |=
          lowest_lanes(((run.end - 1) >> width_log2) + 1) & ~lowest_lanes(run.begin >> width_log2);
    });
    return results;
  }
};

void store_extreme(CoreState& core, const Reducer& reducer, Reducer::Extreme extreme,
                   SlotOrder order, int lane_bytes, std::int64_t address) {
  if (order != SlotOrder::kOnlyIndex) {
    reducer.store(extreme.value, address + (order == SlotOrder::kIndexValue ? lane_bytes : 0));
  }
  if (order != SlotOrder::kOnlyValue) {
    std::memcpy(core.ub.at(address + (order == SlotOrder::kValueIndex ? lane_bytes : 0)),
                &extreme.index, order == SlotOrder::kOnlyIndex ? 4 : lane_bytes);
  }
}

// For GetReduceRepeatMaxMinSpr.
void note_extreme(CoreState& core, DType type, Reducer::Extreme extreme) {
  const std::uint32_t bits = type == DType::kF32 ? std::bit_cast<std::uint32_t>(extreme.value)
                                                 : HalfFormat::encode(extreme.value);
  core.result(ResultRegister::kExtreme) = std::uint64_t{extreme.index} << 32 | bits;
}

[[gnu::noinline]] void store_results(CoreState& core, const Reduction& in, const Lanes& lanes) {
  const Results results(core, in);
  if (!is_float(in.type)) {
    for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat)
      reduce_integers(core, in, lanes, {repeat, repeat + 1},
                      in.dst.address + repeat * in.dst_repeat_stride * results.bytes());
    return;
  }
  const Reducer reducer(core, in, lanes, results.width);
  if (in.kind == Kind::kSum && in.type == DType::kF32 && in.dst_repeat_stride == 1 &&
      lanes.prefix == lanes.repeats * lanes.per_repeat) {
    std::memcpy(core.ub.at(in.dst.address), reducer.data(), lanes.repeats * results.bytes());
    return;
  }
  const SlotOrder order = in.over == Over::kRepeat ? in.order : SlotOrder::kOnlyValue;
  std::optional<Reducer::Extreme> best;
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const std::int64_t base = in.dst.address + repeat * in.dst_repeat_stride * results.bytes();
    for_each_lane_run(results.written(lanes.of(repeat)), [&](Range run) {
      for (std::int64_t i = run.begin; i < run.end; ++i) {
        const std::int64_t index = repeat * results.count + i;
        const std::int64_t address = base + i * results.slot_bytes;
        if (in.kind == Kind::kSum) {
          reducer.store(reducer[index], address);
        } else {
          const Range among{index * results.width, (index + 1) * results.width};
          const Reducer::Extreme found = reducer.extreme(among);
          store_extreme(core, reducer, found, order, size_bytes(in.type), address);
          if (in.over == Over::kRepeat && (!best || reducer.beats(found.value, best->value)))
            best = {found.value, u32(among.begin) + found.index};
        }
      }
    });
  }
  if (best) note_extreme(core, in.type, *best);
}

[[gnu::flatten]] void decode_operands(CoreState& core, const Reduction& in, const Lanes& lanes,
                                      const Label& label) {
  const Results results(core, in);
  const std::int64_t pitch_bytes = in.dst_repeat_stride * results.bytes();
  check_tensor(core, in.dst, std::min<std::int64_t>(results.bytes(), kBlockBytes), label);

  VectorIssue issue(core, label);
  const Range read = issue.touch(Access::kRead, in.src, size_bytes(in.type), lanes);
  const auto write = [&](std::int64_t first, std::int64_t repeats) {
    for_each_lane_run(results.written(lanes.of(first)), [&](Range run) {
      issue.touch(
          Access::kWrite, in.dst,
          Span::strided(in.dst.address + first * pitch_bytes + run.begin * results.slot_bytes,
                        run.size() * results.slot_bytes, pitch_bytes, repeats));
    });
  };
  const std::int64_t alike = lanes.last == lanes.body ? lanes.repeats : lanes.repeats - 1;
  if (alike > 0) write(0, alike);
  if (alike < lanes.repeats) write(alike, 1);

  const Range first{in.dst.address, in.dst.address + results.bytes()};
  if (read.overlaps({first.begin, first.end + (lanes.repeats - 1) * pitch_bytes}) &&
      reads_earlier_result(first, pitch_bytes, {in.src, size_bytes(in.type)}, lanes)) {
    core.faults->error(FaultCode::kOverlap, label.site,
                       "{} writes results over input that it has not read yet", label.name);
  }
  issue.set(work_of(in, in.src, lanes.repeats));
}

// The sum grows in a register, which the scalar unit waits for and stores.
void accumulate(CoreState& core, const Reduction& in, const Lanes& lanes, const Label& label) {
  VectorIssue issue(core, label);
  issue.touch(Access::kRead, in.src, size_bytes(in.type), lanes);
  issue.run(work_of(in, in.src, lanes.repeats));

  constexpr int kFlagCalls = 6;  // a set and a wait each for V to S, S to V and S to MTE3
  const Span result = Span::dense(in.dst.address, size_bytes(in.type));
  core.flags.order({Pipe::kVector, Pipe::kScalar}, label);
  for (const Pipe pipe : {Pipe::kLoad, Pipe::kStore}) {
    if (core.hazards.scalar_must_wait(pipe, Access::kWrite, result)) {
      core.flags.order({pipe, Pipe::kScalar}, label);
    }
  }
  core.clock.take(step::Scalar::kWrite, label);
  for (int i = 0; i < kFlagCalls; ++i) core.clock.take(step::Scalar::kSync, label);
  touch_ub(core, Pipe::kScalar, Access::kWrite, in.dst, result, label);
  if (!core.computes()) return;
  const Reducer reducer(core, in, lanes, lanes.per_repeat);
  core.last_sum = reducer.running_sum();
  reducer.store(core.last_sum, in.dst.address);
}

// Elements of the work buffer that the passes of a whole-tensor reduction fill.
std::int64_t work_elements(const Reduction& in, const Lanes& lanes) {
  const std::int64_t per_block = lanes.per_repeat / kBlocksPerRepeat;
  if (in.kind == Kind::kSum) return round_up(lanes.repeats, per_block);
  std::int64_t pass = 2 * lanes.repeats;
  std::int64_t total = round_up(pass, per_block);
  while (in.order == SlotOrder::kValueIndex && pass > 2) {
    pass = 2 * ceil_div(pass, lanes.per_repeat);
    total += round_up(pass, per_block);
  }
  return total;
}

// The index that ReduceMax gives is an offset in src, skipped blocks included.
std::int64_t offset_of_lane(const Reduction& in, const Lanes& lanes, std::int64_t lane) {
  return lane / lanes.per_repeat * in.src.repeat_stride * (lanes.per_repeat / kBlocksPerRepeat) +
         lane % lanes.per_repeat;
}

void check_index_width(CoreState& core, const Reduction& in, const Lanes& lanes,
                       const Label& label) {
  if (in.kind == Kind::kSum || in.order != SlotOrder::kValueIndex || size_bytes(in.type) != 2)
    return;
  std::int64_t last = 0;
  for_each_lane_run(lanes.last, [&](Range run) {
    last = offset_of_lane(in, lanes, (lanes.repeats - 1) * lanes.per_repeat + run.end - 1);
  });
  if (last <= UINT16_MAX) return;
  core.faults->warn(FaultCode::kTruncated, label.site,
                    "{} of halves keeps 16 bits of its index, which can reach {} here", label.name,
                    last);
}

void store_total(CoreState& core, const Reduction& in, const Lanes& lanes, Range work) {
  Reducer reducer(core, in, lanes, lanes.per_repeat);
  if (work.size() != 0) core.ub.poison(work);
  if (in.kind != Kind::kSum) {
    Reducer::Extreme found = reducer.extreme({0, reducer.size()});
    found.index = u32(offset_of_lane(in, lanes, found.index));
    store_extreme(core, reducer, found, in.order, size_bytes(in.type), in.dst.address);
    note_extreme(core, in.type, found);
    return;
  }
  const bool tail_apart =
      in.mask.form == MaskArgument::Form::kCount && lanes.repeats > 1 && lanes.last != lanes.body;
  const float tail = tail_apart ? reducer.take_last() : 0;
  while (reducer.size() > 1) reducer.fold(lanes.per_repeat);
  reducer.store(tail_apart ? reducer.add(reducer[0], tail) : reducer[0], in.dst.address);
}

// Each pass reduces the one before it, through the work buffer.
void reduce_in_passes(CoreState& core, const Reduction& in, const Lanes& lanes,
                      const Label& label) {
  const int lane_bytes = size_bytes(in.type);
  const Span work = Span::dense(in.work.address, work_elements(in, lanes) * lane_bytes);
  check_tensor(core, in.work, kBlockBytes, label);
  check_index_width(core, in, lanes, label);
  VectorIssue first(core, label);
  first.touch(Access::kRead, in.src, lane_bytes, lanes);
  first.touch(Access::kWrite, in.work, work);
  first.run(work_of(in, in.src, lanes.repeats));
  if (core.computes()) store_total(core, in, lanes, work.hull());

  const int slot = in.kind == Kind::kSum ? 1 : 2;
  const int results = in.kind != Kind::kSum && in.order == SlotOrder::kValueIndex ? 2 : 1;
  for (std::int64_t repeats = lanes.repeats, pass = 0; pass == 0 || repeats > 1; ++pass) {
    repeats = ceil_div(slot * repeats, lanes.per_repeat);
    core.clock.take(step::Scalar::kCall, label);
    core.flags.drain(Pipe::kVector);
    VectorIssue next(core, label);
    if (repeats == 1) {
      next.touch(Access::kWrite, in.dst,
                 Span::dense(in.dst.address, std::int64_t{results} * lane_bytes));
    }
    next.run(work_of(in, {in.work}, repeats));
  }
  core.mask.clobber();
}

// Up to four repeats of a counted sum are added lane by lane. More are summed one by one first.
bool sums_lanes_first(const CoreState& core, const Reduction& in, const Lanes& lanes) {
  return lanes.repeats <= 4 &&
         (in.mask.form == MaskArgument::Form::kCount || core.mask.counter_mode());
}

void store_total_of_registers(CoreState& core, const Reduction& in, const Lanes& lanes) {
  if (!is_float(in.type))
    return reduce_integers(core, in, lanes, {0, lanes.repeats}, in.dst.address);
  if (in.kind != Kind::kSum) return store_total(core, in, lanes, {});
  const bool lanes_first = sums_lanes_first(core, in, lanes);
  Reducer reducer(core, in, lanes, lanes_first ? 1 : lanes.per_repeat);
  if (lanes_first) reducer.add_repeats();
  while (reducer.size() > 1) reducer.fold(lanes.per_repeat);
  reducer.store(reducer[0], in.dst.address);
  if (in.mask.form == MaskArgument::Form::kCount) core.last_sum = reducer[0];
}

// One vector function. Only a long sum of floats needs the work buffer.
void reduce_in_registers(CoreState& core, const Reduction& in, const Lanes& lanes,
                         const Label& label) {
  const int lane_bytes = size_bytes(in.type);
  const bool sums_floats = in.kind == Kind::kSum && is_float(in.type);
  const bool has_work = sums_floats && lanes.repeats > 1 && !sums_lanes_first(core, in, lanes);
  const Span work = Span::dense(in.work.address, lanes.repeats * lane_bytes);
  const std::int64_t results = in.kind != Kind::kSum && in.order == SlotOrder::kValueIndex ? 2 : 1;
  const Span result = Span::dense(in.dst.address, results * lane_bytes);
  check_index_width(core, in, lanes, label);
  VectorIssue issue(core, label);
  issue.touch(Access::kRead, in.src, lane_bytes, lanes);
  if (has_work) issue.touch_aligned(Access::kWrite, in.work, work);
  if (!has_work || !work.overlaps(result)) issue.touch(Access::kWrite, in.dst, result);
  VectorIssue::Work cost = work_of(in, in.src, lanes.repeats);
  cost.extra_cycles = lanes.repeats > 1 ? core.device->cost(cost.cost, lane_bytes).drain_cycles : 0;
  if (!has_work && lanes.repeats > 1) cost.cost = CostClass::kSimple;
  issue.run(cost);
  if (core.computes()) {
    store_total_of_registers(core, in, lanes);
    if (has_work) {
      core.ub.poison({work.begin, std::clamp(result.begin, work.begin, work.end)});
      core.ub.poison({std::clamp(result.end, work.begin, work.end), work.end});
    }
  }
  if (!sums_floats || in.mask.form != MaskArgument::Form::kCount) return;
  // The scalar unit waits for the sum, and keeps it for GetReduceRepeatSumSpr.
  core.flags.order({Pipe::kVector, Pipe::kScalar}, label);
  core.clock.take(step::Scalar::kRead, label);
  if (core.computes()) core.ub.note_filler(result.hull());
}

bool takes_type(const Features& chip, const Reduction& in) {
  constexpr TypeSet kIntegers{DType::kI16, DType::kU16, DType::kI32, DType::kU32};
  if (kHalfAndFloat.has(in.type)) return true;
  if (!chip.extended_calls || in.over < Over::kRepeat) return false;
  if (in.type == DType::kI64 || in.type == DType::kU64) return in.over == Over::kAll;
  return kIntegers.has(in.type) && (in.over == Over::kRepeat || in.kind != Kind::kSum);
}

bool accumulates(const CoreState& core, const Reduction& in) {
  return in.over == Over::kAll && in.kind == Kind::kSum && core.features().sum_register &&
         in.mask.form <= MaskArgument::Form::kCount;
}

Lanes decode_lanes(CoreState& core, const Reduction& in, const Label& label) {
  const bool whole_tensor = in.over == Over::kAll;
  const bool single_slot =
      in.over == Over::kRepeat && in.kind != Kind::kSum && in.order >= SlotOrder::kOnlyValue;
  const bool has_single_slot = in.order == SlotOrder::kOnlyIndex ? core.features().index_alone
                                                                 : core.features().extremum_alone;
  check_supported(core, label, takes_type(core.features(), in) && (has_single_slot || !single_slot),
                  in.type);
  check_counted(core, label, in.mask, in.type);
  check_range(core, label, "repeat count", in.repeats, whole_tensor ? INT32_MAX : kMaxRepeats);
  for (const int stride : {in.dst_repeat_stride, in.src.block_stride, in.src.repeat_stride})
    check_range(core, label, "stride", stride, kMaxStride);
  if (whole_tensor && !accumulates(core, in)) check_normal_mode(core, label);
  return core.mask.select(in.mask, in.repeats, kRepeatBytes / size_bytes(in.type), label.site);
}

[[gnu::noinline]] Lanes decode(CoreState& core, const Reduction& in, const Label& label) {
  const Lanes lanes = decode_lanes(core, in, label);
  if (lanes.repeats != 0) decode_operands(core, in, lanes, label);
  return lanes;
}

[[gnu::noinline]] void reduce_whole_tensor(CoreState& core, const Reduction& in,
                                           const Label& label) {
  const Lanes lanes = decode_lanes(core, in, label);
  if (lanes.repeats == 0) return;
  check_tensor(core, in.dst, size_bytes(in.type), label);
  if (core.features().calls_use_registers()) return reduce_in_registers(core, in, lanes, label);
  if (accumulates(core, in)) return accumulate(core, in, lanes, label);
  reduce_in_passes(core, in, lanes, label);
}

}  // namespace

[[gnu::flatten]] void run(CoreState& core, const Reduction& instruction) {
  const Reduction& in = instruction;
  const Label label{name(in), in.site};
  count_vector_call(core, label, in.mask.form == MaskArgument::Form::kCount);
  if (in.over == Over::kAll) return reduce_whole_tensor(core, in, label);
  const StepKey key(StepKey::Record::kReduction,
                    StepKey::choices(in.over, in.kind, in.type, in.order), in.repeats,
                    core.mask.contents(), in.mask, {in.dst, 1, in.dst_repeat_stride}, in.src, {});
  const VectorStep& step = recall(core, key, in.mask, [&] { return decode(core, in, label); });
  if (step.lanes.repeats == 0) return;
  core.queues.check_held(in.src.view, label.site);
  core.queues.check_held(in.dst, label.site);
  issue_step(core, step, label);
  if (core.computes()) store_results(core, in, step.lanes);
}

}  // namespace tiletune::emu
