// DataCopy and DataCopyPad.
#include <cstring>

#include "kernels/emulator/checks/gm_access.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kMaxBursts = 4095;
constexpr std::int64_t kMaxExactBytes = 2097151;
constexpr std::int64_t kMaxBlocks = 65535;
constexpr std::int64_t kMaxGmPitchBytes = (std::int64_t{1} << 40) - 1;

Label label_of(const Bursts& bursts, Site site) {
  return {bursts.byte_exact ? "DataCopyPad" : "DataCopy", site};
}

// Returns the bytes of one burst; 0 if nothing moves.
std::int64_t begin_transfer(CoreState& core, const Bursts& bursts, DType type, const Label& label) {
  give_up_if_late(core.purpose);  // every long kernel passes here
  if (bursts.byte_exact && !core.features().padded_copies) {
    core.faults->abort(FaultCode::kUnsupported, label.site, "{} has no DataCopyPad",
                       core.features().name);
  }
  core.clock.take(step::Scalar::kCall, label);
  ++core.clock.counts().transfers;
  check_range(core, label, "burst count", bursts.count, kMaxBursts);
  check_range(core, label, "burst length in bytes", bursts.bytes,
              bursts.byte_exact ? kMaxExactBytes : kMaxBlocks * kBlockBytes);
  if (bursts.count == 0) return 0;
  if (bursts.byte_exact && bursts.bytes % size_bytes(type) != 0) {
    core.faults->abort(FaultCode::kRange, label.site, "a burst of {} B splits an element of {}",
                       bursts.bytes, name(type));
  }
  if (bursts.byte_exact || bursts.bytes % kBlockBytes == 0) return bursts.bytes;
  core.faults->warn(FaultCode::kTruncated, label.site,
                    "DataCopy moves whole blocks, so {} B become {} B; use DataCopyPad",
                    bursts.bytes, round_down(bursts.bytes, kBlockBytes));
  return round_down(bursts.bytes, kBlockBytes);
}

// `block` is a whole burst in UB; the data lies at `data` within it.
[[gnu::noinline]] void fill_padding(CoreState& core, const Load& in, Range block, Range data) {
  const int element_bytes = size_bytes(in.type);
  const bool padded = in.padding.left_elements != 0 || in.padding.right_elements != 0;
  const std::optional<std::uint64_t> value =
      in.padding.has_value ? std::optional(in.padding.value_bits) : core.pad_bits;
  std::uint64_t bits = element_bytes == 8 ? 0 : value.value_or(0);
  // With no padding asked for, the rest of the block repeats the first element. Newer chips heed
  // isPad.
  if (!padded && !(in.padding.has_value && core.features().looped_copies))
    std::memcpy(&bits, core.ub.at(data.begin), element_bytes);
  for (const Range pad : {Range{block.begin, data.begin}, Range{data.end, block.end}}) {
    if (pad.size() == 0) continue;
    if (padded && !value) {
      core.ub.poison(pad);
      continue;
    }
    for (std::int64_t at = pad.begin; at < pad.end; at += element_bytes) {
      std::memcpy(core.ub.at(at), &bits, element_bytes);
    }
    core.ub.note_filler(pad);
  }
}

[[gnu::noinline]] void store_atomically(CoreState& core, Contents& contents, std::int64_t offset,
                                        std::span<const std::byte> from) {
  const DType type = core.atomic_type;
  const auto step = static_cast<std::size_t>(size_bytes(type));
  std::vector<std::byte> held(from.size());
  contents.read(offset, held);
  for (std::size_t at = 0; at + step <= from.size(); at += step) {
    const Number a = load_number(type, &held[at]);
    const Number b = load_number(type, &from[at]);
    const Number result = core.atomic == Atomic::kAdd   ? a + b
                          : core.atomic == Atomic::kMax ? std::max(a, b)
                                                        : std::min(a, b);
    store_number(type, result, {.saturate = core.saturation}, &held[at]);
  }
  contents.write(offset, held);
}

void load_bursts(CoreState& core, const Load& in, std::int64_t bytes, const Label& label) {
  const Bursts& bursts = in.bursts;
  const std::int64_t element_bytes = size_bytes(in.type);
  const std::int64_t left_bytes = in.padding.left_elements * element_bytes;
  const std::int64_t right_bytes = in.padding.right_elements * element_bytes;
  check_range(core, label, "padding in bytes", std::max(left_bytes, right_bytes), kBlockBytes);

  // Compact bursts make one run in UB, which is padded only at its end.
  const std::int64_t ub_bytes = bursts.is_compact
                                    ? round_up(bursts.count * bytes, kBlockBytes)
                                    : round_up(left_bytes + bytes + right_bytes, kBlockBytes);
  const std::int64_t ub_pitch_bytes = bursts.is_compact ? bytes : ub_bytes + bursts.dst_gap_bytes;
  const Span written =
      Span::strided(in.dst.address, ub_bytes, ub_pitch_bytes, bursts.is_compact ? 1 : bursts.count);
  const GmBursts gm{static_cast<std::int64_t>(in.src), bursts.count, bytes,
                    bytes + bursts.src_gap_bytes};
  check_tensor(core, in.dst, kBlockBytes, label);
  touch_ub(core, Pipe::kLoad, Access::kWrite, in.dst, written, label);
  const Allocation& source = touch_gm(core, Pipe::kLoad, gm, in.type, label);
  core.clock.take(step::Load{core.number_of(source), gm, in.bypass_l2}, label);

  if (!source.writable && !core.computes()) return;
  for (std::int64_t i = 0; i < gm.count; ++i) {
    claim(core, source, gm.burst(i), GmUse::kRead, label);
    if (!core.computes()) continue;
    const std::int64_t block = in.dst.address + i * ub_pitch_bytes;
    const std::int64_t begin = bursts.is_compact ? block : block + left_bytes;
    source.contents->read(gm.burst(i).begin - source.addresses.begin,
                          {core.ub.at(begin), static_cast<std::size_t>(bytes)});
    if (!bursts.is_compact && bytes != ub_bytes)
      fill_padding(core, in, {block, block + ub_bytes}, {begin, begin + bytes});
  }
  if (bursts.is_compact && core.computes())
    fill_padding(core, in, written.hull(), {written.begin, written.begin + gm.count * bytes});
}

void store_bursts(CoreState& core, const Store& in, std::int64_t bytes, const Label& label) {
  const Bursts& bursts = in.bursts;
  const std::int64_t ub_pitch_bytes =
      bursts.is_compact ? bytes : round_up(bytes, kBlockBytes) + bursts.src_gap_bytes;
  const GmBursts gm{static_cast<std::int64_t>(in.dst), bursts.count, bytes,
                    bytes + bursts.dst_gap_bytes};
  check_tensor(core, in.src, kBlockBytes, label);
  touch_ub(core, Pipe::kStore, Access::kRead, in.src,
           Span::strided(in.src.address, bytes, ub_pitch_bytes, gm.count), label);
  const Allocation& target = touch_gm(core, Pipe::kStore, gm, in.type, label);
  const bool atomic = core.atomic != Atomic::kNone;
  core.clock.take(step::Store{core.number_of(target), gm, atomic}, label);
  if (atomic) ++core.clock.counts().cross_core;

  if (core.races == nullptr && !core.computes()) return;
  if (!core.computes() && gm.is_one_run())
    return claim(core, target, gm.hull(), atomic ? GmUse::kAtomic : GmUse::kWrite, label);
  for (std::int64_t i = 0; i < gm.count; ++i) {
    const std::byte* data =
        core.computes() ? core.ub.at(in.src.address + i * ub_pitch_bytes) : nullptr;
    claim(core, target, gm.burst(i), atomic ? GmUse::kAtomic : GmUse::kWrite, label, data);
    if (data == nullptr) continue;
    const std::int64_t offset = gm.burst(i).begin - target.addresses.begin;
    const std::span burst(data, static_cast<std::size_t>(bytes));
    if (atomic) {
      store_atomically(core, *target.contents, offset, burst);
    } else {
      target.contents->write(offset, burst);
    }
  }
}

[[gnu::noinline]] void check_gaps(CoreState& core, const Bursts& bursts, Pipe pipe,
                                  const Label& label) {
  const bool loads = pipe == Pipe::kLoad;
  const std::int64_t in_ub = loads ? bursts.dst_gap_bytes : bursts.src_gap_bytes;
  if (!bursts.is_compact)
    check_range(core, label, "gap in blocks of UB", in_ub / kBlockBytes, kMaxBlocks);
  // A load may step back, as far as to read the same burst again.
  check_range(core, label, loads ? "gap plus the burst length" : "gap in global memory",
              loads ? bursts.src_gap_bytes + bursts.bytes : bursts.dst_gap_bytes, kMaxGmPitchBytes);
}

// Calls copy(bytes on from the source, bytes on from the destination) for each turn of loop mode.
template <class Copy>
[[gnu::noinline]] void for_each_turn(const CopyLoops& loops, Purpose purpose, Copy copy) {
  for (std::int64_t outer = 0; outer < loops.outer.turns; ++outer) {
    for (std::int64_t inner = 0; inner < loops.inner.turns; ++inner) {
      give_up_if_late(purpose);
      copy(outer * loops.outer.src_pitch_bytes + inner * loops.inner.src_pitch_bytes,
           outer * loops.outer.dst_pitch_bytes + inner * loops.inner.dst_pitch_bytes);
    }
  }
}

}  // namespace

[[gnu::flatten]] void run(CoreState& core, const Load& instruction) {
  const Label label = label_of(instruction.bursts, instruction.site);
  const std::int64_t bytes = begin_transfer(core, instruction.bursts, instruction.type, label);
  if (bytes == 0) return;
  if (!core.features().looped_copies) return load_bursts(core, instruction, bytes, label);
  check_gaps(core, instruction.bursts, Pipe::kLoad, label);
  for_each_turn(core.modes.loops[Pipe::kLoad], core.purpose, [&](auto src_bytes, auto dst_bytes) {
    Load turn = instruction;
    turn.src += src_bytes;
    turn.dst.address += dst_bytes;
    load_bursts(core, turn, bytes, label);
  });
}

[[gnu::flatten]] void run(CoreState& core, const Store& instruction) {
  const Label label = label_of(instruction.bursts, instruction.site);
  const std::int64_t bytes = begin_transfer(core, instruction.bursts, instruction.type, label);
  if (bytes == 0) return;
  if (!core.features().looped_copies) return store_bursts(core, instruction, bytes, label);
  check_gaps(core, instruction.bursts, Pipe::kStore, label);
  for_each_turn(core.modes.loops[Pipe::kStore], core.purpose, [&](auto src_bytes, auto dst_bytes) {
    Store turn = instruction;
    turn.src.address += src_bytes;
    turn.dst += dst_bytes;
    store_bursts(core, turn, bytes, label);
  });
}

void run_loop_setting(CoreState& core, Pipe pipe, const CopyLoops& loops, Site site) {
  const Label label{"SetLoopModePara", site};
  check_supported(core, label, core.features().looped_copies, DType::kU8);
  const bool loads = pipe == Pipe::kLoad;
  for (const CopyLoops::Loop& loop : {loops.inner, loops.outer}) {
    const std::int64_t in_ub = loads ? loop.dst_pitch_bytes : loop.src_pitch_bytes;
    check_range(core, label, "loop size", loop.turns, kMaxExactBytes);
    check_range(core, label, "stride in UB", in_ub, kMaxExactBytes);
    check_range(core, label, "stride in global memory",
                loads ? loop.src_pitch_bytes : loop.dst_pitch_bytes, kMaxGmPitchBytes);
    if (loop.turns > 1 && in_ub % kBlockBytes != 0) {
      core.faults->abort(FaultCode::kAlign, site,
                         "a stride of {} in UB is {} B, which is no multiple of {}", label.name,
                         in_ub, kBlockBytes);
    }
  }
  core.clock.take(step::Scalar::kCall, label);
  core.modes.loops[pipe] = loops;
  if (!loops.is_off()) core.modes.loops_site = site;
}

void run(CoreState& core, const LocalMove& instruction) {
  const Bursts& bursts = instruction.bursts;
  const Label label = label_of(bursts, instruction.site);
  const std::int64_t bytes = begin_transfer(core, bursts, DType::kU8, label);
  if (bytes == 0) return;

  const std::int64_t src_pitch_bytes = bytes + bursts.src_gap_bytes;
  const std::int64_t dst_pitch_bytes = bytes + bursts.dst_gap_bytes;
  const Span read = Span::strided(instruction.src.address, bytes, src_pitch_bytes, bursts.count);
  const Span written = Span::strided(instruction.dst.address, bytes, dst_pitch_bytes, bursts.count);
  check_tensor(core, instruction.src, kBlockBytes, label);
  check_tensor(core, instruction.dst, kBlockBytes, label);
  VectorIssue issue(core, label);
  issue.touch(Access::kRead, instruction.src, read);
  issue.touch(Access::kWrite, instruction.dst, written);
  if (read != written && read.overlaps(written)) {
    if (core.is_users && written.begin <= read.begin && dst_pitch_bytes <= src_pitch_bytes) {
      core.faults->warn(
          FaultCode::kOverlap, label.site,
          "DataCopy within UB overlaps its source, though it writes only behind its reads");
    } else {
      core.faults->error(FaultCode::kOverlap, label.site, "DataCopy within UB overlaps its source");
    }
  }
  const auto repeats = static_cast<std::uint32_t>(bursts.count * ceil_div(bytes, kRepeatBytes));
  issue.run({CostClass::kMove, 4, {.write = {}, .reads = {}, .repeats = repeats}});
  for (std::int64_t i = 0; core.computes() && i < bursts.count; ++i) {
    std::memmove(core.ub.at(written.begin + i * dst_pitch_bytes),
                 core.ub.at(read.begin + i * src_pitch_bytes), bytes);
  }
}

}  // namespace tiletune::emu
