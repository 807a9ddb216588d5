// Steps that move elements, by a rule or by indices.
#include <algorithm>

#include "readers/models/onnx/offers.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

std::int64_t axis_of(const Step& step) { return step.resolved.at("axes").at(0); }

Offer slice_offer(const Step& step, const Shape& begin, const Shape& size, const Shape& stride) {
  return Offer{"slice", {operand(step)}}
      .with("begin", begin)
      .with("size", size)
      .with("step", stride);
}

Offers transpose_offers(const Step& step) {
  TensorType x = operand(step);
  if (step.resolved.contains("shape")) x.shape = step.resolved.at("shape");
  return {Offer{"transpose", {x}}.with("perm", step.resolved.at("perm"))};
}

// Exporters write x[:, 3] as a Gather.
Offers gather_offers(const Step& step) {
  const std::int64_t axis = axis_of(step);
  const std::optional<Number> index = step.input(1).scalar();
  if (!index) return {Offer{"gather", operands(step), {}, {0}, {"indices"}}.with("axis", axis)};
  Shape begin(step.rank(), 0);
  begin[axis] = axis_in(step.shape()[axis], whole(*index));
  return {slice_offer(step, begin, with_ones_at(step.shape(), {axis}), Shape(step.rank(), 1))};
}

Offers split_offers(const Step& step) {
  Offer offer = Offer{"split", {operand(step)}}
                    .with("axis", axis_of(step))
                    .with("sizes", step.resolved.at("sizes"));
  for (std::size_t part = 1; part < step.outputs.size(); ++part) offer.results.push_back(part);
  return {offer};
}

Offers pad_offers(const Step& step) {
  const std::string mode = step.text("mode", "constant");
  if (mode != "constant") throw Obstacle("the op pads with a constant, and its mode is " + mode);
  const bool has_value = step.has_input(2) && element_count(step.shape(2)) != 0;
  require(!has_value || step.input(2).scalar(), "the value that it pads with is no constant");
  return {Offer{"pad", {operand(step)}}
              .with("before", step.resolved.at("before"))
              .with("after", step.resolved.at("after"))
              .with("value", has_value ? step.values(2).at(0) : step.number("value", 0))};
}

}  // namespace

Offers movement_offers(const Step& step) {
  const std::string& type = step.type;
  if (is_among(type, "Transpose DepthToSpace SpaceToDepth")) return transpose_offers(step);
  if (is_among(type, "Slice Crop")) {
    return {slice_offer(step, step.resolved.at("begin"), step.result_shape(),
                        step.resolved.at("step"))};
  }
  if (type == "Gather") return gather_offers(step);
  if (type == "Split") return split_offers(step);
  if (type == "OneHot" && axis_of(step) == step.rank()) {
    const TensorType value{{1}, operand(step, 2).dtype};
    return {
        Offer{"one_hot", {operand(step), value, value}}.with("depth", step.result_shape().back())};
  }
  if (type == "Pad") return pad_offers(step);
  if (type == "Concat") return {Offer{"concat", operands(step)}.with("axis", axis_of(step))};
  if (type == "Expand")
    return {Offer{"broadcast_to", {operand(step)}}.with("to", step.result_shape())};
  if (type == "Tile")
    return {Offer{"tile", {operand(step)}}.with("multiples", step.resolved.at("repeats"))};
  return {};
}

}  // namespace tiletune::net
