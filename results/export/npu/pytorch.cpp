// The binding to PyTorch, through the aclnn functions that the vendor's build makes of an OpDef.
#include <fmt/format.h>

#include "results/export/npu/parts.h"

namespace tiletune {
namespace {

// How each type of attribute crosses from PyTorch to the operator's struct, and on to aclnn.
struct Crossing {
  const char* in_schema;
  const char* parameter;
  const char* to_member;
  const char* to_aclnn;
};

Crossing crossing_of(const OperatorAttribute& attribute) {
  constexpr auto kCrossings = std::to_array<Crossing>({
      {"int", "int64_t", "{}", "op.{}"},
      {"bool", "bool", "{}", "op.{}"},
      {"float", "double", "static_cast<float>({})", "op.{}"},
      {"str", "std::string", "std::move({})", "op.{}.data()"},
      {"int[1]", "at::IntArrayRef", "{}.vec()", "launch.list(op.{})"},
  });
  return kCrossings.at(static_cast<std::size_t>(attribute.type));
}

std::string schema_default(const OperatorAttribute& attribute) {
  using enum OperatorAttribute::Type;
  const std::string literal = default_literal(attribute);
  if (attribute.type == kBool) return literal == "true" ? "True" : "False";
  if (attribute.type == kFloat) return literal.substr(0, literal.size() - 1);
  if (attribute.type == kInt) return literal;
  const std::string inside = literal.substr(1, literal.size() - 2);
  return attribute.type == kString ? "'" + inside + "'" : inside;
}

std::string repeated_type(const char* type, std::size_t count, const char* tuple) {
  return count == 1 ? type
                    : fmt::format(fmt::runtime(tuple), fmt::join(std::vector(count, type), ", "));
}

}  // namespace

std::string pytorch_schema(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::vector<std::string> parameters;
  for (const OperatorInterface::Input& input : interface.inputs)
    parameters.push_back(input.is_optional ? fmt::format("Tensor? {}=None", input.name)
                                           : "Tensor " + input.name);
  for (const OperatorAttribute& one : interface.attributes) {
    parameters.push_back(fmt::format("{} {}{}", crossing_of(one).in_schema, one.name,
                                     one.is_required() ? "" : "=" + schema_default(one)));
  }
  return fmt::format("{}({}) -> {}", op.info.name, fmt::join(parameters, ", "),
                     repeated_type("Tensor", interface.outputs.size(), "({})"));
}

std::vector<FileText> pytorch_files(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::vector<std::string> parameters, inputs, arguments, outputs;
  std::string members;
  for (const OperatorInterface::Input& input : interface.inputs) {
    parameters.push_back(fmt::format("const {}& {}",
                                     input.is_optional ? "std::optional<at::Tensor>" : "at::Tensor",
                                     input.name));
    arguments.push_back(fmt::format("launch.tensor(inputs[{}])", inputs.size()));
    inputs.push_back(input.name + (input.is_optional ? ".value_or(at::Tensor())" : ""));
  }
  for (const OperatorAttribute& one : interface.attributes) {
    const Crossing crossing = crossing_of(one);
    parameters.push_back(fmt::format("{} {}", crossing.parameter, one.name));
    members += fmt::format("  op.{} = {};\n", one.name,
                           fmt::format(fmt::runtime(crossing.to_member), one.name));
    arguments.push_back(fmt::format(fmt::runtime(crossing.to_aclnn), one.name));
  }
  for (std::size_t i = 0; i < interface.outputs.size(); ++i) {
    outputs.push_back(fmt::format("outputs[{}]", i));
    arguments.push_back(fmt::format("launch.tensor(outputs[{}])", i));
  }
  const std::map<std::string, std::string> values{
      {"NAME", op.info.name},
      {"OP", op.identifier()},
      {"TYPE", op.type()},
      {"ENTRY", op.entry()},
      {"SCHEMA", pytorch_schema(op)},
      {"RESULT", repeated_type("at::Tensor", outputs.size(), "std::tuple<{}>")},
      {"PARAMETERS", fmt::to_string(fmt::join(parameters, ",\n    "))},
      {"MEMBERS", members},
      {"INPUTS", fmt::to_string(fmt::join(inputs, ", "))},
      {"ARGUMENTS", fmt::to_string(fmt::join(arguments, ",\n               "))},
      {"OUTPUTS",
       outputs.size() == 1 ? outputs[0] : fmt::format("{{{}}}", fmt::join(outputs, ", "))}};
  return {{"pytorch/binding.cpp", filled_template("npu/binding.cpp", values)},
          {"pytorch/tiletune_torch.h", filled_template("npu/torch.h", {})},
          {fmt::format("pytorch/{}.py", op.entry()), filled_template("npu/module.py", values)}};
}

}  // namespace tiletune
