// Bulk arithmetic on packed lanes, with the best vector instructions that the host has.
// Every count is a multiple of kLaneGranule. Results are the same on every target.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/emulator/isa.h"

namespace tiletune::emu {

inline constexpr std::size_t kLaneGranule = 64;

// Exact. `type` is f16 or bf16.
void widen_lanes(DType type, const std::byte* from, float* to, std::size_t count);

// Nearest, ties to even. Saturating turns inf into the largest value and NaN into 0.
void narrow_lanes(DType type, const float* from, std::byte* to, std::size_t count, bool saturate);

struct LaneOperands {
  void* dst;
  const void* a;
  const void* b;  // null: use the scalar
  std::uint64_t scalar_bits;
  std::size_t count;
};

// Any instruction on f32 or integer lanes but Cast, Copy, Exp and Ln. Reciprocal and Rsqrt keep 9
// significant bits.
void compute_lanes(Opcode opcode, DType type, Rounding rounding, const LaneOperands& operands);

// The commonest instructions on f16, without saturation. Returns false for any other.
bool compute_half_lanes(Opcode opcode, const LaneOperands& operands);

// f32 to f32 or i32, with any rounding up to kTrunc but kRound; or i32 to the nearest f32.
void convert_lanes(DType from, DType to, Rounding rounding, const LaneOperands& operands);

// One bit for each of 64 lanes of f32, or of i32 for equality.
std::uint64_t compare_lanes(Relation relation, DType type, const void* a, const void* b);

// Copies those of 64 lanes whose bit is set.
void choose_lanes(int lane_bytes, std::uint64_t choices, const void* from, void* to);

// Exp or Ln, worked out in doubles so that the float is the right one.
void transcend_lanes(Opcode opcode, const float* from, float* to, std::size_t count);

// Every node is rounded to `type`.
struct TreeSum {
  DType type;
  bool saturate;
  int width;  // neighbours in one sum: 2, 4, 8 and so on
};

// Sums `count` lanes, which are `stored` as f16 or f32, and may work in place. Any multiple of the
// width will do, but both arrays need kTreeSlackBytes behind them.
inline constexpr std::size_t kTreeSlackBytes = 8 * kLaneGranule * sizeof(float);
void sum_neighbours(TreeSum how, DType stored, const void* from, float* to, std::size_t count);

// Of one value or more, with every step rounded to `type`.
float sum_in_order(DType type, bool saturate, std::span<const float> values);

}  // namespace tiletune::emu
