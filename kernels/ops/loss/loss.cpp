// Losses, and their gradients.
#include "kernels/ops/reduction/readings.h"
#include "kernels/ops/reduction/variants.h"
#include "kernels/patterns/fused/functions.h"

namespace tiletune {
namespace rowwise {
namespace {

constexpr Data kTargets{0, 1, 1};

// Of a formula that makes loss and dx from `shifted`, `shares` and their `sum`.
Recipe cross_entropy_of(Tensor labels, const std::string& formula) {
  return {
      .inputs = {{"x", kWhole}, std::move(labels)},
      .outputs = {{.name = "loss", .role = kPerGroup, .like = "x"}, {.name = "dx", .like = "x"}},
      .formula = "shifted = x - amax(x); shares = exp(shifted); sum = sum(shares);" + formula,
      .axes = UsualAxes::kLast,
      .keepdims = false};
}

void read_plain_loss(const Task& /*task*/, Reading& reading) { require_plain(reading); }

Op softmax_cross_entropy() {
  struct At {
    Real x, label, n, most, sum, loss;
  };
  return make_op(
      {.name = "softmax_cross_entropy",
       .summary = "Each row's cross entropy with given probabilities, and its gradient",
       .profiler_types = {{"SoftmaxCrossEntropyWithLogits", "tt", {}, read_plain_loss}},
       .examples = {{"19x83", "f32"}}},
      Meaning{cross_entropy_of({.name = "labels", .role = kWhole, .data = {0, 0.05F, 1}},
                               "loss = sum(labels * (log(sum) - shifted));"
                               "dx = shares * (1 / sum) - labels"),
              {{[](const At& e) { return e.loss; },
                [](const At& e) { return exp(e.x - e.most) / e.sum - e.label; }},
               {largest_of([](Real x) { return x; }),
                sum_of([](const At& e) { return exp(e.x - e.most); }),
                sum_of([](const At& e) { return -e.label * (e.x - e.most - log(e.sum)); })}}});
}

Op sparse_softmax_cross_entropy() {
  struct At {
    Real x, label, position, row, column, n, most, sum, chosen;
  };
  Recipe recipe = cross_entropy_of({"labels", kPerGroup, DType::kI32, "", {0, 40, 1}},
                                   "is_it = position == labels;"
                                   "loss = log(sum) - sum(where(is_it, shifted, 0));"
                                   "dx = shares * (1 / sum) - is_it");
  recipe.has_indices = true;
  return make_op(
      {.name = "sparse_softmax_cross_entropy",
       .summary = "Each row's cross entropy with a given class, and its gradient",
       .dtypes = {DType::kF16, DType::kBf16, DType::kF32, DType::kI32, DType::kI64},
       .profiler_types = {{"SparseSoftmaxCrossEntropyWithLogits", "tt", {}, read_plain_loss}},
       .examples = {{"19x83", "f32"}}},
      Meaning{recipe,
              {{[](const At& e) { return log(e.sum) - e.chosen; },
                [](const At& e) { return exp(e.x - e.most) / e.sum - (e.position == e.label); }},
               {largest_of([](Real x) { return x; }),
                sum_of([](const At& e) { return exp(e.x - e.most); }), sum_of([](const At& e) {
                  return where(e.position == e.label, e.x - e.most, 0);
                })}}});
}

// PyTorch's form has a weight for each element, and one more for the positive class.
Meaning sigmoid_cross_entropy_meaning(const Fields& attrs, bool is_gradient) {
  struct At {
    Real x, target, dy, weight, pos_weight;
  };
  const bool weighs_classes = is_on(attrs, "has_pos_weight");
  const auto result = [=](const At& e) {
    const Real both = weighs_classes ? 1 - e.target + e.pos_weight * e.target : 1;
    if (!is_gradient) return e.weight * ((1 - e.target) * e.x + both * softplus(-e.x));
    return e.dy * e.weight * (both * sigmoid(e.x) - e.pos_weight * e.target);
  };
  const std::string both = weighs_classes ? "both = (pos_weight - 1) * target + 1;" : "both = 1;";
  return trimmed(
      {{.inputs = {{"x", kWhole},
                   {.name = "target", .data = kTargets},
                   {"dy"},
                   {.name = "weight", .data = kPositive},
                   {.name = "pos_weight", .data = {1, 4, 1}}},
        .outputs = {{.name = is_gradient ? "dx" : "loss", .like = "x"}},
        .formula =
            both + (is_gradient ? "dx = (both * sigmoid(x) - pos_weight * target) * dy * weight"
                                : "loss = ((1 - target) * x + both * softplus(-x)) * weight")},
       {{result}}},
      {{"dy", is_gradient, kNoFactor},
       optional_factor(attrs, "weight"),
       optional_factor(attrs, "pos_weight")});
}

Op sigmoid_cross_entropy(bool is_gradient) {
  const std::string inputs = is_gradient ? "ttt" : "tt";
  const std::string type =
      is_gradient ? "SigmoidCrossEntropyWithLogitsGrad" : "SigmoidCrossEntropyWithLogits";
  const auto read_weighted = [=](const Task& task, Reading& reading) {
    require_plain(reading);
    read_presence(task, reading, "weight", inputs.size());
    read_presence(task, reading, "pos_weight", inputs.size() + 1);
    if (is_gradient) reading.assumed.emplace_back("no division by the count");
  };
  return make_op(
      {.name = is_gradient ? "sigmoid_cross_entropy_grad" : "sigmoid_cross_entropy",
       .summary = is_gradient ? "The gradient of sigmoid_cross_entropy"
                              : "Each element's binary cross entropy, from its logit",
       .attributes = {presence_of("weight", false), presence_of("pos_weight", false)},
       .profiler_types = {{type, inputs}, {type + "V2", inputs + "oo", {}, read_weighted}},
       .aliases = {is_gradient ? "aclnnBinaryCrossEntropyWithLogitsBackward"
                               : "binary_cross_entropy_with_logits"},
       .examples = {{"1001", "f32"}, {"9x33", "f16", "has_weight=1;has_pos_weight=1"}}},
      [=](const Fields& attrs) { return sigmoid_cross_entropy_meaning(attrs, is_gradient); });
}

Parameter loss_reduction() {
  return choice_of("reduction", "what is made of the elements' losses", {"mean", "sum"});
}

Op mse_loss() {
  const auto meaning = [](const Fields& attrs) {
    const bool averages = attrs.text("reduction") == "mean";
    return Meaning{
        {.inputs = {{"x", kWhole}, {"target", kWhole}},
         .outputs = {{"loss", kPerGroup}},
         .formula = fmt::format("loss = {}(square(x - target))", attrs.text("reduction")),
         .axes = UsualAxes::kAll,
         .keepdims = false},
        {{[=](Real, Real, Real n, Real sum) { return averages ? sum / n : sum; }},
         {sum_of([](Real x, Real target) { return (target - x) * (target - x); })}}};
  };
  return make_op({.name = "mse_loss",
                  .summary = "The mean or the sum of the squared differences",
                  .attributes = {loss_reduction()},
                  .profiler_types = {{"MseLoss", "tt", {"reduction=mean"}, read_plain_loss},
                                     {"MSELossV2", "tt", {"reduction=mean"}, read_plain_loss}},
                  .examples = {{"37x83", "f32"}}},
                 meaning);
}

Op mse_loss_grad() {
  const auto meaning = [](const Fields& attrs) {
    const bool averages = attrs.text("reduction") == "mean";
    const auto dx = [=](Real x, Real target, Real dy, Real n) {
      return 2 * (x - target) * dy / (averages ? n : 1);
    };
    return Meaning{{.inputs = {{"x", kWhole}, {"target", kWhole}, {"dy", kOne, {}, "", about(30)}},
                    .outputs = {{"dx"}},
                    .formula = averages ? "dx = (x - target) * (2 * dy / count(x))"
                                        : "dx = (x - target) * (2 * dy)",
                    .axes = UsualAxes::kAll},
                   {{dx}}};
  };
  return make_op({.name = "mse_loss_grad",
                  .summary = "The gradient of mse_loss",
                  .attributes = {loss_reduction()},
                  .profiler_types = {{"MseLossGrad", "ttt", {"reduction=mean"}, read_plain_loss},
                                     {"MseLossGradV2", "ttt", {"reduction=mean"}, read_plain_loss}},
                  .aliases = {"mse_loss_backward"},
                  .examples = {{"37x83", "f32"}}},
                 meaning);
}

}  // namespace
}  // namespace rowwise

std::vector<Op> loss_ops() {
  using namespace rowwise;
  return {softmax_cross_entropy(),
          sparse_softmax_cross_entropy(),
          sigmoid_cross_entropy(/*is_gradient=*/false),
          sigmoid_cross_entropy(/*is_gradient=*/true),
          mse_loss(),
          mse_loss_grad()};
}

}  // namespace tiletune
