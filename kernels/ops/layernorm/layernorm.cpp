#include <cmath>

#include "kernels/ascendc/lib/norm/layernorm.h"
#include "kernels/ascendc/lib/norm/layernorm_rstd.h"
#include "kernels/ops/common/norm_scales.h"
#include "kernels/ops/layernorm/layernorm.asc.h"
#include "kernels/ops/layernorm/vendor_calls.h"
#include "kernels/patterns/rows/kernels.h"

namespace tiletune {
namespace {

using namespace rows;

// Measured from the first element, one sweep in f64 loses nothing that matters.
struct Row : UsualRow {
  double origin = 0, sum = 0, squares = 0;
  NormScales moments{};
  double terms = 0;

  void open(double x) { origin = x; }
  void add(double x, int /*sweep*/) {
    sum += x - origin;
    squares += (x - origin) * (x - origin);
  }
  void close(const Setting& s) {
    const double offset = sum / s.length;
    const double variance = std::max(squares / s.length - offset * offset, 0.0);
    moments = {origin + offset, variance, 1 / std::sqrt(variance + s.eps)};
    terms = moments.normalised_size();
  }
  [[nodiscard]] Expected y(const Element& e, const Setting& s) const {
    const auto [gamma, beta] = e.parameters;
    const double value = (e.x - moments.mean) * moments.rstd * gamma + beta;
    return {value, s.least_scale + NormScales::of_y(value, terms, gamma, beta)};
  }
  [[nodiscard]] Expected result(std::size_t which, const Setting& s) const {
    if (which == 0) return {moments.mean, s.least_scale + moments.of_mean()};
    return {moments.variance, s.least_scale + moments.of_variance()};
  }
};

}  // namespace

Op layernorm_op() {
  using enum CostClass;
  using R = RegisterCost;
  return make_op<layernorm::Arithmetic, Row>(
      {.info = {.name = "layernorm",
                .summary = "Normalises each row by its mean and variance",
                .attributes = {axis_attribute(), eps_attribute(), reuse_attribute()},
                .profiler_types = {{"LayerNorm", "tww", {"eps=1e-5"}}}},
       .parameters = {{"gamma", 1}, {"beta", 0}},
       .results = {"mean", "variance"},
       .spare_tiles = 1,
       .merges_early = false,
       .costs = {.steps = {kAdd, kMul, kMul, kMul, kAdd},
                 .reductions = 2,
                 .barriers = 12,
                 .in_registers = {R::kAdd, R::kAdd, R::kMul, R::kAdd, R::kMul, R::kMul}},
       .call = &vendor::layernorm_rule(),
       .second_call = &vendor::layernorm_rstd_rule()});
}

}  // namespace tiletune
