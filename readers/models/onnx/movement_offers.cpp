// Steps that move elements, by a rule or by indices.
#include <algorithm>

#include "base/text.h"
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

Offers pixel_offers(const Step& step) {
  return {Offer{step.type == "DepthToSpace" ? "depth_to_space" : "space_to_depth", operands(step)}
              .with("block", step.integer("blocksize", 1))
              .with("mode", canonical(step.text("mode", "DCR")))};
}

// The time depends on how close together the indices lie, which only the data tells.
Offer indexed(const char* op, const Step& step, std::int64_t axis) {
  return Offer{.op = op, .inputs = operands(step), .assumed = {"indices"}}.with("axis", axis);
}

// Exporters write x[:, 3] as a Gather.
Offers gather_offers(const Step& step) {
  const std::int64_t axis = axis_of(step);
  const std::optional<Number> index = step.input(1).scalar();
  if (!index) return {indexed("gather", step, axis)};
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
  const Offer pad = Offer{"pad", {operand(step)}}
                        .with("before", step.resolved.at("before"))
                        .with("after", step.resolved.at("after"));
  const std::string mode = step.text("mode", "constant");
  if (mode != "constant") return {pad.with("mode", mode)};
  const bool has_value = step.has_input(2) && element_count(step.shape(2)) != 0;
  require(!has_value || step.input(2).scalar(), "the value that it pads with is no constant");
  return {pad.with("value", has_value ? step.values(2).at(0) : step.number("value", 0))};
}

}  // namespace

Offers movement_offers(const Step& step) {
  const std::string& type = step.type;
  if (type == "Transpose")
    return {Offer{"transpose", operands(step)}.with("perm", step.resolved.at("perm"))};
  if (is_among(type, "DepthToSpace SpaceToDepth")) return pixel_offers(step);
  if (is_among(type, "Slice Crop")) {
    return {slice_offer(step, step.resolved.at("begin"), step.result_shape(),
                        step.resolved.at("step"))};
  }
  if (type == "Gather") return gather_offers(step);
  if (type == "GatherElements")
    return {indexed("gather_elements", step, axis_in(step.rank(), step.integer("axis", 0)))};
  if (type == "GatherND") {
    require(step.integer("batch_dims", 0) == 0 && step.shape(1).back() == 1,
            "the op gather indexes one axis only");
    return {indexed("gather", step, 0)};
  }
  if (type == "Split") return split_offers(step);
  if (type == "OneHot" && axis_of(step) == step.rank()) {
    const TensorType value{{1}, operand(step, 2).dtype};
    return {Offer{.op = "one_hot", .inputs = {operand(step), value, value}, .assumed = {"indices"}}
                .with("depth", step.result_shape().back())};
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
