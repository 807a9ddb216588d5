#include "kernels/npu/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace tiletune {
namespace {

OperatorAttribute::Type attribute_type(Parameter::Kind kind) {
  using enum OperatorAttribute::Type;
  switch (kind) {
    case Parameter::Kind::kInteger:
      return kInt;
    case Parameter::Kind::kSwitch:
      return kBool;
    case Parameter::Kind::kPositiveReal:
    case Parameter::Kind::kReal:
      return kFloat;
    default:
      return kString;
  }
}

}  // namespace

OperatorAttribute::OperatorAttribute(const Parameter& parameter)
    : Parameter(parameter), type(attribute_type(parameter.kind)) {}

OperatorInterface::OperatorInterface(const OpInfo& info)
    : attributes(info.attributes.begin(), info.attributes.end()) {}

void OperatorInterface::allow_uniform_types(const OpInfo& info, const Features& chip) {
  for (const DType type : info.dtypes) {
    if (type != DType::kBf16 || chip.bf16)
      combinations.emplace_back(inputs.size() + outputs.size(), type);
  }
}

OperatorAttribute& OperatorInterface::attribute(std::string_view name) {
  return attributes.at(std::ranges::find(attributes, name, &Parameter::name) - attributes.begin());
}

std::vector<std::string> OperatorInterface::input_names() const {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &Input::name);
  return names;
}

bool OperatorInterface::is_list(std::string_view name) const {
  return std::ranges::count(lists, name) != 0;
}

std::string float_literal(float value) {
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0F" : "F");
}

}  // namespace tiletune
