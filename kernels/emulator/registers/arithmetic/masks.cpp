// Making masks, and computing with them. A timing run does it too, as far as it knows their bits.
#include <algorithm>

#include "kernels/emulator/registers/arithmetic/issue.h"
#include "kernels/emulator/registers/arithmetic/unit.h"

namespace tiletune::emu::arithmetic {
namespace {

using MaskOp = MaskInstruction::Kind;

// What is known of a mask's bits: at least the first are set, and at most the second.
struct KnownBits {
  Bits surely;
  Bits perhaps;
};

KnownBits exactly(const MaskRegister* mask) {
  const Bits bits = mask != nullptr ? bits_in(*mask) : lowest_bits(kVectorBytes);
  return {bits, bits};
}

KnownBits without_data(const MaskRegister* mask) {
  return mask != nullptr && mask->follows_data ? KnownBits{{}, bound_of(*mask)} : exactly(mask);
}

// Result `which` of Interleave or DeInterleave, which move the bits of a lane together.
Bits woven(const MaskInstruction& in, const Bits& a, const Bits& b, int which) {
  const int lanes = kVectorBytes / in.lane_bytes;
  Bits result{};
  for (int lane = 0; lane < lanes; ++lane) {
    const int from = in.kind == MaskOp::kInterleave ? lane % 2 * lanes + (which * lanes + lane) / 2
                                                    : 2 * lane + which;
    for (int bit = 0; bit < in.lane_bytes; ++bit)
      set_bit(result, lane * in.lane_bytes + bit,
              has_bit(from < lanes ? a : b, from % lanes * in.lane_bytes + bit));
  }
  return result;
}

Bits moved(const MaskInstruction& in, const Bits& a, const Bits& b, int which) {
  if (in.kind == MaskOp::kUnpack) return spaced(in.high_half ? Bits{a[2], a[3], 0, 0} : a, 2);
  if (in.kind != MaskOp::kPack) return woven(in, a, b, which);
  const Bits packed = thinned(a, 2);
  return in.high_half ? Bits{0, 0, packed[0], packed[1]} : packed;
}

// The bits that may be set in the result. They are exact if those of the sources are.
Bits evaluate(const MaskInstruction& in, KnownBits (*know)(const MaskRegister*), int which) {
  const KnownBits a = know(in.a);
  const KnownBits b = know(in.b);
  if (in.kind >= MaskOp::kPack) return moved(in, a.perhaps, b.perhaps, which);
  const KnownBits mask = know(in.mask);
  Bits result{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::uint64_t word = a.perhaps[i];
    if (in.kind == MaskOp::kNot) word = ~a.surely[i];
    if (in.kind == MaskOp::kAnd) word &= b.perhaps[i];
    if (in.kind == MaskOp::kOr) word |= b.perhaps[i];
    if (in.kind == MaskOp::kXor) word = (word & ~b.surely[i]) | (b.perhaps[i] & ~a.surely[i]);
    result[i] = word & mask.perhaps[i];
    if (in.kind == MaskOp::kSelect) result[i] |= b.perhaps[i] & ~mask.surely[i];
  }
  return result;
}

MaskRegister fixed_mask(const Bits& bits, Version version) {
  MaskRegister mask;
  std::ranges::copy(bits, mask.words);
  mask.settle();
  mask.version = version;
  return mask;
}

// Each of the lowest bits, once for each byte of a lane.
Bits repeated_for_bytes(const Bits& lanes, int lane_bytes) {
  Bits bits = spaced(lanes, lane_bytes);
  for (std::uint64_t& word : bits) word *= (1U << lane_bytes) - 1;
  return bits;
}

}  // namespace

void Unit::execute(const MaskInstruction& in) {
  const bool shuffles = in.kind >= MaskOp::kPack;
  Issue issue(function_, in.call, 1);
  const bool is_cut = in.mask != nullptr && in.kind != MaskOp::kSelect;
  const int reach = is_cut ? (in.mask->reach_bytes + 7) & -8 : kVectorBytes;  // lanes of any width
  bool follows_data = false;
  for (const MaskRegister* source : {in.a, in.b, in.mask}) {
    issue.read(source, shuffles ? Flow::kShuffled : Flow::kLanewise, reach);
    follows_data |= source != nullptr && source->follows_data;
  }
  const auto result = [&](int which) {
    const Version version = issue
                                .then(shuffles ? RegisterCost::kMaskShuffle : RegisterCost::kMask,
                                      1, RegisterFile::kMask)
                                .finish();
    const Bits bound = evaluate(in, without_data, which);
    MaskRegister mask = fixed_mask(bound, version);
    if (follows_data)
      set_data_mask(mask, function_.computes() ? evaluate(in, exactly, which) : bound, bound,
                    version);
    return mask;
  };
  const MaskRegister first = result(0);
  if (in.second_dst != nullptr) *in.second_dst = result(1);
  *in.dst = first;
}

MaskRegister Unit::make_mask(MaskPattern pattern) {
  FunctionTrace& trace = function_.trace();
  Version version = trace.issue(RegisterCost::kMask, 1, {}, RegisterFile::kMask);
  if (pattern.lane_bytes == 8)
    version = trace.issue(RegisterCost::kMaskShuffle, 1, {version}, RegisterFile::kMask);
  Bits bits{};
  if (pattern.period == 1) {
    bits = lowest_bits(pattern.lanes * pattern.lane_bytes);
    for (std::uint64_t& word : bits) word &= lane_starts(pattern.lane_bytes);
  } else {
    for (int lane = 0; lane < pattern.lanes; lane += pattern.period)
      set_bit(bits, lane * pattern.lane_bytes);
  }
  return fixed_mask(bits, version);
}

MaskRegister Unit::take_core_mask(int lane_bytes) {
  function_.forbid_recall();
  const LaneBits lanes = function_.core().mask.contents().bits;
  return fixed_mask(repeated_for_bytes({static_cast<std::uint64_t>(lanes),
                                        static_cast<std::uint64_t>(lanes >> kWordBits), 0, 0},
                                       lane_bytes),
                    function_.trace().issue(RegisterCost::kMask, 1, {}, RegisterFile::kMask));
}

MaskRegister Unit::take_mask(TypedVector bits, int run, RegisterCall call) {
  const int run_bytes = lane_count(bits) / 8;
  if (run < 0 || run >= kVectorBytes / run_bytes) {
    function_.core().faults->abort(FaultCode::kRange, call.site,
                                   "the offset of {} is {}; for {} it must be from 0 to {}",
                                   call.name, run, name(bits.type), kVectorBytes / run_bytes - 1);
  }
  Issue issue(function_, call, stride_of(bits));
  issue.read(bits, Flow::kShuffled, (run + 1) * run_bytes);
  const Version version = issue.then(RegisterCost::kMaskShuffle, 1, RegisterFile::kMask).finish();
  const Bits all = lowest_bits(kVectorBytes);
  Bits lanes = all;
  if (function_.computes())
    __builtin_memcpy(lanes.data(), bits.registers->bytes + run * run_bytes, run_bytes);
  MaskRegister mask;
  set_data_mask(mask, repeated_for_bytes(lanes, stride_of(bits)), all, version);
  return mask;
}

}  // namespace tiletune::emu::arithmetic
