// Power at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include "kernels/ops/power/plan/power_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace power {

// The scalar must be a value of the tensors' type.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      bool is_integer = false, Mode mode = kTensorTensor, double scalar = 0) {
  const Dims dims = {product(shape, 0, rank),
                     element_bytes,
                     is_integer,
                     mode,
                     is_integer ? static_cast<int32_t>(scalar) : 0,
                     static_cast<float>(scalar),
                     scalar > 0 ? static_cast<float>(std::log(scalar)) : 0};
  return dims;
}

inline bool is_valid(const Dims& d) {
  return d.elements != 0 && (d.element_bytes == 4 || (d.element_bytes == 2 && d.is_integer == 0));
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(a.elements, b.elements) + ratio_between(a.element_bytes, b.element_bytes) +
         (best_method(a) == best_method(b) ? 0 : 4);
}

inline bool is_same(const Dims& a, const Dims& b) {
  return a.elements == b.elements && a.element_bytes == b.element_bytes &&
         a.is_integer == b.is_integer && a.mode == b.mode && a.integer == b.integer &&
         a.real == b.real && std::signbit(a.real) == std::signbit(b.real);
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Method method = best_method(d);
  const double repeat_cycles = method == kBits                     ? 60
                               : method == kGeneral                ? 35
                               : method == kLog || method == kRoot ? 11
                                                                   : 4;
  const double elements = static_cast<double>(d.elements);
  const double bytes = elements * static_cast<double>(d.element_bytes * input_count(d));
  const uint32_t cores =
      limits.in_ub ? 0 : cores_for(limits.chip, elements / 64 * repeat_cycles + bytes / 60, bytes);
  const uint64_t share = div_up(d.elements, larger(cores, 1));
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint64_t most = smaller(larger(nearest.tile_elements, 6144), 16384);
       !answer.found && most >= 32; most = most * 7 / 8) {
    // v200 needs two blocks in a tile, which any multiple of 64 has.
    const uint32_t piece = static_cast<uint32_t>(even_piece(align_up(share, 256), most, 64));
    const Knobs knobs = {
        method, cores, piece, static_cast<uint32_t>(larger(nearest.input_slots, 2)), piece, 0};
    const Tiling t = make_tiling(d, knobs, limits.chip.target);
    answer = offer(t, method, t.deal.cores, limits, reserved_bytes(t));
  }
  return answer;
}

}  // namespace power
}  // namespace tiletune
