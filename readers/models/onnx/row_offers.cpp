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

const std::vector<std::string> kGamma{"gamma"};
const std::vector<std::string> kGammaAndBeta{"gamma", "beta"};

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
    if (step.type.starts_with("Arg")) offer = offer.with("to", "i64");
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

// Those that the step has, from its input `first` on.
Offer with_weights(Offer offer, const Step& step, const Shape& shape, std::size_t first,
                   const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!step.has_input(first + i)) {
      offer = offer.with("has_" + names[i], 0);
      continue;
    }
    // A smaller constant is spread out once, before the model runs.
    const TensorType weight = operand(step, first + i);
    const std::int64_t given = element_count(weight.shape);
    require(given > 0 && element_count(shape) % given == 0);
    require(given == element_count(shape) || step.input(first + i).is_constant,
            "a weight is broadcast");
    offer.inputs.push_back({shape, weight.dtype});
  }
  return offer;
}

// The same work for an op on the Rows pattern, which always has its weights.
Offer on_rows(const char* op, const Offer& general, const Step& step) {
  return Offer{.op = op, .inputs = general.inputs, .names_first_input_only = true}.with("eps",
                                                                                        step.eps);
}

Offers norm_offers(const Step& step) {
  const bool centers = step.type == "LayerNormalization";
  const Shape& axes = axes_of(step);
  Shape weights(step.rank() - axes[0], 1);
  for (const std::int64_t axis : axes) weights[axis - axes[0]] = step.shape()[axis];
  const Offer general = with_weights({centers ? "layer_norm" : "rms_norm", {operand(step)}}, step,
                                     weights, 1, centers ? kGammaAndBeta : kGamma)
                            .with("eps", step.eps)
                            .with("axes", axes)
                            .with("saves", "none");
  if (axes != axes_from(axes[0], step.rank())) return {general};
  return {on_rows(centers ? "layernorm" : "rmsnorm", general, step).with("axis", -std::ssize(axes)),
          general};
}

// ONNX Runtime's. A bias may follow the weights, and output 3 is the sum.
Offers skip_norm_offers(const Step& step) {
  const bool centers = step.type == "SkipLayerNormalization";
  const std::size_t bias = centers ? 4 : 3;
  require(!centers || step.has_input(3), "it has no beta");
  require(centers || !step.has_input(bias), "it adds a bias first, which the op does not");
  Offer offer =
      Offer{centers ? "add_layer_norm" : "add_rms_norm", operands(step)}.with("eps", step.eps);
  offer.results = {0, 3};
  if (!centers) return {offer};
  const bool saves_sum = step.outputs.size() > 3 && step.outputs[3]->readers != 0;
  return {
      offer.with("has_bias", step.has_input(bias) ? 1 : 0).with("saves_sum", saves_sum ? 1 : 0)};
}

Offers group_norm_offers(const Step& step) {
  require(step.type != "GroupNorm" || step.integer("channels_last", 1) == 0,
          "the op has its channels on axis 1, not last");
  const std::int64_t channels = step.shape()[1];
  const std::int64_t groups =
      step.type == "InstanceNormalization" ? channels : step.resolved.at("groups")[0];
  const Offer general =
      with_weights({"group_norm", {operand(step)}}, step, {channels}, 1, kGammaAndBeta)
          .with("eps", step.eps)
          .with("groups", groups)
          .with("saves", "none");
  if (step.integer("activation", 0) != 0) return {general.with("activation", "silu")};
  return {on_rows("groupnorm", general, step).with("groups", groups), general};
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

Offers top_k_offers(const Step& step) {
  require(axes_of(step)[0] + 1 == step.rank(), "the op works along the last axis only");
  return {Offer{.op = "top_k", .inputs = {operand(step)}, .results = {0, 1}}
              .with("k", step.result_shape().back())
              .with("largest", step.integer("largest", 1))};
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
  require(type != "RotaryEmbedding", "its cos and sin are half as wide as those of the op rotary");
  if (type == "TopK") return top_k_offers(step);
  if (type == "Rotary") return {Offer{"rotary", operands(step)}.with("mode", "halves")};
  if (type == "SwiGlu") return {{"swiglu", operands(step)}};
  if (is_among(type, "GeGlu FastGeGlu")) {
    return {Offer{"geglu", operands(step)}
                .with("approximate", type == "GeGlu" ? "none" : "tanh")
                .with("gate", step.resolved.at("gate")[0] == 0 ? "first" : "second")};
  }
  return reduction_offers(step);
}

}  // namespace tiletune::net
