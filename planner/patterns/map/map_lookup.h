// Element-wise ops at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include <cstring>

#include "planner/npu/common_lookup.h"
#include "planner/patterns/map/map_tiling.h"

namespace tiletune {
namespace map {

struct Input {
  const int64_t* shape;  // outermost first
  std::size_t rank;
  Type type;
};

// Inputs that are left out are like the first. If the shapes do not broadcast, nothing is found.
inline Dims make_dims(const Input* inputs, std::size_t count) {
  Dims d = Dims();
  if (count == 0 || count > kMostInputs) return d;
  for (uint64_t& extent : d.extents) extent = 1;
  std::size_t rank = 0;
  for (uint32_t i = 0; i < kMostInputs; ++i) {
    d.types[i] = inputs[i < count ? i : 0].type;
    if (i < count) rank = larger(rank, inputs[i].rank);
  }
  uint32_t axes = 0, last_ones = 0;
  for (std::size_t back = 1; back <= rank; ++back) {
    uint64_t extent = 1;
    uint32_t ones = 0;  // a bit for each input that has extent 1 here
    for (uint32_t i = 0; i < kMostInputs; ++i) {
      const Input& input = inputs[i < count ? i : 0];
      const int64_t own = back <= input.rank ? input.shape[input.rank - back] : 1;
      if (own < 1 || (own != 1 && extent != 1 && extent != static_cast<uint64_t>(own)))
        return Dims();
      extent = larger(extent, static_cast<uint64_t>(own));
      ones |= (own == 1 ? 1U : 0U) << i;
    }
    if (back > kMostAxes || extent > (uint64_t{1} << 48) / elements_of(d)) return Dims();
    if (extent == 1) continue;
    if (axes == 0 || ones != last_ones) ++axes;
    last_ones = ones;
    d.extents[axes - 1] *= extent;
    for (uint32_t i = 0; i < kMostInputs; ++i) d.repeated[i] |= (ones >> i & 1) << (axes - 1);
  }
  return d;
}

// For inputs of one type. Without `other`, all have this shape.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      bool is_bf16 = false, const int64_t* other = nullptr,
                      std::size_t other_rank = 0) {
  const Type type = is_bf16 ? kBf16 : element_bytes == 2 ? kF16 : kF32;
  const Input inputs[] = {{shape, rank, type}, {other, other_rank, type}};
  return element_bytes == bytes_of(type) ? make_dims(inputs, other != nullptr ? 2 : 1) : Dims();
}

// In place of the last input. An op's other numbers go into `attributes`, in their order.
inline Dims with_scalar(Dims d, float scalar) {
  d.has_scalar = 1;
  d.scalar = scalar;
  return d;
}

inline bool is_valid(const Dims& d) {
  return elements_of(d) != 0 && (schedule_of(d) == kFlat || d.extents[0] <= kMostStrideElements);
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

// Dims has no padding, and 0 and -0 are different scalars.
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

inline uint32_t usual_unroll(const Dims& d) { return d.extents[0] >= 512 ? 2 : 1; }

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const Form& form = nearest.form;
  Answer<Tiling> answer = Answer<Tiling>();
  if (d.has_scalar > form.takes_scalar) return answer;
  for (uint32_t absent = input_tensors(d, form); absent < kMostInputs; ++absent) {
    if (d.repeated[absent] != d.repeated[0] || d.types[absent] != d.types[0]) return answer;
  }
  const double elements = static_cast<double>(elements_of(d));
  const uint32_t element_bytes = bytes_of(promoted(d));
  const double loaded_bytes =
      elements * static_cast<double>(larger(streamed_bytes(d, form), element_bytes));
  const uint32_t cores = cores_for(limits.chip, elements / 32, loaded_bytes);
  for (uint64_t most = 16384 / element_bytes; !answer.found && most >= 32; most = most * 3 / 4) {
    const uint64_t tile = even_piece(div_up(elements_of(d), cores), most, most >= 1024 ? 256 : 16);
    const Knobs knobs = {cores, static_cast<uint32_t>(tile), 3, 0, usual_unroll(d)};
    const Tiling t = make_tiling(d, form, knobs, target);
    answer = offer(t, schedule_of(d), t.deal.cores, limits, reserved_bytes(t, target));
  }
  return answer;
}

}  // namespace map
}  // namespace tiletune
