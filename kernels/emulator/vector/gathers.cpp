// Instructions that take addresses from a tensor. Which bytes they touch there depends on the data,
// so only a value run can check them.
#include <algorithm>
#include <cstring>
#include <vector>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/emulator/values/packed_repeat.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kMostGatherRepeats = 255;
constexpr std::int64_t kMostLaneInRegister = 65535;  // for lanes of under 32 bits
constexpr std::int64_t kBlockGatherCycles = 3;       // documented: 21 lanes of 32 bits in a cycle

std::uint32_t offset_at(CoreState& core, UbView offsets, std::int64_t index) {
  std::uint32_t offset = 0;
  std::memcpy(&offset, core.ub.at(offsets.address + 4 * index), sizeof offset);
  return offset;
}

void forbid_writing_over(CoreState& core, const Label& label, const Strided& dst,
                         const Lanes& lanes, const Span& read) {
  dst.for_each_span(lanes,
                    [&](const Span& written) { forbid_overlap(core, label, written, read); });
}

// The lanes of a Gather or Scatter. `dense` is the operand whose lanes are in order.
template <class Record>
Lanes decode_addressed(CoreState& core, const Record& in, Operand& dense, const Label& label) {
  const int lane_bytes = size_bytes(in.type);
  const bool in_registers = core.features().register_gathers;
  const bool is_extended = core.features().extended_calls;
  const bool is_counted = in.mask.form == MaskArgument::Form::kCount;
  begin_vector_call(core, label,
                    kAny16Or32.has(in.type) || (lane_bytes == 1 && in_registers) ||
                        (is_extended && in.type != DType::kF64),
                    in.type);
  if (is_extended && lane_bytes == 1) check_counted(core, label, in.mask, in.type);
  check_normal_mode(core, label);
  const int per_repeat = lanes_per_repeat(lane_bytes);
  const Lanes lanes = core.mask.select(in.mask, in.repeats, per_repeat, label.site);
  if (!is_counted || core.mask.is_changed_by(in.mask)) core.mask.clobber();
  if (!is_counted) return lanes;
  dense.repeat_stride = per_repeat * lane_bytes / kBlockBytes;
  // The count form is one instruction for the whole repeats and one for the rest.
  if (!in_registers && lanes.prefix / per_repeat > kMostGatherRepeats) {
    core.faults->abort(FaultCode::kRange, label.site,
                       "the count of {} is {}; it must be at most {}, since the chip keeps the "
                       "number of repeats in 8 bits",
                       label.name, lanes.prefix, (kMostGatherRepeats + 1) * per_repeat - 1);
  }
  return lanes;
}

void touch_offsets(VectorIssue& issue, UbView offsets, const Lanes& lanes) {
  issue.touch(Access::kRead, {offsets, 1, lanes.per_repeat * 4 / kBlockBytes}, 4, lanes);
}

VectorIssue::Work addressed_work(const CoreState& core, int lane_bytes, const Lanes& lanes) {
  return {CostClass::kGather,
          lane_bytes,
          {.write = {}, .reads = {}, .repeats = u32(lanes.repeats)},
          core.device->vector.gather_extra_cycles};
}

void gather_values(CoreState& core, const Gathering& in, const Lanes& lanes, const Label& label) {
  const int lane_bytes = size_bytes(in.type);
  const Strided dst(in.dst, lane_bytes);
  const bool has_short_reach = core.features().register_gathers && lane_bytes < 4;
  Range read;  // neighbouring elements are checked together
  const auto check_read = [&] {
    if (read.size() == 0) return;
    const UbView elements{read.begin, in.src.end, in.src.buffer};
    const Span bytes = Span::dense(read.begin, read.size());
    check_tensor(core, elements, lane_bytes, label);
    touch_ub(core, Pipe::kVector, Access::kRead, elements, bytes, label);
    forbid_writing_over(core, label, dst, lanes, bytes);
  };
  PackedRepeat result{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for_each_lane(lanes.of(repeat), [&](std::int64_t lane) {
      const std::int64_t offset = offset_at(core, in.offsets, repeat * lanes.per_repeat + lane);
      if (has_short_reach)
        check_range(core, label, "offset in elements", offset / lane_bytes, kMostLaneInRegister);
      const std::int64_t address = in.src.address + in.base_bytes + offset;
      if (address != read.end) {
        check_read();
        read = {address, address};
      }
      read.end += lane_bytes;
      if (read.end > core.device->ub_bytes) check_read();
      std::memcpy(&result[lane * lane_bytes], core.ub.at(address), lane_bytes);
    });
    unpack(core.ub, dst, lanes, repeat, result.data());
  }
  check_read();
}

void scatter_values(CoreState& core, const Scattering& in, const Lanes& lanes, const Label& label) {
  const int lane_bytes = size_bytes(in.type);
  const Strided src(in.src, lane_bytes);
  std::vector<bool> is_written(core.device->ub_bytes);
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for_each_lane(lanes.of(repeat), [&](std::int64_t lane) {
      UbView element = in.dst;
      element.address += std::int64_t{in.base_bytes} +
                         offset_at(core, in.offsets, repeat * lanes.per_repeat + lane);
      const Span written = Span::dense(element.address, lane_bytes);
      check_tensor(core, element, lane_bytes, label);
      touch_ub(core, Pipe::kVector, Access::kWrite, element, written, label);
      core.ub.note_filler(written.hull());  // or one element at a time would be a dead write
      src.for_each_span(lanes,
                        [&](const Span& read) { forbid_overlap(core, label, written, read); });
      if (is_written[element.address]) {
        core.faults->error(FaultCode::kOverlap, label.site,
                           "two offsets of Scatter name {}, and either may win",
                           UbBytes{element.address});
      }
      is_written[element.address] = true;
      std::memmove(core.ub.at(element.address),
                   core.ub.at(src.repeat_address(repeat) + lane * lane_bytes), lane_bytes);
    });
  }
}

// The block that an offset names, once it is checked.
Span addressed_block(CoreState& core, UbView src, UbView offsets, std::int64_t index,
                     const Label& label) {
  src.address += offset_at(core, offsets, index);
  const Span block = Span::dense(src.address, kBlockBytes);
  check_tensor(core, src, kBlockBytes, label);
  touch_ub(core, Pipe::kVector, Access::kRead, src, block, label);
  return block;
}

// Every product and every sum is rounded to a half.
void interpolate_values(CoreState& core, const Interpolation& in, const Lanes& lanes,
                        const Label& label) {
  constexpr std::int64_t kBlockLanes = kBlockBytes / 2;
  const Narrowing how{.saturate = core.saturation};
  for (std::int64_t sum = 0; sum < in.sums; ++sum) {
    PackedRepeat result{};
    for (std::int64_t at = 0; at < std::int64_t{in.terms} * kBlocksPerRepeat; ++at) {
      const std::int64_t index = sum * in.terms * kBlocksPerRepeat + at;
      const Span block = addressed_block(core, in.src, in.offsets, index, label);
      const std::int64_t weight = in.weighs_blocks ? index : index / kBlocksPerRepeat;
      const Number factor = load_number(DType::kF16, core.ub.at(in.weights.address + 2 * weight));
      for (std::int64_t lane = 0; lane < kBlockLanes; ++lane) {
        std::byte* total = &result[at % kBlocksPerRepeat * kBlockBytes + 2 * lane];
        const Number before = load_number(DType::kF16, total);
        store_number(DType::kF16,
                     factor * load_number(DType::kF16, core.ub.at(block.begin + 2 * lane)), how,
                     total);
        store_number(DType::kF16, before + load_number(DType::kF16, total), how, total);
      }
    }
    unpack(core.ub, {in.dst, 2}, lanes, sum, result.data());
  }
}

}  // namespace

void run(CoreState& core, const Gathering& instruction) {
  const Label label{"Gather", instruction.site};
  Gathering in = instruction;
  const Lanes lanes = decode_addressed(core, in, in.dst, label);
  if (lanes.repeats == 0) return;

  const int lane_bytes = size_bytes(in.type);
  VectorIssue issue(core, label);
  check_tensor(core, in.src, kBlockBytes, label);
  touch_offsets(issue, in.offsets, lanes);
  issue.touch(Access::kRead, in.src, Span::dense(in.src.address + in.base_bytes, lane_bytes));
  issue.touch(Access::kWrite, in.dst, lane_bytes, lanes);
  issue.run(addressed_work(core, lane_bytes, lanes));
  if (core.computes()) gather_values(core, in, lanes, label);
}

void run(CoreState& core, const Scattering& instruction) {
  const Label label{"Scatter", instruction.site};
  Scattering in = instruction;
  const Lanes lanes = decode_addressed(core, in, in.src, label);
  if (lanes.repeats == 0) return;

  VectorIssue issue(core, label);
  check_tensor(core, in.dst, kBlockBytes, label);
  touch_offsets(issue, in.offsets, lanes);
  issue.touch(Access::kRead, in.src, size_bytes(in.type), lanes);
  issue.run(addressed_work(core, size_bytes(in.type), lanes));
  if (core.computes()) scatter_values(core, in, lanes, label);
}

void run(CoreState& core, const BlockGathering& instruction) {
  const BlockGathering& in = instruction;
  const Label label{"Gatherb", in.site};
  count_vector_call(core, label);
  core.mask.reset_register();
  if (in.repeats == 0) return;

  const Lanes lanes = Lanes::masked(~LaneBits{0}, in.repeats, kRepeatBytes / 4);
  const Operand dst{in.dst.view, std::max(in.dst.block_stride, 1), in.dst.repeat_stride};
  VectorIssue issue(core, label);
  check_tensor(core, in.src, kBlockBytes, label);
  issue.touch_aligned(Access::kRead, in.offsets,
                      Span::dense(in.offsets.address, lanes.repeats * kBlocksPerRepeat * 4));
  issue.touch(Access::kWrite, dst, 4, lanes);
  issue.run(VectorIssue::Work::moving(kBlockGatherCycles * in.repeats));
  PackedRepeat result{};
  for (std::int64_t repeat = 0; core.computes() && repeat < in.repeats; ++repeat) {
    for (std::int64_t i = 0; i < kBlocksPerRepeat; ++i) {
      const Span block =
          addressed_block(core, in.src, in.offsets, repeat * kBlocksPerRepeat + i, label);
      forbid_writing_over(core, label, {dst, 4}, lanes, block);
      std::memcpy(&result[i * kBlockBytes], core.ub.at(block.begin), kBlockBytes);
    }
    unpack(core.ub, {dst, 4}, lanes, repeat, result.data());
  }
}

void run(CoreState& core, const Interpolation& instruction) {
  const Interpolation& in = instruction;
  const Label label{"BilinearInterpolation", in.site};
  const bool has_work = !core.features().calls_use_registers();
  const bool is_composed = has_work && !core.features().image_instructions;
  const std::int64_t repeats = std::int64_t{in.terms} * in.sums;
  count_vector_call(core, label);
  check_normal_mode(core, label);
  if (is_composed) check_range(core, label, "hRepeat times vRepeat", repeats, kMostGatherRepeats);
  const Lanes lanes = core.mask.select(in.mask, in.sums, kRepeatBytes / 2, label.site);
  core.mask.clobber();
  if (lanes.repeats == 0) return;

  const std::int64_t blocks = repeats * kBlocksPerRepeat;
  const std::int64_t weights = in.weighs_blocks ? blocks : repeats;
  // Composed, it gathers the blocks and gives each weight a block. Otherwise it keeps addresses.
  const Span work = Span::dense(
      in.work.address,
      is_composed ? (blocks + round_up(weights, kBlocksPerRepeat)) * kBlockBytes : blocks * 4);
  VectorIssue issue(core, label);
  check_tensor(core, in.src, kBlockBytes, label);
  issue.touch_aligned(Access::kRead, in.offsets, Span::dense(in.offsets.address, blocks * 4));
  issue.touch_aligned(Access::kRead, in.weights, Span::dense(in.weights.address, weights * 2));
  if (has_work) issue.touch_aligned(Access::kWrite, in.work, work);
  issue.touch(Access::kWrite, in.dst, 2, lanes);
  // Assumed: a Gatherb and three more passes.
  auto passes = VectorIssue::Work::moving((kBlockGatherCycles + 3) * repeats);
  if (is_composed) passes.extra_cycles = 3 * core.device->cost(CostClass::kMul, 2).drain_cycles;
  issue.run(passes);
  if (!core.computes()) return;
  if (has_work) core.ub.poison(work.hull());
  interpolate_values(core, in, lanes, label);
}

}  // namespace tiletune::emu
