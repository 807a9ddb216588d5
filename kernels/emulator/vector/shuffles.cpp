// Instructions that move lanes to other positions.
#include "kernels/emulator/checks/overlap.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/packed_repeat.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

// Which lane of a block of `lanes` a lane of VectorPadding copies. Outside the block, it is zero.
int mirrored_lane(const BlockMirroring& in, int lane, int lanes) {
  if (in.mode == 0) return in.right_side ? lanes - 1 : 0;
  const int skipped = in.mode == 1 ? 0 : in.right_side ? -1 : 1;
  return lanes - 1 - lane + skipped;
}

// Without values, a pattern of bits is taken to keep every lane.
bool is_kept(CoreState& core, const Packing& in, std::int64_t repeat, std::int64_t lane) {
  if (in.bits.view.buffer != UbView::kUnset) {
    if (!core.computes()) return true;
    const std::byte* bits = core.ub.at(Strided(in.bits, 1).repeat_address(repeat));
    return (std::to_integer<int>(bits[lane / 8]) >> lane % 8 & 1) != 0;
  }
  return in.pattern <= 2 ? lane % 2 == in.pattern - 1
                         : in.pattern == 7 || lane % 4 == in.pattern - 3;
}

}  // namespace

void run(CoreState& core, const BlockBroadcast& instruction) {
  const Label label{"Brcb", instruction.site};
  const bool is_extended = core.features().extended_calls && instruction.type != DType::kF64;
  begin_vector_call(core, label,
                    core.features().brcb && (kAny16Or32.has(instruction.type) || is_extended),
                    instruction.type);
  const std::int64_t scratch_bytes = core.features().brcb_scratch_bytes;
  if (scratch_bytes == 0) {
    core.mask.reset_register();
  } else {
    core.mask.clobber();
    destroy_scratch(core, scratch_bytes);
  }
  const int lane_bytes = size_bytes(instruction.type);
  const Lanes lanes =
      Lanes::masked(~LaneBits{0}, instruction.repeats, lanes_per_repeat(lane_bytes));
  if (lanes.repeats == 0) return;

  const Strided dst(instruction.dst, kRepeatBytes / lanes.per_repeat);
  const Span read = without_surplus(
      core, instruction.src,
      Span::dense(instruction.src.address, lanes.repeats * kBlocksPerRepeat * lane_bytes), label);
  VectorIssue issue(core, label);
  check_tensor(core, instruction.src, kBlockBytes, label);
  issue.touch(Access::kRead, instruction.src, read);
  issue.touch(Access::kWrite, instruction.dst, dst.lane_bytes, lanes);
  dst.for_each_span(lanes,
                    [&](const Span& written) { forbid_overlap(core, label, written, read); });
  const Strided src({instruction.src, 0, lane_bytes / 4}, dst.lane_bytes);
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
      if (read.begin + element * lane_bytes >= read.end)
        std::fill_n(&result[at], lane_bytes, core.garbage);
    }
    unpack(core.ub, dst, lanes, repeat, result.data());
  }
}

void run(CoreState& core, const BlockMirroring& instruction) {
  const BlockMirroring& in = instruction;
  const Label label{"VectorPadding", in.site};
  count_vector_call(core, label, in.mask.form == MaskArgument::Form::kCount);
  check_range(core, label, "padMode", in.mode, 2);
  const int lane_bytes = size_bytes(in.type);
  const int per_block = kBlockBytes / lane_bytes;
  const Lanes lanes = core.mask.select(in.mask, in.repeats, kRepeatBytes / lane_bytes, label.site);
  if (lanes.repeats == 0) return;

  // The mask says what is written, so all of each such block is read.
  Lanes read = lanes;
  read.prefix = round_up(lanes.prefix, per_block);
  for (LaneBits* bits : {&read.body, &read.last}) {
    for_each_lane(*bits, [&](std::int64_t lane) {
      *bits |= lowest_lanes(per_block) << lane / per_block * per_block;
    });
  }
  const Strided dst(in.dst, lane_bytes);
  const Strided src(in.src, lane_bytes);
  VectorIssue issue(core, label);
  issue.touch(Access::kRead, in.src, lane_bytes, read);
  issue.touch(Access::kWrite, in.dst, lane_bytes, lanes);
  if (!coincide_or_avoid(dst, src, read) || reads_earlier_result(dst, src, read)) {
    core.faults->error(FaultCode::kOverlap, label.site,
                       "VectorPadding writes at {} and reads at {}, and the two partly overlap",
                       UbBytes{dst.address}, src.address);
  }
  issue.run({CostClass::kMove,
             lane_bytes,
             {.write = BankStream::of(dst, lanes.per_repeat),
              .reads = {BankStream::of(src, lanes.per_repeat)},
              .repeats = u32(lanes.repeats)}});
  for (std::int64_t repeat = 0; core.computes() && repeat < lanes.repeats; ++repeat) {
    PackedRepeat source{};
    PackedRepeat result{};
    pack(core.ub, src, read, repeat, source.data());
    for (int lane = 0; lane < lanes.per_repeat; ++lane) {
      const int from = mirrored_lane(in, lane % per_block, per_block);
      if (from < 0 || from >= per_block) continue;
      std::memcpy(&result[lane * lane_bytes],
                  &source[(lane - lane % per_block + from) * lane_bytes], lane_bytes);
    }
    unpack(core.ub, dst, lanes, repeat, result.data());
  }
}

std::int64_t run(CoreState& core, const Packing& instruction) {
  const Label label{"GatherMask", instruction.site};
  const bool has_bits = instruction.bits.view.buffer != UbView::kUnset;
  const bool takes_bytes = core.features().extended_calls && size_bytes(instruction.type) == 1;
  begin_vector_call(core, label, kAny16Or32.has(instruction.type) || takes_bytes, instruction.type);
  if (!has_bits)
    check_range(core, label, "pattern less one", instruction.pattern - 1,
                core.features().gather_mask_patterns - 1);
  if (!has_bits || !core.features().calls_use_registers()) core.mask.clobber();
  const int lane_bytes = size_bytes(instruction.type);
  const int per_repeat = kRepeatBytes / lane_bytes;
  const std::int64_t row_lanes =
      instruction.counts_lanes && core.features().gather_mask_rows ? instruction.lanes : per_repeat;
  const std::int64_t total = instruction.counts_lanes && !core.features().gather_mask_rows
                                 ? instruction.lanes
                                 : row_lanes * instruction.repeats;
  core.result(ResultRegister::kKept) = 0;
  if (total == 0) return 0;

  VectorIssue issue(core, label);
  std::vector<std::byte> kept;
  for (std::int64_t repeat = 0; repeat * row_lanes < total; ++repeat) {
    const std::int64_t lanes = std::min(row_lanes, total - repeat * row_lanes);
    Operand row{instruction.src.view, instruction.src.block_stride,
                kBlocksPerRepeat * instruction.src.block_stride};
    row.view.address = Strided(instruction.src, lane_bytes).repeat_address(repeat);
    const int unit_bytes = std::max(lane_bytes, 2);  // a mask has too few bits for bytes
    issue.touch(
        Access::kRead, row, unit_bytes,
        Lanes::counted(ceil_div(lanes * lane_bytes, unit_bytes), kRepeatBytes / unit_bytes));
    if (has_bits) {
      check_tensor(core, instruction.bits.view, kBlockBytes, label);
      issue.touch(
          Access::kRead, instruction.bits.view,
          Span::dense(Strided(instruction.bits, 1).repeat_address(repeat), ceil_div(lanes, 8)));
    }
    for (std::int64_t at = 0; at < lanes * lane_bytes; at += lane_bytes) {
      if (!is_kept(core, instruction, repeat, at / lane_bytes)) continue;
      kept.resize(kept.size() + lane_bytes);
      if (!core.computes()) continue;
      std::copy_n(core.ub.at(row.view.address + at / kBlockBytes * row.block_stride * kBlockBytes +
                             at % kBlockBytes),
                  lane_bytes, kept.end() - lane_bytes);
    }
  }
  check_tensor(core, instruction.dst, kBlockBytes, label);
  const std::int64_t written = has_bits && !core.computes() ? lane_bytes : std::ssize(kept);
  if (written != 0)
    issue.touch(Access::kWrite, instruction.dst, Span::dense(instruction.dst.address, written));
  issue.run({CostClass::kMove,
             lane_bytes,
             {.write = {}, .reads = {}, .repeats = u32(ceil_div(total, per_repeat))}});
  if (core.computes()) std::ranges::copy(kept, core.ub.at(instruction.dst.address));
  core.result(ResultRegister::kKept) = kept.size() / lane_bytes;
  return std::ssize(kept) / lane_bytes;
}

void run(CoreState& core, const Transposition& instruction) {
  constexpr int kSide = 16;
  using Square = std::array<std::array<std::uint16_t, kSide>, kSide>;
  const Label label{"Transpose", instruction.site};
  begin_vector_call(core, label, size_bytes(instruction.type) == 2, instruction.type);
  VectorIssue issue(core, label);
  const Lanes lanes = Lanes::counted(std::int64_t{kSide} * kSide, kRepeatBytes / 2);
  issue.touch(Access::kRead, {instruction.src}, 2, lanes);
  issue.touch(Access::kWrite, {instruction.dst}, 2, lanes);
  issue.run({CostClass::kMove, 2, {.write = {}, .reads = {}, .repeats = kSide}});
  if (!core.computes()) return;
  Square square;
  std::memcpy(&square, core.ub.at(instruction.src.address), sizeof square);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < row; ++column)
      std::swap(square[row][column], square[column][row]);
  }
  std::memcpy(core.ub.at(instruction.dst.address), &square, sizeof square);
}

}  // namespace tiletune::emu
