#include "kernels/emulator/values/jitter.h"

#include <algorithm>
#include <cmath>

#include "kernels/emulator/values/numbers.h"
#include "kernels/emulator/vector/lanes.h"
#include "kernels/judge/test_data.h"

namespace tiletune::emu {
namespace {

bool rounds(const Elementwise& in) {
  using enum Opcode;
  constexpr std::array kArithmetic{kExp,    kLn,     kSqrt,    kRsqrt,     kReciprocal,  kAdd,
                                   kSub,    kMul,    kDiv,     kMulAddDst, kFusedMulAdd, kAdds,
                                   kMuls,   kAxpy,   kSubs,    kDivs,      kScalarSub,   kScalarDiv,
                                   kAbsSub, kExpSub, kMulsCast};
  const bool narrows = in.opcode == kCast && size_bytes(in.dst_type) < size_bytes(in.src_type);
  return is_float(in.dst_type) && (narrows || std::ranges::count(kArithmetic, in.opcode) != 0);
}

}  // namespace

void jitter(CoreState& core, const Elementwise& instruction, const Lanes& lanes) {
  if (!rounds(instruction)) return;
  const int lane_bytes = size_bytes(instruction.dst_type);
  const std::uint64_t seed =
      scrambled(scrambled(core.jitter_seed, core.index), core.clock.counts().vector);
  const auto flip_some = [&](Range run) {
    for (std::int64_t at = run.begin; at < run.end; at += lane_bytes) {
      const Number value = load_number(instruction.dst_type, core.ub.at(at));
      if (value != 0 && std::isfinite(value) && noise(seed, at) > 0)
        *core.ub.at(at) ^= std::byte{1};
    }
  };
  Strided(instruction.dst, lane_bytes).for_each_span(lanes, [&](const Span& written) {
    written.for_each_run(flip_some);
  });
}

}  // namespace tiletune::emu
