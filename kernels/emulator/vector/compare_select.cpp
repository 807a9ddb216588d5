#include "kernels/emulator/checks/overlap.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/emulator/values/packed_repeat.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kSelectScratchBytes = 128;

bool is_set(UbView view) { return view.buffer != UbView::kUnset; }

// The second operand of a Comparison or Selection.
template <class Record>
bool has_second_vector(const Record& in) {
  return is_set(in.src1.view) && !in.src1_is_scalar;
}

// A tensor's repeat, or the scalar in every lane.
template <class Record>
void pack_second(CoreState& core, const Record& in, std::uint64_t scalar_bits, const Lanes& lanes,
                 std::int64_t repeat, PackedRepeat& to) {
  const int lane_bytes = size_bytes(in.type);
  if (has_second_vector(in)) return pack(core.ub, {in.src1, lane_bytes}, lanes, repeat, to.data());
  if (in.src1_is_scalar) scalar_bits = element_bits(core, in.src1.view, in.type);
  if (lane_bytes == 2 || lane_bytes == 4) {
    return compute_lanes(
        Opcode::kDuplicate, lane_bytes == 2 ? DType::kU16 : DType::kU32, {},
        {to.data(), to.data(), nullptr, scalar_bits, static_cast<std::size_t>(lanes.per_repeat)});
  }
  for (int at = 0; at < kRepeatBytes; at += lane_bytes)
    std::memcpy(&to[at], &scalar_bits, lane_bytes);
}

template <class Record>
BankPattern read_sources(VectorIssue& issue, const Record& in, const Lanes& lanes) {
  const int lane_bytes = size_bytes(in.type);
  BankPattern banks{
      .write = {}, .reads = {}, .repeats = u32(ceil_div(lanes.repeats, lane_bytes == 1 ? 2 : 1))};
  issue.touch(Access::kRead, in.src0, lane_bytes, lanes);
  banks.reads[0] = BankStream::of({in.src0, lane_bytes}, lanes.per_repeat);
  if (in.src1_is_scalar) issue.read_element(in.src1.view, lane_bytes);
  if (has_second_vector(in)) {
    issue.touch(Access::kRead, in.src1, lane_bytes, lanes);
    banks.reads[1] = BankStream::of({in.src1, lane_bytes}, lanes.per_repeat);
  }
  return banks;
}

// The lanes that the chip takes at a time, each of which has a bit. Those of 64 bits fill two
// registers.
std::int64_t lanes_per_turn(DType type) { return kRepeatBytes / std::min(size_bytes(type), 4); }

// Into a tensor, the Compare of older chips ignores the mask and leaves it alone.
Lanes compared_lanes(CoreState& core, const Comparison& in, const Label& label) {
  const int per_repeat = lanes_per_repeat(size_bytes(in.type));
  if (!is_set(in.bits)) {
    const Lanes lanes = core.mask.select(in.mask, 1, per_repeat, in.site);
    return Lanes::masked(lanes.of(0), 1, per_repeat);
  }
  if (core.features().calls_use_registers())
    return core.mask.select(in.mask, in.repeats, per_repeat, in.site);
  std::int64_t repeats = in.repeats;
  if (in.mask.form == MaskArgument::Form::kCount) {
    const auto count = static_cast<std::int64_t>(in.mask.low);
    check_range(core, label, "count", count, INT32_MAX);
    repeats = count / per_repeat;
    if (count % per_repeat != 0) {
      core.faults->warn(FaultCode::kTruncated, in.site,
                        "Compare works on whole repeats of {} lanes and drops the last {} of {}",
                        per_repeat, count % per_repeat, count);
    }
  }
  return Lanes::masked(~LaneBits{0}, repeats, per_repeat);
}

LaneBits compare_numbers(const Comparison& in, const PackedRepeat& a, const PackedRepeat& b) {
  const int lane_bytes = size_bytes(in.type);
  LaneBits result = 0;
  for (int lane = 0; lane < lanes_per_repeat(lane_bytes); ++lane) {
    const Number x = load_number(in.type, &a[lane * lane_bytes]);
    const Number y = load_number(in.type, &b[lane * lane_bytes]);
    const std::array holds{x < y, y < x, x == y, x <= y, y <= x, x != y};  // in Relation's order
    result |= LaneBits{holds[static_cast<std::size_t>(in.relation)]} << lane;
  }
  return result;
}

LaneBits compare_repeat(const Comparison& in, const PackedRepeat& a, const PackedRepeat& b) {
  if (in.type == DType::kF32 || (in.type == DType::kI32 && in.relation == Relation::kEq))
    return compare_lanes(in.relation, in.type, a.data(), b.data());
  if (in.type != DType::kF16 && in.type != DType::kBf16) return compare_numbers(in, a, b);
  std::array<float, 2 * kLaneGranule> left;
  std::array<float, 2 * kLaneGranule> right;
  widen_lanes(in.type, a.data(), left.data(), left.size());
  widen_lanes(in.type, b.data(), right.data(), right.size());
  const auto from = [&](std::size_t lane) {
    return LaneBits{compare_lanes(in.relation, DType::kF32, &left[lane], &right[lane])} << lane;
  };
  return from(0) | from(kLaneGranule);
}

void compare_values(CoreState& core, const Comparison& in, const Lanes& lanes,
                    std::int64_t all_bytes) {
  const int lane_bytes = size_bytes(in.type);
  const int result_bytes = lanes.per_repeat / 8;
  PackedRepeat a{};
  PackedRepeat b{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    pack(core.ub, {in.src0, lane_bytes}, lanes, repeat, a.data());
    pack_second(core, in, in.scalar_bits, lanes, repeat, b);
    const LaneBits result = compare_repeat(in, a, b) & lanes.of(repeat);
    std::memcpy(is_set(in.bits) ? core.ub.at(in.bits.address + repeat * result_bytes)
                                : core.compare_register.data(),
                &result, result_bytes);
  }
  for (std::int64_t at = lanes.repeats * result_bytes; is_set(in.bits) && at < all_bytes; ++at)
    *core.ub.at(in.bits.address + at) = std::byte{0};
}

// Where the bits of a Select lie; unset if they are in the compare register.
UbView selection_bits(const CoreState& core, const Selection& in) {
  if (!in.short_form || in.mode != SelectMode::kTensor || !core.computes()) return in.bits;
  std::uint32_t address = 0;
  std::memcpy(&address, core.compare_register.data(), sizeof address);
  return {address, core.device->ub_bytes, UbView::kUnpooled};
}

void choose(int lane_bytes, LaneBits chosen, const PackedRepeat& from, PackedRepeat& to) {
  if (lane_bytes == 1 || lane_bytes == 8) {
    return for_each_lane(chosen, [&](std::int64_t lane) {
      std::memcpy(&to[lane * lane_bytes], &from[lane * lane_bytes], lane_bytes);
    });
  }
  for (int at = 0; at < kRepeatBytes; at += lane_bytes * static_cast<int>(kLaneGranule))
    choose_lanes(lane_bytes, static_cast<std::uint64_t>(chosen >> at / lane_bytes), &from[at],
                 &to[at]);
}

void select_values(CoreState& core, const Selection& in, UbView bits, const Lanes& lanes) {
  const int lane_bytes = size_bytes(in.type);
  const std::int64_t period =
      in.mode == SelectMode::kSameBits ? lanes_per_turn(in.type) : INT64_MAX;
  std::uint64_t scalar_bits = in.scalar_bits;
  if (in.short_form) std::memcpy(&scalar_bits, core.compare_register.data(), sizeof scalar_bits);
  PackedRepeat first{};
  PackedRepeat result{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    pack(core.ub, {in.src0, lane_bytes}, lanes, repeat, first.data());
    pack_second(core, in, scalar_bits, lanes, repeat, result);
    const std::byte* choices =
        is_set(bits) ? core.ub.at(bits.address + repeat * lanes.per_repeat % period / 8)
                     : core.compare_register.data();
    LaneBits chosen = 0;
    std::memcpy(&chosen, choices, lanes.per_repeat / 8);
    choose(lane_bytes, (in.is_inverted ? ~chosen : chosen) & lanes.of(repeat), first, result);
    unpack(core.ub, {in.dst, lane_bytes}, lanes, repeat, result.data());
  }
}

}  // namespace

void run(CoreState& core, const Comparison& instruction) {
  Comparison in = instruction;
  const Label label{"Compare", in.site};
  const bool integer_equality =
      core.features().integer_equality && in.type == DType::kI32 && in.relation == Relation::kEq;
  const bool is_extended = core.features().extended_calls && is_set(in.bits);
  begin_vector_call(core, label, kHalfAndFloat.has(in.type) || integer_equality || is_extended,
                    in.type);
  check_counted(core, label, in.mask, in.type);
  if (size_bytes(in.type) == 1) halve_repeats({&in.src0, &in.src1});
  const Lanes lanes = compared_lanes(core, in, label);
  if (lanes.repeats == 0) return;

  VectorIssue issue(core, label);
  const BankPattern banks = read_sources(issue, in, lanes);
  const std::int64_t result_bytes =
      round_up(lanes.repeats * lanes.per_repeat, lanes_per_turn(in.type)) / 8;
  if (is_set(in.bits)) {
    check_tensor(core, in.bits, kBlockBytes, label);
    issue.touch(Access::kWrite, in.bits, Span::dense(in.bits.address, result_bytes));
  }
  const bool ragged = is_set(in.bits) && result_bytes % kBlockBytes != 0;
  issue.run({CostClass::kCompare, size_bytes(in.type), banks,
             ragged ? core.device->vector.ragged_compare_cycles : 0});
  if (core.computes()) compare_values(core, in, lanes, result_bytes);
}

void run(CoreState& core, const Selection& instruction) {
  Selection in = instruction;
  const Label label{"Select", in.site};
  begin_vector_call(
      core, label,
      kHalfAndFloat.has(in.type) || (core.features().extended_calls && in.type != DType::kF64),
      in.type);
  check_counted(core, label, in.mask, in.type);
  if (size_bytes(in.type) == 1) halve_repeats({&in.dst, &in.src0, &in.src1});
  const int lane_bytes = size_bytes(in.type);
  const Lanes lanes =
      core.mask.select(in.mask, in.repeats, lanes_per_repeat(lane_bytes), label.site);
  if (lanes.repeats == 0) return;
  if (!in.short_form && in.mode != SelectMode::kSameBits) {
    destroy_scratch(core, kSelectScratchBytes);
  }

  VectorIssue issue(core, label);
  BankPattern banks = read_sources(issue, in, lanes);
  const UbView bits = selection_bits(core, in);
  if (is_set(bits)) {
    const std::int64_t last =
        std::min(lanes.repeats, in.mode == SelectMode::kSameBits
                                    ? lanes_per_turn(in.type) / lanes.per_repeat
                                    : INT64_MAX) -
        1;
    std::int64_t used_bits = 0;
    for_each_lane_run(lanes.of(last),
                      [&](Range run) { used_bits = last * lanes.per_repeat + run.end; });
    check_tensor(core, bits, kBlockBytes, label);
    issue.touch(Access::kRead, bits, Span::dense(bits.address, ceil_div(used_bits, 8)));
  }
  const Range written = issue.touch(Access::kWrite, in.dst, lane_bytes, lanes);
  const Strided dst(in.dst, lane_bytes);
  for (const Operand& source : {in.src0, has_second_vector(in) ? in.src1 : Operand{}}) {
    const Strided src(source, lane_bytes);
    const bool apart = src.address >= written.end ||
                       src.repeat_address(lanes.repeats - 1) + std::int64_t{kBlocksPerRepeat} *
                                                                   std::max(src.block_stride, 1) *
                                                                   kBlockBytes <=
                           written.begin;
    if (is_set(source.view) && !apart &&
        (!coincide_or_avoid(dst, src, lanes) || reads_earlier_result(dst, src, lanes))) {
      core.faults->error(FaultCode::kOverlap, label.site,
                         "Select writes at {} and reads at {}, and the two partly overlap",
                         UbBytes{dst.address}, src.address);
    }
  }
  banks.write = BankStream::of(dst, lanes.per_repeat);
  issue.run({CostClass::kSelect, lane_bytes, banks});
  if (core.computes()) select_values(core, in, bits, lanes);
  if (!in.short_form && !core.features().calls_use_registers()) core.compare_register.fill(kPoison);
}

void run_compare_register_move(CoreState& core, UbView tensor, Access access, Site site) {
  const Label label{access == Access::kRead ? "SetCmpMask" : "GetCmpMask", site};
  core.clock.take(step::Scalar::kCall, label);
  ++core.clock.counts().other_syncs;
  check_tensor(core, tensor, kBlockBytes, label);
  VectorIssue issue(core, label);
  auto& held = core.compare_register;
  issue.touch(access, tensor, Span::dense(tensor.address, std::ssize(held)));
  issue.run({CostClass::kMove, 4, {.write = {}, .reads = {}, .repeats = 1}});
  if (!core.computes()) return;
  if (access == Access::kRead) {
    std::copy_n(core.ub.at(tensor.address), held.size(), held.begin());
  } else {
    std::ranges::copy(held, core.ub.at(tensor.address));
  }
}

}  // namespace tiletune::emu
