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
  if (attribute.type == kString) return "'" + inside + "'";
  return inside.empty() ? "[]" : inside;
}

// The same for an input or an output. The binding keeps each as a list.
struct TensorCrossing {
  const char* in_schema;
  const char* type;
  const char* to_list;
  const char* to_aclnn;
  const char* from_list;
};

TensorCrossing crossing_of(const OperatorInterface& interface,
                           const OperatorInterface::Input& port) {
  if (interface.is_list(port.name))
    return {"Tensor[]", "at::TensorList", "{}.vec()", "tensors", ""};
  if (port.is_optional) {
    return {"Tensor?", "std::optional<at::Tensor>", "host::Tensors{{{}.value_or(at::Tensor())}}",
            "tensor", "[0]"};
  }
  return {"Tensor", "at::Tensor", "host::Tensors{{{}}}", "tensor", "[0]"};
}

// An input and an output of one name are one tensor, which is changed in place.
bool is_updated(const OperatorInterface& interface, const std::string& name) {
  return std::ranges::count(interface.input_names(), name) != 0 &&
         std::ranges::count(interface.outputs, name) != 0;
}

std::string schema_type(const OperatorInterface& interface, const OperatorInterface::Input& port) {
  return crossing_of(interface, port).in_schema +
         (is_updated(interface, port.name) ? fmt::format("({}!)", port.name) : "");
}

// One stands alone.
std::string as_tuple(const std::vector<std::string>& parts, const char* tuple) {
  return parts.size() == 1 ? parts[0] : fmt::format(fmt::runtime(tuple), fmt::join(parts, ", "));
}

}  // namespace

std::string pytorch_schema(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::vector<std::string> parameters, results;
  for (const OperatorInterface::Input& input : interface.inputs) {
    parameters.push_back(fmt::format("{} {}{}", schema_type(interface, input), input.name,
                                     input.is_optional ? "=None" : ""));
  }
  for (const std::string& output : interface.outputs)
    results.push_back(schema_type(interface, {output}));
  for (const OperatorAttribute& one : interface.attributes) {
    parameters.push_back(fmt::format("{} {}{}", crossing_of(one).in_schema, one.name,
                                     one.is_required() ? "" : "=" + schema_default(one)));
  }
  return fmt::format("{}({}) -> {}", op.info.name, fmt::join(parameters, ", "),
                     as_tuple(results, "({})"));
}

std::vector<FileText> pytorch_files(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::vector<std::string> parameters, inputs, arguments, outputs, results;
  std::string members;
  for (const OperatorInterface::Input& input : interface.inputs) {
    const TensorCrossing crossing = crossing_of(interface, input);
    parameters.push_back(
        fmt::format(fmt::runtime(interface.is_list(input.name) ? "{} {}" : "const {}& {}"),
                    crossing.type, input.name));
    arguments.push_back(fmt::format("launch.{}(inputs[{}])", crossing.to_aclnn, inputs.size()));
    inputs.push_back(fmt::format(fmt::runtime(crossing.to_list), input.name));
  }
  for (const OperatorAttribute& one : interface.attributes) {
    const Crossing crossing = crossing_of(one);
    parameters.push_back(fmt::format("{} {}", crossing.parameter, one.name));
    members += fmt::format("  op.{} = {};\n", one.name,
                           fmt::format(fmt::runtime(crossing.to_member), one.name));
    arguments.push_back(fmt::format(fmt::runtime(crossing.to_aclnn), one.name));
  }
  for (std::size_t i = 0; i < interface.outputs.size(); ++i) {
    const TensorCrossing crossing = crossing_of(interface, {interface.outputs[i]});
    results.emplace_back(interface.is_list(interface.outputs[i]) ? "host::Tensors" : crossing.type);
    outputs.push_back(fmt::format("outputs[{}]{}", i, crossing.from_list));
    if (is_updated(interface, interface.outputs[i])) continue;  // aclnn takes it once
    arguments.push_back(fmt::format("launch.{}(outputs[{}])", crossing.to_aclnn, i));
  }
  const std::map<std::string, std::string> values{
      {"NAME", op.info.name},
      {"OP", op.identifier()},
      {"TYPE", op.type()},
      {"ENTRY", op.entry()},
      {"SCHEMA", pytorch_schema(op)},
      {"RESULT", as_tuple(results, "std::tuple<{}>")},
      {"PARAMETERS", fmt::to_string(fmt::join(parameters, ",\n    "))},
      {"MEMBERS", members},
      {"INPUTS", fmt::to_string(fmt::join(inputs, ", "))},
      {"ARGUMENTS", fmt::to_string(fmt::join(arguments, ",\n               "))},
      {"OUTPUTS", as_tuple(outputs, "{{{}}}")}};
  return {{"pytorch/binding.cpp", filled_template("npu/binding.cpp", values)},
          {"pytorch/tiletune_torch.h", filled_template("npu/torch.h", {})},
          {fmt::format("pytorch/{}.py", op.entry()), filled_template("npu/module.py", values)}};
}

}  // namespace tiletune
