// Reductions, norms, and the fused ops of language models. The ops on the Rows pattern come first,
// since their baseline is the vendor's own call.
#include <algorithm>

#include "readers/models/onnx/offers.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

constexpr std::pair<const char*, const char*> kReductions[]{
    {"ArgMax", "arg_max"},
    {"ArgMin", "arg_min"},
    {"GlobalAveragePool ReduceMean", "mean"},
    {"GlobalAveragePool ReduceMean", "reduce_mean"},
    {"GlobalMaxPool ReduceMax", "reduce_max"},
    {"ReduceL1 ReduceL2", "lp_norm"},
    {"ReduceMin", "reduce_min"},
    {"ReduceSum", "reduce_sum"},
    {"ReduceSumSquare", "square_sum"},
};

const Shape& axes_of(const Step& step) {
  const Shape& axes = step.resolved.at("axes");
  require(!axes.empty(), "it reduces over no axis");
  return axes;
}

// For an op that works along one axis. Neighbouring axes are as good as one.
Offers along_one_axis(const char* op, const Step& step) {
  const Shape& axes = axes_of(step);
  if (axes.back() - axes[0] + 1 != std::ssize(axes)) return {};
  TensorType x = operand(step);
  x.shape[axes[0]] = extent_of(x.shape, axes[0], axes.back() + 1);
  x.shape.erase(x.shape.begin() + axes[0] + 1, x.shape.begin() + axes.back() + 1);
  const bool is_last = axes[0] + 1 == std::ssize(x.shape);
  return {Offer{op, {x}}.with("axis", is_last ? -1 : axes[0])};
}

Offers reduction_offers(const Step& step) {
  Offers all;
  for (const auto& [types, op] : kReductions) {
    if (!is_among(step.type, types)) continue;
    require(step.integer("select_last_index", 0) == 0, "the op finds the first of equal elements");
    Offer& offer = all.emplace_back(Offer{op, {operand(step)}}
                                        .with("axes", axes_of(step))
                                        .with("keepdims", step.integer("keepdims", 1)));
    if (offer.op == "lp_norm") offer = offer.with("p", step.type == "ReduceL1" ? 1 : 2);
  }
  return all;
}

Offers softmax_offers(const Step& step) {
  const bool is_plain = step.type == "Softmax";
  Offers all = is_plain ? along_one_axis("softmax", step) : Offers{};
  all.push_back(
      Offer{is_plain ? "softmax" : "log_softmax", {operand(step)}}.with("axes", axes_of(step)));
  return all;
}

// The vendor's norms always have their weights, so one that the node lacks is assumed neutral.
void add_weights(Offer& offer, const Step& step, const Shape& shape, std::size_t first,
                 const std::vector<const char*>& names) {
  for (std::size_t index = first; const char* name : names) {
    TensorType weight{shape, offer.inputs[0].dtype};
    if (step.has_input(index)) {
      // A constant is spread out once, before the model runs.
      require(
          step.input(index).is_constant || element_count(step.shape(index)) == element_count(shape),
          "a weight is broadcast");
      require(element_count(shape) % element_count(operand(step, index).shape) == 0);
      weight.dtype = operand(step, index).dtype;
    } else {
      offer.assumed.emplace_back(name);
    }
    offer.inputs.push_back(weight);
    ++index;
  }
}

Offers norm_offers(const Step& step) {
  const bool centers = step.type == "LayerNormalization";
  const Shape& axes = axes_of(step);
  const bool is_trailing = axes == axes_from(axes[0], step.rank());
  Shape weights(step.shape().begin() + axes[0], step.shape().end());
  for (const std::int64_t axis : axes_from(axes[0], step.rank())) {
    if (std::ranges::count(axes, axis) == 0) weights[axis - axes[0]] = 1;
  }
  Offer older = Offer{centers ? "layernorm" : "rmsnorm", {operand(step)}}.with("eps", step.eps);
  add_weights(older, step, weights, 1,
              centers ? std::vector{"gamma", "beta"} : std::vector{"gamma"});
  Offer general = older.with("axes", axes);
  general.op = centers ? "layer_norm" : "rms_norm";
  older.names_first_input_only = true;
  if (!is_trailing) return {general};
  return {older.with("axis", -std::ssize(axes)), general};
}

// ONNX Runtime's. Output 3 is the sum.
Offers skip_norm_offers(const Step& step) {
  const bool centers = step.type == "SkipLayerNormalization";
  Offer offer =
      Offer{centers ? "add_layer_norm" : "add_rms_norm", {operand(step, 0), operand(step, 1)}}.with(
          "eps", step.eps);
  add_weights(offer, step, {step.shape().back()}, 2,
              centers ? std::vector{"gamma", "beta"} : std::vector{"gamma"});
  const std::size_t bias = offer.inputs.size();
  if (step.has_input(bias)) offer.inputs.push_back(operand(step, bias));
  offer.results = {0, 3};
  return {offer};
}

Offers group_norm_offers(const Step& step) {
  if (step.type == "GroupNorm") {
    require(step.integer("channels_last", 1) == 0, "the op has its channels on axis 1, not last");
    require(step.integer("activation", 0) == 0, "it has an activation in it");
  }
  const std::int64_t channels = step.shape()[1];
  const bool is_by_channel = step.type == "InstanceNormalization";
  Offer older = Offer{"groupnorm", {operand(step)}}
                    .with("groups", is_by_channel ? channels : step.resolved.at("groups")[0])
                    .with("eps", step.eps);
  add_weights(older, step, {channels}, 1, {"gamma", "beta"});
  Offer general = older;
  general.op = "group_norm";
  older.names_first_input_only = true;
  return {older, general};
}

Offers batch_norm_offers(const Step& step) {
  require(step.integer("training_mode", 0) == 0, "it is in training mode");
  require(step.integer("spatial", 1) != 0, "it has statistics for each element, not each channel");
  return {Offer{"batch_norm", operands(step)}.with("eps", step.eps)};
}

Offers l2_norm_offers(const Step& step) {
  require(step.integer("p", 2) == 2, "the op divides by the Euclidean norm only");
  Offers all = along_one_axis("l2norm", step);
  if (!all.empty() && step.eps > 0) all[0] = all[0].with("eps", step.eps);
  return all;
}

// ONNX's own has x, cos and sin, and ONNX Runtime's has the positions second.
Offers rotary_embedding_offers(const Step& step) {
  require(!step.is_contrib && !step.has_input(3),
          "it also looks cos and sin up by position, which the op does not");
  throw Obstacle("its cos and sin are half as wide as those of the op");
}

}  // namespace

Offers row_offers(const Step& step) {
  const std::string& type = step.type;
  if (is_among(type, "Softmax LogSoftmax")) return softmax_offers(step);
  if (is_among(type, "LayerNormalization RMSNormalization SimplifiedLayerNormalization"))
    return norm_offers(step);
  if (is_among(type, "SkipLayerNormalization SkipSimplifiedLayerNormalization"))
    return skip_norm_offers(step);
  if (is_among(type, "GroupNorm GroupNormalization InstanceNormalization"))
    return group_norm_offers(step);
  if (type == "BatchNormalization") return batch_norm_offers(step);
  if (type == "LpNormalization") return l2_norm_offers(step);
  if (type == "RotaryEmbedding") return rotary_embedding_offers(step);
  if (type == "Rotary") return {Offer{"rotary", operands(step)}.with("mode", "halves")};
  if (type == "SwiGlu") return {{"swiglu", operands(step)}};
  return reduction_offers(step);
}

}  // namespace tiletune::net
