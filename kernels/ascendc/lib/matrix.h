// What the library's functions on rows share: vector work on a matrix of floats.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib::matrix {

constexpr uint32_t kBlockFloats = 8;
constexpr uint32_t kRepeatFloats = 64;
constexpr uint32_t kMostRepeats = 248;  // whole blocks of results
constexpr uint32_t kMostRepeatStride = 255;

struct Matrix {
  uint32_t rows, columns, pitch;

  uint32_t count() const { return rows * pitch; }
};

inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

inline void set_count(uint32_t lanes) {
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(0, lanes);
}

// Add, Mul or the like, under the current mask.
template <emu::Opcode kOp>
void combine(const Floats& to, const Floats& a, const Floats& b, uint8_t repeats,
             const BinaryRepeatParams& strides = {}, Site site = emu::caller()) {
  issue(kOp, repeated({}, repeats, strides), to, a, b, 0, site);
}
using Op = emu::Opcode;

// `from` itself for f32, or else its copy in `work`, with a barrier.
template <class T>
Floats as_floats(const Floats& work, const LocalTensor<T>& from, uint32_t count) {
  if constexpr (sizeof(T) == 4) {
    return from;
  } else {
    widen(work, from, count);
    barrier();
    return work;
  }
}

// Where the last step before the final Cast writes.
template <class T>
Floats result_in(const LocalTensor<T>& y, const Floats& work) {
  return sizeof(T) == 4 ? y.template ReinterpretCast<float>() : work;
}

}  // namespace tiletune::ascendc::lib::matrix
