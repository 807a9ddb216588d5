// The arithmetic on f32 lanes in which a chip with vector registers differs from the older ones.
// Every count is a multiple of kLaneGranule.
#pragma once

#include "kernels/emulator/values/lane_kernels.h"

namespace tiletune::emu {

// What is smaller in size than `least_normal` becomes a zero of its sign.
void flush_lanes(float least_normal, const float* from, float* to, std::size_t count);

struct MultiplyAdd {
  const float* a;
  const float* b;
  const float* addend;
};

// a x b + addend, rounded once.
void fuse_lanes(const MultiplyAdd& operands, float* to, std::size_t count);

// The same of values that came from 16-bit floats. It rounds to odd, so that narrowing the result
// gives what a single rounding would.
void fuse_narrow_lanes(const MultiplyAdd& operands, float* to, std::size_t count);

// Max or Min, in which NaN wins and +0 is greater than -0.
void extreme_lanes(Opcode opcode, const float* a, const float* b, float* to, std::size_t count);

}  // namespace tiletune::emu
