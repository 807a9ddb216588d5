// Instructions that move lanes to other positions.
#include "kernels/emulator/instructions.h"
#include "kernels/emulator/opcodes.h"
#include "kernels/emulator/packed_repeat.h"
#include "kernels/emulator/ub_access.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kBrcbScratchBytes = 2048;  // v200 only

void forbid_overlap(CoreState& core, Label label, const Strided& dst, const Lanes& lanes,
                    const Span& read) {
  dst.for_each_span(lanes, [&](const Span& written) {
    if (!written.overlaps(read)) return;
    core.faults->error(FaultCode::kOverlap, label.site,
                       "{} may not write where it reads (UB bytes {}..{})", label.name, read.begin,
                       read.end);
  });
}

// Which bytes are read depends on the data, so only a value run can check them.
void gather_values(CoreState& core, const Gathering& in, const Lanes& lanes, Label label) {
  const int lane_bytes = size_bytes(in.type);
  const Strided dst(in.dst, lane_bytes);
  PackedRepeat result{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for_each_lane_run(lanes.of(repeat), [&](Range run) {
      for (std::int64_t lane = run.begin; lane < run.end; ++lane) {
        std::uint32_t offset = 0;
        const std::int64_t index = repeat * lanes.per_repeat + lane;
        std::memcpy(&offset, core.ub.at(in.offsets.address + 4 * index), sizeof offset);
        UbView element = in.src;
        element.address += std::int64_t{in.base_bytes} + offset;
        const Span bytes = Span::dense(element.address, lane_bytes);
        check_tensor(core, element, lane_bytes, label);
        touch_ub(core, Pipe::kVector, Access::kRead, element, bytes, label);
        forbid_overlap(core, label, dst, lanes, bytes);
        std::memcpy(&result[lane * lane_bytes], core.ub.at(element.address), lane_bytes);
      }
    });
    unpack(core.ub, dst, lanes, repeat, result.data());
  }
}

}  // namespace

void run(CoreState& core, const BlockBroadcast& instruction) {
  const Label label{"Brcb", instruction.site};
  begin_vector_call(core, label, kAny16Or32.has(instruction.type), instruction.type);
  if (core.is_v220()) {
    core.mask.reset_register();
  } else {
    core.mask.clobber();
    destroy_scratch(core, kBrcbScratchBytes);
  }
  const int lane_bytes = size_bytes(instruction.type);
  const Lanes lanes = Lanes::masked(~LaneBits{0}, instruction.repeats, kRepeatBytes / lane_bytes);
  if (lanes.repeats == 0) return;

  const Strided dst(instruction.dst, lane_bytes);
  const Span read =
      Span::dense(instruction.src.address, lanes.repeats * kBlocksPerRepeat * lane_bytes);
  VectorIssue issue(core, label);
  check_tensor(core, instruction.src, kBlockBytes, label);
  issue.touch(Access::kRead, instruction.src, read);
  issue.touch(Access::kWrite, instruction.dst, lane_bytes, lanes);
  forbid_overlap(core, label, dst, lanes, read);
  const Strided src({instruction.src, 0, lane_bytes / 4}, lane_bytes);
  issue.run({CostClass::kMove,
             lane_bytes,
             {.write = BankStream::of(dst, lanes.per_repeat),
              .reads = {BankStream::of(src, lanes.per_repeat)},
              .repeats = static_cast<std::uint32_t>(lanes.repeats)}});
  if (!core.computes()) return;

  PackedRepeat result{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for (int at = 0; at < kRepeatBytes; at += lane_bytes) {
      const std::int64_t element = repeat * kBlocksPerRepeat + at / kBlockBytes;
      std::memcpy(&result[at], core.ub.at(read.begin + element * lane_bytes), lane_bytes);
    }
    unpack(core.ub, dst, lanes, repeat, result.data());
  }
}

void run(CoreState& core, const Gathering& instruction) {
  const Label label{"Gather", instruction.site};
  begin_vector_call(core, label, kAny16Or32.has(instruction.type), instruction.type);
  check_normal_mode(core, label);
  const int lane_bytes = size_bytes(instruction.type);
  const Lanes lanes = core.mask.select(instruction.mask, instruction.repeats,
                                       kRepeatBytes / lane_bytes, label.site);
  core.mask.clobber();
  if (lanes.repeats == 0) return;

  VectorIssue issue(core, label);
  check_tensor(core, instruction.src, kBlockBytes, label);
  const Operand offsets{instruction.offsets, 1, lanes.per_repeat * 4 / kBlockBytes};
  issue.touch(Access::kRead, offsets, 4, lanes);
  issue.touch(Access::kRead, instruction.src,
              Span::dense(instruction.src.address + instruction.base_bytes, lane_bytes));
  issue.touch(Access::kWrite, instruction.dst, lane_bytes, lanes);
  issue.run({CostClass::kGather,
             lane_bytes,
             {.write = {}, .reads = {}, .repeats = static_cast<std::uint32_t>(lanes.repeats)},
             core.device->vector.gather_extra_cycles});
  if (core.computes()) gather_values(core, instruction, lanes, label);
}

}  // namespace tiletune::emu
