#include "readers/models/onnx/chains.h"

#include <algorithm>

#include "readers/models/onnx/rules.h"
#include "readers/models/onnx/spellings.h"

namespace tiletune::net {
namespace {

// Throws an Obstacle if there is none.
const Step& step_in(const Match& match, std::string_view types) {
  const auto found = std::ranges::find_if(
      match.chain, [&](const Step* one) { return is_among(one->type, types); });
  require(found != match.chain.end());
  return **found;
}

// Those of all its reductions, whose results must broadcast back.
Shape reduced_axes(const Match& match) {
  constexpr std::string_view kReductions =
      "GlobalAveragePool ReduceL2 ReduceMax ReduceMean ReduceSum";
  const Shape& axes = step_in(match, kReductions).resolved.at("axes");
  for (const Step* one : match.chain) {
    if (!is_among(one->type, kReductions)) continue;
    require(one->resolved.at("axes") == axes && !axes.empty());
    require(one->result_shape() == with_ones_at(*match["x"]->shape, axes));
  }
  return axes;
}

// A weight has a number for each position on these axes, and on no other.
void require_weights(const Match& match, const Shape& axes) {
  const Shape& x = *match["x"]->shape;
  Shape wanted(x.size(), 1);
  for (const std::int64_t axis : axes) wanted.at(axis) = x.at(axis);
  for (const Tensor* weight : {match["gamma"], match["beta"]})
    require(weight == nullptr || broadcast(*weight->shape, Shape(x.size(), 1)) == wanted);
}

// Makes the last step a norm or a softmax of x.
void become_row_op(Step& last, const Match& match, const std::string& type, const Shape& axes,
                   Number eps) {
  require(match["x"]->shape == last.outputs[0]->shape &&
          match["x"]->element == last.outputs[0]->element);
  require(replace_chain(last, match.chain, type, {match["x"], match["gamma"], match["beta"]}));
  last.resolved = {{"axes", axes}};
  last.eps = eps;
}

Number eps_in(const Match& match) {
  const Number eps = match["eps"]->scalar().value_or(0);
  require(eps > 0);
  return eps;
}

void become_norm(Step& last, const Match& match, const char* type) {
  const Shape axes = reduced_axes(match);
  require_weights(match, axes);
  become_row_op(last, match, type, axes, eps_in(match));
}

void layer_norm(Step& last, const Match& match) { become_norm(last, match, "LayerNormalization"); }
void rms_norm(Step& last, const Match& match) { become_norm(last, match, "RMSNormalization"); }
void l2_norm(Step& last, const Match& match) { become_norm(last, match, "LpNormalization"); }

void group_norm(Step& last, const Match& match) {
  const Step& inner = step_in(match, "InstanceNormalization");
  const Shape& x = *match["x"]->shape;
  const std::int64_t groups = inner.shape()[1];
  require(x.size() >= 2 && inner.shape()[0] == x[0] && groups > 0 && x[1] % groups == 0);
  require(inner.input(1).is_constant && inner.input(2).is_constant);
  require_weights(match, {1});
  become_row_op(last, match, "GroupNormalization", {}, inner.eps);
  last.resolved["groups"] = {groups};
}

void spelt_softmax(Step& last, const Match& match) {
  become_row_op(last, match, "Softmax", reduced_axes(match), 0);
}

// Before opset 13, the axis had to be moved to the end and back.
void turned_softmax(Step& last, const Match& match) {
  const Step& inner = step_in(match, "Softmax LogSoftmax");
  require(last.type == "Transpose" && inner.resolved.at("axes").size() == 1);
  const Step* const first = inner.input(0).maker;
  require(first != nullptr && first->type == "Transpose");
  const Shape& there = first->resolved.at("perm");
  const Shape& back = last.resolved.at("perm");
  for (std::int64_t axis = 0; axis < std::ssize(back); ++axis)
    require(there.at(back[axis]) == axis);
  become_row_op(last, match, inner.type, {there.at(inner.resolved.at("axes")[0])}, 0);
}

// The tensor whose last axis these are the halves of, or null. Adds what cuts it to the chain.
Tensor* whole_of(const Tensor& first, const Tensor& second, Chain& chain) {
  if (first.shape != second.shape || first.shape->empty() || &first == &second) return nullptr;
  Shape shape = *first.shape;
  shape.back() *= 2;
  Shape begin(shape.size(), 0);
  for (std::size_t part = 0; const Tensor* half : {&first, &second}) {
    const Step* const cut = half->maker;
    if (cut == nullptr || !cut->failure.empty() || !is_among(cut->type, "Split Slice"))
      return nullptr;
    const bool is_there = cut->type == "Split"
                              ? cut->outputs.size() == 2 && cut->outputs[part++] == half
                              : cut->resolved.at("begin") == begin &&
                                    cut->resolved.at("step") == Shape(shape.size(), 1);
    if (!is_there || cut->shape() != shape || cut->inputs[0] != first.maker->inputs[0])
      return nullptr;
    begin.back() = shape.back() / 2;
  }
  chain.insert({first.maker, second.maker});
  return first.maker->inputs[0];
}

void rotary(Step& last, const Match& match) {
  Chain chain = match.chain;
  Tensor* const x = match["x"];
  require(whole_of(*match["first"], *match["second"], chain) == x);
  require(step_in(match, "Concat").result_shape() == x->shape &&
          x->shape == last.outputs[0]->shape);
  require(x->element == last.outputs[0]->element);
  require(replace_chain(last, chain, "Rotary", {x, match["cos"], match["sin"]}));
}

void gated(Step& last, const Match& match) {
  Tensor* const gate = match["gate"];
  Tensor* const value = match["value"];
  require(gate->shape == value->shape && gate->shape == last.outputs[0]->shape &&
          !value->is_constant);
  require(gate->element == value->element && gate->element == last.outputs[0]->element);
  const std::string curve = step_in(match, "Silu Gelu FastGelu").type;
  const auto joins_halves = [&](const Tensor& first, const Tensor& second,
                                const std::string& type) {
    Chain with_cuts = match.chain;
    Tensor* const both = whole_of(first, second, with_cuts);
    return both != nullptr && replace_chain(last, with_cuts, type, {both});
  };
  const std::string glu = curve == "Silu" ? "SwiGlu" : curve == "Gelu" ? "GeGlu" : "FastGeGlu";
  if (joins_halves(*gate, *value, glu)) {
    last.resolved["gate"] = {0};
  } else if (curve != "Silu" && joins_halves(*value, *gate, glu)) {
    last.resolved["gate"] = {1};
  } else {
    require(replace_chain(last, match.chain, "Gated" + curve, {gate, value}));
  }
}

// Each throws an Obstacle if the match is not the op after all.
constexpr std::pair<const char*, void (*)(Step&, const Match&)> kChains[]{
    {"layer_norm", layer_norm}, {"rms_norm", rms_norm},
    {"group_norm", group_norm}, {"l2_norm", l2_norm},
    {"softmax", spelt_softmax}, {"turned_softmax", turned_softmax},
    {"rotary", rotary},         {"gated", gated}};

void fuse_spelling(Step& last) {
  if (!is_among(last.type, "Add Cast Div Mul Reshape Transpose")) return;
  for (const auto& [op, become] : kChains) {
    for (const Match& match : matches_of(op, last.outputs[0])) {
      if (obstacle_to([&, become = become] { become(last, match); }).empty()) return;
    }
  }
}

}  // namespace

bool is_float_cast(const Step& step) {
  return step.type == "Cast" && step.failure.empty() && is_float(step.input(0).element) &&
         is_float(step.outputs[0]->element);
}

bool replace_chain(Step& last, const Chain& chain, const std::string& type,
                   std::vector<Tensor*> inputs) {
  std::map<const Tensor*, std::size_t> inner_readers;
  for (const Step* step : chain) {
    for (const Tensor* one : step->inputs) ++inner_readers[one];
  }
  for (const Step* step : chain) {
    for (const Tensor* one : step->outputs) {
      if (step != &last &&
          (one->readers != inner_readers[one] || std::ranges::count(inputs, one) != 0))
        return false;
    }
  }
  std::int64_t nodes = 0;
  for (Step* step : chain) {
    nodes += step->is_view ? 0 : step->nodes;
    step->is_absorbed = step != &last;
    for (Tensor* one : step->inputs) {
      if (one != nullptr) --one->readers;
    }
  }
  for (Tensor* one : inputs) {
    if (one != nullptr) ++one->readers;
  }
  last.type = type;
  last.inputs = std::move(inputs);
  last.attributes.clear();
  last.is_view = false;
  last.nodes = nodes;
  return true;
}

// From the end, so that a chain is met before the shorter ones that it starts with.
void fuse_chains(Trace& trace) {
  for (const auto fuse : {fuse_curve, fuse_spelling}) {
    const std::vector<Step*> steps = trace.live_steps();
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      if (!(*step)->is_absorbed && (*step)->failure.empty()) obstacle_to([&] { fuse(**step); });
    }
  }
}

}  // namespace tiletune::net
