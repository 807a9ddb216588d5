// Activations are told by their values, since each exporter orders their factors differently.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "readers/models/onnx/chains.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

struct Curve {
  const char* type;
  Number (*at)(Number);
  const char* has_step = nullptr;  // where values cannot tell two curves apart
};

Number normal_share(Number x) { return (1 + std::erf(x / std::numbers::sqrt2)) / 2; }
Number logistic(Number x) { return 1 / (1 + std::exp(-x)); }
Number ramp(Number x) { return std::clamp<Number>(x / 6 + 0.5, 0, 1); }

constexpr Curve kCurves[]{
    {"Gelu", [](Number x) { return x * normal_share(x); }, "Erf"},
    {"FastGelu", [](Number x) { return x * normal_share(x); }, "Tanh"},
    {"QuickGelu", [](Number x) { return x * logistic(1.702 * x); }},
    {"Silu", [](Number x) { return x * logistic(x); }},
    {"Mish", [](Number x) { return x * std::tanh(std::log1p(std::exp(x))); }},
    {"HardSwish", [](Number x) { return x * ramp(x); }},
    {"HardSigmoid6", ramp},
    {"Square", [](Number x) { return x * x; }},
    {"Rsqrt", [](Number x) { return 1 / std::sqrt(x); }},
};

constexpr std::size_t kLongestCurve = 24;  // steps
// Zero shows an added eps, and the last two show a clip.
constexpr Number kProbes[]{0, 0.3, -0.4, 1.1, -1.2, 2.1, -2.3, 3.4, -3.6, 7, -8, 1e5, -1e5};
constexpr Number kCurveTolerance = 6e-3;  // for constants that were rounded to bf16

// Whether each element of its result follows from that of its varying inputs alone.
bool is_pointwise(const Step* step) {
  if (step == nullptr || !step->failure.empty() || !is_float(step->outputs[0]->element))
    return false;
  if (is_reshape(step->type)) return true;
  const auto fits = [&](const Tensor* one) {
    if (one == nullptr) return step->type == "Clip";
    if (one->is_constant) return one->scalar().has_value();
    return is_float(one->element) && one->shape == step->outputs[0]->shape;
  };
  return std::ranges::all_of(step->inputs, fits) &&
         evaluate(*step, Numbers(step->inputs.size(), 1));
}

// `steps` has the last one first.
Number value_of_chain(const std::vector<Step*>& steps, const Tensor* source, Number x) {
  std::map<const Tensor*, Number> values{{source, x}, {nullptr, std::nanl("")}};
  for (auto next = steps.rbegin(); next != steps.rend(); ++next) {
    const Step& step = **next;
    Numbers operands;
    for (const Tensor* one : step.inputs)
      operands.push_back(one != nullptr && one->is_constant ? one->scalar().value_or(0)
                                                            : values.at(one));
    values[step.outputs[0]] =
        is_reshape(step.type) ? operands[0] : evaluate(step, operands).value();
  }
  return values.at(steps[0]->outputs[0]);
}

const Curve* curve_of(const std::vector<Step*>& steps, const Tensor* source) {
  Numbers values;
  for (const Number x : kProbes) values.push_back(value_of_chain(steps, source, x));
  for (const Curve& curve : kCurves) {
    const auto agrees = [&](Number x, Number value) {
      const Number wanted = curve.at(x);
      if (!std::isfinite(wanted))
        return value == wanted || (std::isnan(wanted) && std::isnan(value));
      const Number scale = std::max(std::min<Number>(std::abs(x), 1), std::abs(wanted));
      return std::abs(value - wanted) <= kCurveTolerance * scale;
    };
    const bool has_step =
        curve.has_step == nullptr || std::ranges::count(steps, curve.has_step, &Step::type) != 0;
    if (has_step && std::ranges::equal(kProbes, values, agrees)) return &curve;
  }
  return nullptr;
}

}  // namespace

void fuse_curve(Step& last) {
  if (last.is_view) return;
  struct Found {
    Chain chain;
    Tensor* source;
    const Curve* curve;
  };
  std::vector<Found> found;
  std::vector<Step*> steps;
  std::set<Tensor*> sources{last.outputs[0]};
  const auto age = [](const Tensor* one) {
    return one->maker == nullptr ? 0 : one->maker->order + 1;
  };
  while (steps.size() < kLongestCurve && !sources.empty()) {
    Tensor* const newest = std::ranges::max(sources, {}, age);
    if (!is_pointwise(newest->maker)) break;
    steps.push_back(newest->maker);
    sources.erase(newest);
    for (Tensor* one : newest->maker->inputs) {
      if (one != nullptr && !one->is_constant) sources.insert(one);
    }
    if (sources.size() != 1 || is_reshape(steps.back()->type)) continue;
    Tensor* const source = *sources.begin();
    if (source->element != last.outputs[0]->element) continue;
    if (const Curve* curve = curve_of(steps, source))
      found.push_back({{steps.begin(), steps.end()}, source, curve});
  }
  while (!found.empty() &&
         !replace_chain(last, found.back().chain, found.back().curve->type, {found.back().source}))
    found.pop_back();
}

}  // namespace tiletune::net
