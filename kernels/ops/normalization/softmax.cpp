// Softmax along any stored axes, its logarithm, its masked form, and their gradients.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

constexpr Data kShares{0, 0.25F, 1};
constexpr double kMaskedScore = -10000;

struct Scored {
  Real x, n, most, sum;
};

// Of a formula in `shifted`, whose largest element is 0.
Meaning of_scores(const Fields& attrs, const std::string& formula, Term result) {
  const auto type = is_on(attrs, "half_to_float") ? std::optional(DType::kF32) : std::nullopt;
  return {{.inputs = {{"x", kWhole}},
           .outputs = {{"y", kWhole, type}},
           .formula = "shifted = x - amax(x); " + formula,
           .axes = UsualAxes::kLast},
          {{std::move(result)}, {largest_of([](Real x) { return x; }), sum_of([](const Scored& e) {
                                   return exp(e.x - e.most);
                                 })}}};
}

Parameter half_to_float() { return switch_of("half_to_float", "store the result in f32"); }

void read_softmax(const Task& task, Reading& reading) {
  read_last_axis(task, reading);
  if (task.output().type != task.input(0).type) reading.set("half_to_float", 1);
}

Op softmax() {
  return make_op({.name = "softmax_op",
                  .summary = "Softmax along any axes, as blocked formats need",
                  .attributes = {half_to_float()},
                  .profiler_types = {{"SoftmaxV2", "t", {}, read_softmax}},
                  .examples = {{"2x3x2x16x16", "f16", "axes=1:4"},
                               {"30x41", "bf16", "axes=0;half_to_float=1"}}},
                 [](const Fields& attrs) {
                   return of_scores(attrs, "y = exp(shifted) * (1 / sum(exp(shifted)))",
                                    [](const Scored& e) { return exp(e.x - e.most) / e.sum; });
                 });
}

Op log_softmax() {
  return make_op({.name = "log_softmax_op",
                  .summary = "The natural logarithm of softmax, along any axes",
                  .attributes = {half_to_float()},
                  .profiler_types = {{"LogSoftmaxV2", "t", {}, read_softmax}},
                  .aliases = {"LogSoftmax"},
                  .examples = {{"2x4001", "f32"}, {"40x2"}}},
                 [](const Fields& attrs) {
                   return of_scores(attrs, "y = shifted - log(sum(exp(shifted)))",
                                    [](const Scored& e) { return e.x - e.most - log(e.sum); });
                 });
}

Op softmax_grad() {
  struct At {
    Real dy, y, scale, n, dot;
  };
  const auto meaning = [](const Fields& attrs) {
    return trimmed({{.inputs = {{"dy", kWhole},
                                {.name = "y", .role = kWhole, .data = kShares},
                                {.name = "scale", .role = kOne, .data = about(0.3F)}},
                     .outputs = {{"dx"}},
                     .formula = "dx = (dy - sum(dy * y)) * y * scale",
                     .axes = UsualAxes::kLast},
                    {{[](const At& e) { return e.scale * e.y * (e.dy - e.dot); }},
                     {sum_of([](Real dy, Real y) { return y * dy; })}}},
                   {optional_factor(attrs, "scale")});
  };
  const auto read_plain = [](const Task& task, Reading& reading) {
    reading.inputs = picked(task.inputs, {1, 0});
    read_last_axis(task, reading);
  };
  const auto read_scaled = [](const Task& task, Reading& reading) {
    read_last_axis(task, reading);
    reading.set("has_scale", 1);
  };
  return make_op({.name = "softmax_grad_op",
                  .summary = "The gradient of softmax, from its result",
                  .attributes = {presence_of("scale", false)},
                  .profiler_types = {{"SoftmaxGrad", "tt", {}, read_plain},
                                     {"SoftmaxGradExt", "ttt", {}, read_scaled}},
                  .aliases = {"aclnnSoftmaxBackward", "_softmax_backward_data"},
                  .examples = {{"19x83", "f32"}, {"3x2x16x16", "f16", "axes=0:3;has_scale=1"}}},
                 meaning);
}

Op partial_softmax_grad() {
  return make_op(
      {.name = "partial_softmax_grad",
       .summary = "The gradient of softmax, but for the last product with its result",
       .profiler_types = {{"ConfusionSoftmaxGrad", "tt", {}, read_last_axis}},
       .examples = {{"19x83", "f32"}}},
      Meaning{{.inputs = {{"dy", kWhole}, {.name = "y", .role = kWhole, .data = kShares}},
               .outputs = {{"dx"}},
               .formula = "dx = dy - sum(dy * y)",
               .axes = UsualAxes::kLast},
              {{[](Real dy, Real, Real, Real dot) { return dy - dot; }},
               {sum_of([](Real dy, Real y) { return y * dy; })}}});
}

Op log_softmax_grad() {
  return make_op(
      {.name = "log_softmax_grad",
       .summary = "The gradient of the logarithm of softmax, from its result",
       .profiler_types = {{"LogSoftmaxGrad", "tt", {}, read_last_axis}},
       .aliases = {"aclnnLogSoftmaxBackward", "_log_softmax_backward_data"},
       .examples = {{"19x83", "f32"}}},
      Meaning{{.inputs = {{"dy", kWhole}, {.name = "y", .role = kWhole, .data = {-8, 0, 1}}},
               .outputs = {{"dx"}},
               .formula = "dx = dy - exp(y) * sum(dy)",
               .axes = UsualAxes::kLast},
              {{[](Real dy, Real y, Real, Real sum) { return dy - sum * exp(y); }},
               {sum_of([](Real dy) { return dy; })}}});
}

const std::vector<DType> kMaskedTypes{DType::kF16, DType::kBf16, DType::kF32, DType::kBool};

Parameter score_scale() { return number_attribute("scale", "factor of the scores", 0.125); }

void read_masked(const Task& /*task*/, Reading& reading) {
  require_plain(reading);
  reading.assumed.emplace_back("no fixed triangle");
}

Op scaled_masked_softmax() {
  struct At {
    Real x, mask, scale, n, most, sum;

    [[nodiscard]] Real score() const { return where(mask, kMaskedScore, scale * x); }
  };
  return make_op({.name = "scaled_masked_softmax",
                  .summary = "Softmax of scaled scores, which are -10000 where the mask is set",
                  .dtypes = kMaskedTypes,
                  .attributes = {score_scale()},
                  .profiler_types = {{"ScaledMaskedSoftmax", "tt", {"scale=0.125"}, read_masked},
                                     {"ScaledMaskedSoftmaxV2", "tt", {"scale=0.125"}, read_masked}},
                  .examples = {{"2x3x9x41:2x1x9x41"}}},
                 Meaning{{.inputs = {{"x", kWhole}, {"mask", kAny, DType::kBool}},
                          .outputs = {{"y"}},
                          .formula = "score = where(mask, -10000, x * scale);"
                                     "share = exp(score - amax(score));"
                                     "y = share * (1 / sum(share))",
                          .axes = UsualAxes::kLast},
                         {{[](const At& e) { return exp(e.score() - e.most) / e.sum; }},
                          {largest_of([](const At& e) { return e.score(); }),
                           sum_of([](const At& e) { return exp(e.score() - e.most); })}}});
}

Op scaled_masked_softmax_grad() {
  struct At {
    Real dy, y, mask, scale, n, dot;
  };
  return make_op(
      {.name = "scaled_masked_softmax_grad",
       .summary = "The gradient of scaled_masked_softmax, from its result",
       .dtypes = kMaskedTypes,
       .attributes = {score_scale()},
       .profiler_types = {{"ScaledMaskedSoftmaxGrad", "ttt", {"scale=0.125"}, read_masked},
                          {"ScaledMaskedSoftmaxGradV2", "ttt", {"scale=0.125"}, read_masked}},
       .aliases = {"aclnnScaledMaskedSoftmaxBackward"},
       .examples = {{"3x9x41:3x9x41:9x41"}}},
      Meaning{{.inputs = {{"dy", kWhole},
                          {.name = "y", .role = kWhole, .data = kShares},
                          {"mask", kAny, DType::kBool}},
               .outputs = {{"dx"}},
               .formula = "dx = where(mask, 0, (dy - sum(dy * y)) * y * scale)",
               .axes = UsualAxes::kLast},
              {{[](const At& e) { return where(e.mask, 0, e.scale * e.y * (e.dy - e.dot)); }},
               {sum_of([](Real dy, Real y) { return y * dy; })}}});
}

}  // namespace

std::vector<Op> softmax_ops() {
  return {softmax(),
          log_softmax(),
          softmax_grad(),
          partial_softmax_grad(),
          log_softmax_grad(),
          scaled_masked_softmax(),
          scaled_masked_softmax_grad()};
}

}  // namespace tiletune::rowwise
