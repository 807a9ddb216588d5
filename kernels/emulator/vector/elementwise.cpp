#include "kernels/emulator/checks/overlap.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/elementwise_values.h"
#include "kernels/emulator/values/jitter.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kMaxCopyRepeatStride = 4095;

[[gnu::noinline]] void check_overlap(CoreState& core, const Elementwise& in, const Operand& source,
                                     const Lanes& lanes) {
  const Strided dst(in.dst, size_bytes(in.dst_type));
  const Strided src(source, size_bytes(in.src_type));
  const bool fed_back = &source == &in.src1 && may_feed_back(in.opcode, in.dst_type) &&
                        (dst.repeat_stride == 0 || src.repeat_stride == 0);
  const char* problem = nullptr;
  if (dst.lane_bytes > src.lane_bytes) {
    dst.for_each_span(lanes, [&](const Span& written) {
      src.for_each_span(lanes, [&](const Span& read) {
        if (written.overlaps(read)) problem = "a widening call may not work in place";
      });
    });
  } else if (dst.lane_bytes == src.lane_bytes && !coincide_or_avoid(dst, src, lanes)) {
    problem = "within a repeat they must coincide exactly or not at all";
  } else if (!fed_back && reads_earlier_result(dst, src, lanes)) {
    problem = "a repeat reads what an earlier one wrote";
  }
  if (problem != nullptr && core.is_users &&
      (widens_behind_its_reads(dst, src, lanes) ||
       (in.opcode == Opcode::kCopy && repeats_its_first_row(dst, src, lanes)))) {
    core.faults->warn(FaultCode::kOverlap, in.site,
                      "{} writes at {} and reads at {}; they overlap, though no lane is lost",
                      info(in.opcode).name, UbBytes{dst.address}, src.address);
  } else if (problem != nullptr) {
    core.faults->error(FaultCode::kOverlap, in.site,
                       "{} writes at {} and reads at {}, and the two overlap: {}",
                       info(in.opcode).name, UbBytes{dst.address}, src.address, problem);
  }
}

// A chip with registers makes some calls of several instructions. The numbers of those are assumed.
void add_composed_work(const CoreState& core, const Elementwise& in, VectorIssue::Work& work) {
  constexpr std::int64_t kDivisionsForIntegers = 10;
  constexpr std::int64_t kPassesForSubnormals = 3;
  if (work.lane_bytes == 1) work.banks.repeats = u32(ceil_div(std::int64_t{work.banks.repeats}, 2));
  const auto pass = [&](CostClass cost) {
    return core.device->cost(cost, work.lane_bytes).repeat_cycles * work.banks.repeats;
  };
  // In the forms with a mask, the vendor has each repeat's load wait for the store before it.
  if (in.mask.form != MaskArgument::Form::kCount && info(in.opcode).sources != 0 &&
      in.opcode != Opcode::kCast) {
    const VectorCost& cost = core.device->cost(work.cost, work.lane_bytes);
    work.extra_cycles = (work.banks.repeats - 1) * (cost.drain_cycles - cost.repeat_cycles);
  }
  if (in.opcode == Opcode::kRsqrt) work.extra_cycles += pass(CostClass::kSqrt);
  if (in.keeps_subnormals) work.extra_cycles += kPassesForSubnormals * pass(CostClass::kSimple);
  if (!is_float(in.dst_type) &&
      (work.cost == CostClass::kDiv || work.cost == CostClass::kReciprocal))
    work.extra_cycles += kDivisionsForIntegers * pass(CostClass::kDiv);
}

[[gnu::flatten]] void decode_operands(CoreState& core, const Elementwise& in, const Lanes& lanes) {
  const OpcodeInfo& opcode = info(in.opcode);
  const Label label{opcode.name, in.site};
  const int dst_bytes = size_bytes(in.dst_type);
  const int src_bytes = size_bytes(in.src_type);
  if (in.dst.block_stride == 0 && lanes.of(0) >> (kBlockBytes / dst_bytes) != 0) {
    core.faults->abort(FaultCode::kRange, in.site, "{} with a dst block stride of 0 is undefined",
                       opcode.name);
  }

  VectorIssue issue(core, label);
  BankPattern banks{.write = BankStream::of({in.dst, dst_bytes}, lanes.per_repeat),
                    .reads = {},
                    .repeats = static_cast<std::uint32_t>(lanes.repeats)};
  const std::array sources{&in.src0, &in.src1};
  std::array<Range, 2> read{};
  for (int i = 0; i < opcode.sources; ++i) {
    read[i] = issue.touch(Access::kRead, *sources[i], src_bytes, lanes);
    banks.reads[i] = BankStream::of({*sources[i], src_bytes}, lanes.per_repeat);
  }
  if (in.src1_is_scalar) issue.read_element(in.src1.view, src_bytes);
  if (opcode.accumulates) {
    issue.touch(Access::kRead, in.dst, dst_bytes, lanes);
    banks.reads[2] = banks.write;
  }
  const Range written = issue.touch(Access::kWrite, in.dst, dst_bytes, lanes);
  for (int i = 0; i < opcode.sources; ++i) {
    const bool in_place = written == read[i] && lanes.prefix != 0 && dst_bytes == src_bytes &&
                          Strided(*sources[i], src_bytes).is_dense(lanes) &&
                          Strided(in.dst, dst_bytes).is_dense(lanes);
    if (!in_place && written.overlaps(read[i])) check_overlap(core, in, *sources[i], lanes);
  }
  VectorIssue::Work work{opcode.cost, std::max(dst_bytes, src_bytes), banks};
  if (core.features().calls_use_registers()) add_composed_work(core, in, work);
  issue.set(work);
}

Lanes decode_lanes(CoreState& core, const Elementwise& in, const Label& label) {
  check_supported(core, label, is_supported(in, core.features()), in.src_type);
  if (in.opcode == Opcode::kCopy) {
    check_range(core, label, "repeat stride", std::max(in.dst.repeat_stride, in.src0.repeat_stride),
                kMaxCopyRepeatStride);
  }
  const int widest = std::max(size_bytes(in.dst_type), size_bytes(in.src_type));
  const bool only_moves = in.opcode == Opcode::kCast || (in.opcode == Opcode::kCopy && widest == 8);
  if (!only_moves) check_counted(core, label, in.mask, in.dst_type);
  return core.mask.select(in.mask, in.repeats, lanes_per_repeat(widest), label.site);
}

[[gnu::noinline]] Lanes decode(CoreState& core, const Elementwise& in, const Label& label) {
  const Lanes lanes = decode_lanes(core, in, label);
  if (lanes.repeats != 0) decode_operands(core, in, lanes);
  return lanes;
}

// In counter mode Copy's count holds for each repeat.
[[gnu::noinline]] void run_counted_copy(CoreState& core, const Elementwise& in,
                                        const Label& label) {
  const Lanes lanes = decode_lanes(core, in, label);
  Elementwise row = in;
  row.dst.repeat_stride = kBlocksPerRepeat * in.dst.block_stride;
  row.src0.repeat_stride = kBlocksPerRepeat * in.src0.block_stride;
  for (int repeat = 0; repeat < in.repeats && lanes.repeats != 0; ++repeat) {
    decode_operands(core, row, lanes);
    issue_step(core, core.step, label);
    if (core.computes()) compute(core, row, lanes);
    row.dst.view.address += std::int64_t{in.dst.repeat_stride} * kBlockBytes;
    row.src0.view.address += std::int64_t{in.src0.repeat_stride} * kBlockBytes;
  }
}

void check_bit_count(CoreState& core, const Elementwise& in, const Label& label) {
  const std::int64_t width = std::int64_t{8} * size_bytes(in.dst_type);
  if (!core.features().extended_calls)
    return check_range(core, label, "bit count", static_cast<std::int64_t>(in.scalar_bits), width);
  if (in.scalar_bits >> (width - 1) != 0 && is_signed_integer(in.dst_type))
    core.faults->abort(FaultCode::kRange, label.site, "the bit count of {} is negative",
                       label.name);
}

[[gnu::noinline]] void compute_with_element(CoreState& core, Elementwise in, const Lanes& lanes) {
  in.scalar_bits = element_bits(core, in.src1.view, in.src_type);
  compute(core, in, lanes);
}

void run_lanes(CoreState& core, const Elementwise& in) {
  const Label label{info(in.opcode).name, in.site};
  const bool is_counted = in.mask.form == MaskArgument::Form::kCount;
  count_vector_call(core, label, is_counted);
  if (in.opcode == Opcode::kCopy && core.mask.counter_mode() && !is_counted)
    return run_counted_copy(core, in, label);
  const unsigned manner = static_cast<unsigned>(in.rounding) | (in.src1_is_scalar ? 16U : 0U) |
                          (in.keeps_subnormals ? 32U : 0U);
  const StepKey key(StepKey::Record::kElementwise,
                    StepKey::choices(in.opcode, in.dst_type, in.src_type, manner), in.repeats,
                    core.mask.contents(), in.mask, in.dst, in.src0, in.src1);
  const VectorStep& step = recall(core, key, in.mask, [&] { return decode(core, in, label); });
  if (in.opcode == Opcode::kShiftLeft || in.opcode == Opcode::kShiftRight)
    check_bit_count(core, in, label);
  if (step.lanes.repeats == 0) return;
  for (const Operand* operand : {&in.src0, &in.src1, &in.dst})
    core.queues.check_held(operand->view, label.site);
  issue_step(core, step, label);
  if (!core.computes()) return;
  if (in.src1_is_scalar) {
    compute_with_element(core, in, step.lanes);
  } else {
    compute(core, in, step.lanes);
  }
  if (core.jitter_seed != 0) jitter(core, in, step.lanes);
}

[[gnu::noinline]] void run_bytes(CoreState& core, Elementwise in) {
  halve_repeats({&in.dst, &in.src0, &in.src1});
  run_lanes(core, in);
}

}  // namespace

[[gnu::flatten]] void run(CoreState& core, const Elementwise& instruction) {
  if (instruction.dst_type == instruction.src_type && size_bytes(instruction.dst_type) == 1)
      [[unlikely]]
    return run_bytes(core, instruction);
  run_lanes(core, instruction);
}

}  // namespace tiletune::emu
