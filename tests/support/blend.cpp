#include "tests/support/blend.h"

#include <cmath>

#include "kernels/patterns/map/map_op.h"

namespace tiletune::test {
namespace {

struct Blend : map::Elementwise<3, 2> {
  static constexpr uint32_t kAttributes = 1;
  static constexpr uint32_t kTemps = 1;
  static constexpr bool kTakesScalar = true;

  template <class T, class TensorOrScalar>
  static void compute(map::Out<T> u, map::Out<T> v, map::In<T> a, map::In<T> b,
                      const TensorOrScalar& c, T gain, map::Out<T> size) {
    u = a * b;
    u = u + c;
    size = lanewise(b, [](auto... operands) { AscendC::Abs(operands...); });
    size = size * gain;
    size = size + gain;
    size = b / size;
    v = size - a;
  }
};

std::array<map::Expected, 2> define_blend(double a, double b, double c, double gain) {
  return {map::Expected(a * b + c, std::abs(a * b)),
          map::Expected(b / (std::abs(b) * gain + gain) - a, std::abs(a) + 2)};
}

}  // namespace

const Op& blend_op() {
  const map::Descriptor descriptor{
      .info = {.name = "blend",
               .summary = "",
               .attributes = {{.name = "gain",
                               .meaning = "",
                               .kind = Parameter::Kind::kReal,
                               .fallback = 0.75},
                              map::scalar_attribute("")},
               .mixes_dtypes = true},
      .inputs = {"a", "b", "c"},
      .outputs = {{"u"}, {"v", map::kF16}},
      .instructions = {CostClass::kMul, CostClass::kAdd, CostClass::kSimple, CostClass::kMul,
                       CostClass::kAdd},
      .hard_magnitude = 400};
  static const Op kOp = map::make_op<Blend>(descriptor, define_blend);
  return kOp;
}

}  // namespace tiletune::test
