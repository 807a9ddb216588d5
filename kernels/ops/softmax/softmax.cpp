#include <cmath>

#include "kernels/ascendc/lib/softmax/softmax.h"
#include "kernels/ops/softmax/softmax.asc.h"
#include "kernels/ops/softmax/vendor_call.h"
#include "kernels/patterns/rows/kernels.h"

namespace tiletune {
namespace {

using namespace rows;

// The error is relative, with one unit in the last place on top.
struct Row : UsualRow {
  static constexpr int kSweeps = 2;
  double most = -HUGE_VAL, sum = 0;

  static Tolerance tolerance(DType dtype, DataKind = {}) {
    return usual_tolerance(dtype, DataKind::kPlain);
  }
  void add(double x, int sweep) {
    sweep == 0 ? most = std::max(most, x) : sum += std::exp(x - most);
  }
  [[nodiscard]] Expected y(const Element& e, const Setting& s) const {
    const double value = std::exp(e.x - most) / sum;
    return {value, value + unit_in_last_place(s.dtype, value) * (1 / tolerance(s.dtype).limit)};
  }
};

// Every fourth hard row is masked with -inf: at the start, which fills whole chunks, and here and
// there.
void mask_some(const TestData& data) {
  if (data.kind != DataKind::kHard || data.slab % 4 != 0) return;
  const std::int64_t size = i64(data.dims.length * data.dims.inner);
  for (std::int64_t at = data.at; float& value : data.values) {
    if (at < size / 2 || (at % 5 == 3 && at + 1 != size)) value = -HUGE_VALF;
    ++at;
  }
}

}  // namespace

Op softmax_op() {
  using enum CostClass;
  using R = RegisterCost;
  return make_op<softmax::Arithmetic, Row>(
      {.info = {.name = "softmax",
                .summary = "Exponentials that add up to one along an axis",
                .attributes = {axis_attribute("axis to work along"), reuse_attribute()},
                .profiler_types = {{"SoftmaxV2", "t", {"axis=-1"}}}},
       .costs = {.steps = {kAdd, kExp, kMul},
                 .reductions = 2,
                 .in_registers = {R::kSimple, R::kExp, R::kAdd, R::kExp, R::kMul}},
       .call = &vendor::softmax_rule(),
       .second_call = &vendor::softmax_block_rule()},
      mask_some);
}

}  // namespace tiletune
