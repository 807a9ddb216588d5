// The instructions of a chip with vector registers, in groups that share one row of costs.
// Kernels include it, hence C++17.
#pragma once

#include <cstdint>

namespace tiletune {

enum class RegisterCost : std::uint8_t {
  kMask,         // making, moving and selecting masks, and their logic
  kMaskShuffle,  // Pack, UnPack, Interleave and DeInterleave of masks; MaskGenWithRegTensor
  kSimple,       // Move, Max, Min, Relu, logic, shifts, Compare, Select, Duplicate of a scalar,
                 // and Abs and Neg of floats
  kAdd,          // of floats: Add, Sub, AbsSub, Arange
  kMul,          // of floats: Mul, the multiply-adds, LeakyRelu, Prelu, MulsCast
  kInteger,      // of integers: sums, products, Abs, Neg, Arange
  kCast,         // between float and the 16-bit floats
  kSlowCast,     // any other Cast, and Truncate
  kExp,          // Exp, ExpSub
  kLn,           // Ln, Log, Sqrt
  kDiv,
  kSum,          // Reduce
  kExtreme,      // Reduce to a maximum or minimum
  kBlockReduce,  // ReduceDataBlock, PairReduceElem
  kSpread,       // Duplicate of a lane, Pack, UnPack, and each result of Interleave, DeInterleave
  kPermute,      // Gather from a register, Unsqueeze
  kSqueeze,
  kHistogram,
  kCount,
};

}  // namespace tiletune
