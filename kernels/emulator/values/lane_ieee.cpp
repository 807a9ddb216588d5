#include "kernels/emulator/values/lane_ieee.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/emulator/values/lane_ieee.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "kernels/emulator/values/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tiletune::emu::HWY_NAMESPACE {
namespace {

void flush(float least_normal, const float* from, float* to, std::size_t count) {
  const Tag<float> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Floats v = load_floats(from + i);
    const auto is_tiny = hn::Lt(hn::Abs(v), hn::Set(d, least_normal));
    hn::StoreU(hn::IfThenElse(is_tiny, hn::And(v, hn::SignBit(d)), v), d, to + i);
  }
}

void fuse(const MultiplyAdd& in, float* to, std::size_t count) {
  // Elsewhere Highway's MulAdd rounds twice.
  if constexpr ((HWY_TARGET & (HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL | HWY_NEON)) != 0) {
    const Tag<float> d;
    const auto [a, b, addend] = in;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      hn::StoreU(hn::MulAdd(load_floats(a + i), load_floats(b + i), load_floats(addend + i)), d,
                 to + i);
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) to[i] = std::fma(in.a[i], in.b[i], in.addend[i]);
  }
}

void extreme(Opcode opcode, const float* first, const float* second, float* to, std::size_t count) {
  const Tag<float> d;
  const bool greatest = opcode == Opcode::kMax;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Floats a = load_floats(first + i);
    const Floats b = load_floats(second + i);
    const Floats of_equals = greatest ? hn::And(a, b) : hn::Or(a, b);
    const auto b_wins = hn::Or(greatest ? hn::Lt(a, b) : hn::Lt(b, a), hn::IsNaN(b));
    hn::StoreU(hn::IfThenElse(hn::Eq(a, b), of_equals, hn::IfThenElse(b_wins, b, a)), d, to + i);
  }
}

}  // namespace
}  // namespace tiletune::emu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <bit>

namespace tiletune::emu {

HWY_EXPORT(flush);
HWY_EXPORT(fuse);
HWY_EXPORT(extreme);

void flush_lanes(float least_normal, const float* from, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(flush)(least_normal, from, to, count);
}

void fuse_lanes(const MultiplyAdd& operands, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(fuse)(operands, to, count);
}

void fuse_narrow_lanes(const MultiplyAdd& operands, float* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const double product = double{operands.a[i]} * operands.b[i];  // exact
    const double addend = operands.addend[i];
    const auto nearest = static_cast<float>(product + addend);
    // The greater term is so near to the result that their difference is exact.
    const double rest = std::abs(product) > std::abs(addend) ? product - nearest + addend
                                                             : addend - nearest + product;
    const bool moves =
        std::isfinite(nearest) && rest != 0 && std::bit_cast<std::uint32_t>(nearest) % 2 == 0;
    to[i] = moves ? std::nextafter(nearest, rest > 0 ? HUGE_VALF : -HUGE_VALF) : nearest;
  }
}

void extreme_lanes(Opcode opcode, const float* a, const float* b, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(extreme)(opcode, a, b, to, count);
}

}  // namespace tiletune::emu
#endif
