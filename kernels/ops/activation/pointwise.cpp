#include "kernels/ops/activation/pointwise.h"

namespace tiletune::pointwise {

OpInfo info_of(const Pointwise& op) {
  OpInfo info{.name = op.name,
              .summary = op.summary,
              .attributes = op.attributes,
              .profiler_types = op.profiler_types,
              .aliases = op.aliases,
              .examples = {{"3x701", "f32"}}};
  if (op.takes_integers) {
    info.dtypes.insert(info.dtypes.end(), {DType::kI8, DType::kI32, DType::kI64});
    info.examples.push_back({"37", "i32"});
  }
  return info;
}

fused::Meaning meaning_of(const Pointwise& op) {
  const std::string result = op.inputs.size() == 1 ? "y" : op.name.ends_with("_grad") ? "dx" : "z";
  return {{op.inputs, {{result}}, fmt::format("{} = {}", result, op.formula)}, {{op.definition}}};
}

std::vector<Op> ops_of(const std::vector<Pointwise>& all) {
  std::vector<Op> ops;
  ops.reserve(all.size());
  for (const Pointwise& op : all) ops.push_back(fused::make_op(info_of(op), meaning_of(op)));
  return ops;
}

Op with_two_forms(Pointwise op, const Parameter& choice, const std::string& other_formula,
                  const fused::Term& other_definition) {
  op.attributes.push_back(choice);
  Pointwise other = op;
  other.formula = other_formula;
  other.definition = other_definition;
  OpInfo info = info_of(op);
  info.examples.push_back({"3x701", "f32", choice.name + '=' + choice.choices[1]});
  const fused::MeaningFor chosen = [=](const Fields& attrs) {
    return meaning_of(attrs.text(choice.name) == choice.choices[0] ? op : other);
  };
  return fused::make_op(std::move(info), chosen);
}

fused::Term of_x(Real (*function)(Real)) {
  return {[=](const Real* values) { return function(values[0]); }, 1};
}

Parameter approximate_attribute() {
  return choice_of("approximate", "form: with erf, or with tanh", {"none", "tanh"});
}

Parameter slope_attribute() {
  Parameter slope = fused::number_attribute("slope", "factor for negative x", 0.01);
  slope.alias = "negative_slope";
  return slope;
}

Parameter depth_attribute() {
  return fused::number_attribute("alpha", "depth that elu approaches below 0", 1);
}

Parameter steepness_attribute() {
  Parameter beta = fused::number_attribute("beta", "steepness of the curve", 1);
  beta.alias = "scale";
  return beta;
}

std::vector<Parameter> ramp_attributes() {
  return {fused::number_attribute("alpha", "slope of the ramp", 0.16666667),
          fused::number_attribute("beta", "height of the ramp at 0", 0.5)};
}

void read_mask(const Task::Operand& mask, const Task::Operand& data, Reading& reading) {
  if (mask.elements() != ceil_div(data.elements(), std::int64_t{8}))
    throw inexact("Shapes", "its mask does not have one bit for each element");
  reading.assumed.emplace_back("bit order");
}

}  // namespace tiletune::pointwise
