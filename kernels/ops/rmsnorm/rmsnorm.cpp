#include <cmath>

#include "kernels/ascendc/lib/norm/rmsnorm.h"
#include "kernels/ops/rmsnorm/rmsnorm.asc.h"
#include "kernels/ops/rmsnorm/vendor_call.h"
#include "kernels/patterns/rows/kernels.h"

namespace tiletune {
namespace {

using namespace rows;

// Nothing cancels, so the error is relative.
struct Row : UsualRow {
  double squares = 0, factor = 0;

  void add(double x, int /*sweep*/) { squares += x * x; }
  void close(const Setting& s) { factor = 1 / std::sqrt(squares / s.length + s.eps); }
  [[nodiscard]] Expected y(const Element& e, const Setting& s) const {
    const double value = e.x * factor * e.parameters[0];
    return {value, s.least_scale + std::abs(value)};
  }
};

}  // namespace

Op rmsnorm_op() {
  using enum CostClass;
  using R = RegisterCost;
  return make_op<rmsnorm::Arithmetic, Row>(
      {.info = {.name = "rmsnorm",
                .summary = "Normalises each row by its root mean square",
                .attributes = {axis_attribute(), eps_attribute(), reuse_attribute(),
                               switch_of("basic_block", "vendor's isBasicBlock, for one call")},
                .profiler_types = {{"RmsNorm", "tw", {"eps=1e-6"}}}},
       .parameters = {{"gamma", 1}},
       .spare_tiles = 1,
       .costs = {.steps = {kMul, kMul, kMul}, .in_registers = {R::kMul, R::kMul, R::kMul}},
       .call = &vendor::rmsnorm_rule()});
}

}  // namespace tiletune
