// Reductions, norms and losses.
#include <algorithm>
#include <numeric>

#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

void give_reduced(Step& step, const Shape& axes, bool keeps_axes, Element element) {
  Shape shape = with_ones_at(step.shape(), axes);
  for (auto axis = axes.rbegin(); !keeps_axes && axis != axes.rend(); ++axis)
    shape.erase(shape.begin() + *axis);
  step.give(0, shape, element);
  step.resolved["axes"] = axes;
}

void reduce(Step& step) {
  Shape axes = axes_in(step.rank(), step.list("axes", 1));
  if (axes.empty() && step.integer("noop_with_empty_axes", 0) == 0)
    axes = axes_from(0, step.rank());
  give_reduced(step, axes, step.integer("keepdims", 1) != 0, step.input(0).element);
  const std::int64_t results = element_count(step.result_shape());
  const bool only_folds = is_among(step.type, "ReduceSum ReduceProd ReduceMax ReduceMin");
  step.is_view =
      results == element_count(step.shape()) && (only_folds || step.type == "ReduceMean");
  if (results != 1 || !only_folds) return;
  step.fold(0, [&](const Shape&) {
    const Numbers& all = step.values(0);
    if (step.type == "ReduceSum") return std::accumulate(all.begin(), all.end(), Number{0});
    if (step.type == "ReduceProd")
      return std::accumulate(all.begin(), all.end(), Number{1}, std::multiplies{});
    require(!all.empty());
    return step.type == "ReduceMax" ? std::ranges::max(all) : std::ranges::min(all);
  });
}

void global_pool(Step& step) {
  const std::int64_t shift = step.integer("channels_last", 0) != 0 ? 1 : 0;
  give_reduced(step, axes_from(2 - shift, step.rank() - shift), true, step.input(0).element);
  step.is_view = step.result_shape() == step.shape();
}

std::int64_t own_axis(const Step& step, std::int64_t otherwise) {
  return axis_in(step.rank(), step.integer("axis", otherwise));
}

void arg_extreme(Step& step) {
  give_reduced(step, {own_axis(step, 0)}, step.integer("keepdims", 1) != 0, Element::kI64);
}

void top_k(Step& step) {
  Shape shape = step.shape();
  shape[own_axis(step, -1)] = step.list("k", 1).at(0);
  step.give(0, shape);
  step.give(1, shape, Element::kI64);
  step.resolved["axes"] = {own_axis(step, -1)};
}

void softmax(Step& step) {
  step.give(0, step.shape());
  const bool flattens = step.opset < 13 && step.type != "LpNormalization";
  step.resolved["axes"] =
      flattens ? axes_from(own_axis(step, 1), step.rank()) : Shape{own_axis(step, -1)};
}

void give_norm(Step& step, std::int64_t first_axis, Number usual_eps) {
  const Shape& axes = step.resolved["axes"] = axes_from(first_axis, step.rank());
  step.eps = step.number("epsilon", usual_eps);
  step.give(0, step.shape());
  for (const std::size_t statistic : {1, 2})
    step.give(statistic, with_ones_at(step.shape(), axes), Element::kF32);
}

void trailing_norm(Step& step) { give_norm(step, own_axis(step, -1), 1e-5); }

void skip_norm(Step& step) {
  give_norm(step, axis_in(step.rank(), -1), 1e-12);
  step.give(3, step.shape());
}

void channel_norm(Step& step) {
  require(step.rank() >= 2);
  step.eps = step.number("epsilon", 1e-5);
  step.give(0, step.shape());
  for (std::size_t i = 1; i < step.outputs.size(); ++i)
    step.give(i, step.type == "SkipGroupNorm" ? step.shape() : Shape{step.shape()[1]});
  step.resolved["groups"] = {step.integer("num_groups", step.integer("groups", 1))};
}

void embedding_norm(Step& step) {
  const Shape shape{step.shape().at(0), step.shape().at(1), step.shape(2).at(1)};
  step.give(0, shape, step.input(2).element);
  step.give(1, {shape[0]}, Element::kI32);
  step.give(2, shape, step.input(2).element);
}

void loss(Step& step) {
  step.give(0, step.text("reduction", "mean") == "none" ? step.shape(1) : Shape{});
  step.give(1, step.shape());
}

}  // namespace

std::vector<Rule> row_rules() {
  return {
      {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
       "ReduceSum ReduceSumSquare",
       reduce},
      {"GlobalAveragePool GlobalLpPool GlobalMaxPool QLinearGlobalAveragePool", global_pool},
      {"ArgMax ArgMin", arg_extreme},
      {"TopK", top_k},
      {"LogSoftmax LpNormalization Softmax", softmax},
      {"LayerNormalization RMSNormalization SimplifiedLayerNormalization", trailing_norm},
      {"SkipLayerNormalization SkipSimplifiedLayerNormalization", skip_norm},
      {"BatchNormalization GroupNorm GroupNormalization InstanceNormalization SkipGroupNorm",
       channel_norm},
      {"EmbedLayerNormalization", embedding_norm},

      {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss},
  };
}

}  // namespace tiletune::net
