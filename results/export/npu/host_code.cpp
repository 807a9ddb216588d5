// What op_host/ holds beside the table.
#include <fmt/format.h>

#include "base/text.h"
#include "results/export/npu/parts.h"

namespace tiletune {
namespace {

using AttributeType = OperatorAttribute::Type;

// By AttributeType.
constexpr std::array kMemberTypes{"int64_t", "bool", "float", "std::string", "Extents"};
constexpr std::array kOpDefTypes{"Int", "Bool", "Float", "String", "ListInt"};

struct ElementNames {
  const char* ours;
  const char* vendors;
};

ElementNames names_of(DType type) {
  static const std::map<DType, ElementNames> kNames{
      {DType::kF16, {"kF16", "ge::DT_FLOAT16"}}, {DType::kBf16, {"kBf16", "ge::DT_BF16"}},
      {DType::kF32, {"kF32", "ge::DT_FLOAT"}},   {DType::kI8, {"kI8", "ge::DT_INT8"}},
      {DType::kU8, {"kU8", "ge::DT_UINT8"}},     {DType::kI16, {"kI16", "ge::DT_INT16"}},
      {DType::kU16, {"kU16", "ge::DT_UINT16"}},  {DType::kI32, {"kI32", "ge::DT_INT32"}},
      {DType::kU32, {"kU32", "ge::DT_UINT32"}},  {DType::kI64, {"kI64", "ge::DT_INT64"}},
      {DType::kBool, {"kBool", "ge::DT_BOOL"}}};
  return kNames.at(type);
}

// The statement that refuses a bad value, if there is such a thing.
std::string value_check(const OperatorAttribute& one) {
  if (one.kind == Parameter::Kind::kInteger && one.type == AttributeType::kInt)
    return fmt::format("    require_within(\"{0}\", {0}, {1}, {2});\n", one.name, one.least,
                       one.most);
  if (one.kind == Parameter::Kind::kPositiveReal) {
    return fmt::format(
        "    require({0} {1} 0 && std::isfinite({0}), \"{0} must be positive, not \", {0});\n",
        one.name, one.fallback ? ">" : ">=");
  }
  if (!one.is_option || one.choices.empty()) return "";
  return fmt::format("    require_among(\"{0}\", {0}, {{\"{1}\"}});\n", one.name,
                     fmt::join(one.choices, "\", \""));
}

std::string operator_struct(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::string members, visits, checks;
  std::vector<std::string> options, inputs, outputs, combinations, lists;
  for (const OperatorAttribute& one : interface.attributes) {
    members +=
        fmt::format("  {} {} = {};  // {}\n", kMemberTypes.at(static_cast<std::size_t>(one.type)),
                    one.name, default_literal(one), one.meaning);
    visits += fmt::format("    visit({});\n", one.name);
    checks += value_check(one);
    if (one.is_option)
      options.push_back(fmt::format("\"{0}{1}=\", {1}", options.empty() ? "" : " ", one.name));
  }
  for (const OperatorInterface::Input& input : interface.inputs)
    inputs.push_back(
        fmt::format("{}(\"{}\")", input.is_optional ? "optional" : "required", input.name));
  for (const std::string& output : interface.outputs)
    outputs.push_back(fmt::format("required(\"{}\")", output));
  for (const std::string& list : interface.lists) lists.push_back(c_string(list));
  for (const std::vector<DType>& types : interface.combinations) {
    std::vector<const char*> names(types.size());
    std::ranges::transform(types, names.begin(), [](DType type) { return names_of(type).ours; });
    combinations.push_back(fmt::format("{{{}}}", fmt::join(names, ", ")));
  }
  return filled_template(
      "npu/operator.h",
      {{"OP", op.identifier()},
       {"SUMMARY", op.info.summary},
       {"MEMBERS", members},
       {"VISITS", visits.empty() ? "    static_cast<void>(visit);\n" : visits},
       {"INPUTS", fmt::to_string(fmt::join(inputs, ", "))},
       {"OUTPUTS", fmt::to_string(fmt::join(outputs, ", "))},
       {"COMBINATIONS", fmt::to_string(fmt::join(combinations, ",\n             "))},
       {"LISTS", fmt::to_string(fmt::join(lists, ", "))},
       {"OPTIONS", options.empty() ? "\"\"" : fmt::format("text({})", fmt::join(options, ", "))},
       {"CHECKS", checks + op.sources.host.checks},
       {"DESCRIBE", indented("return " + op.sources.host.describe, 4)}});
}

std::string tensor_declarations(const OperatorInterface& interface) {
  std::string text;
  for (std::size_t i = 0; i < interface.combinations[0].size(); ++i) {
    const bool is_input = i < interface.inputs.size();
    const std::string& name =
        is_input ? interface.inputs[i].name : interface.outputs[i - interface.inputs.size()];
    const char* presence = interface.is_list(name)                       ? "DYNAMIC"
                           : is_input && interface.inputs[i].is_optional ? "OPTIONAL"
                                                                         : "REQUIRED";
    std::vector<const char*> types;
    for (const std::vector<DType>& combination : interface.combinations)
      types.push_back(names_of(combination[i]).vendors);
    text += fmt::format(
        "    {}(\"{}\")\n        .ParamType({})\n        .DataType({{{}}})\n        "
        ".Format(plain)\n"
        "        .UnknownShapeFormat(plain){};\n",
        is_input ? "Input" : "Output", name, presence, fmt::join(types, ", "),
        is_input ? "\n        .AutoContiguous()" : "");
  }
  return text;
}

}  // namespace

std::string default_literal(const OperatorAttribute& attribute) {
  const std::string value = attribute.fallback ? to_string(*attribute.fallback) : "";
  switch (attribute.type) {
    case AttributeType::kInt:
      return value.empty() ? "0" : value;
    case AttributeType::kBool:
      return value == "1" ? "true" : "false";
    case AttributeType::kFloat:
      return float_literal(static_cast<float>(to_real(value).value_or(0)));
    case AttributeType::kString:
      return c_string(value);
    default:
      return '{' + value + '}';
  }
}

std::vector<FileText> host_headers(const Json& report, ExportedOps ops) {
  std::set<std::string> seen;
  const std::string tuned = tuned_header(report, ops, seen);
  std::string checks, operators;
  for (const ExportedOp& op : ops) {
    checks += pasted_source(op.sources.host.header, seen);
    operators += operator_struct(op);
  }
  return {{"op_host/tiletune_tuned.h", tuned},
          {"op_host/tiletune_operators.h",
           filled_template("npu/operators.h", {{"CHECKS", checks}, {"OPERATORS", operators}})},
          {"op_host/tiletune_contexts.h", filled_template("npu/contexts.h", {})}};
}

std::string tiling_function(const ExportedOp& op) {
  const bool may_sync =
      std::ranges::any_of(op.sources.kernel.keys, &KernelSources::Key::may_sync_cores);
  return filled_template(
      "npu/tiling_func.cpp",
      {{"OP", op.identifier()},
       {"TYPE", op.type()},
       {"SCHEDULE", may_sync && op.device().features().hardware_sync_all
                        ? "    // A tiling with a workspace uses SyncAll, so all of its cores must "
                          "start together.\n"
                          "    if (answer.workspace_bytes != 0) context->SetScheduleMode(1);\n"
                        : ""}});
}

std::string op_definition(const ExportedOp& op) {
  const OperatorInterface& interface = op.sources.interface;
  std::string attributes, chips;
  for (const OperatorAttribute& one : interface.attributes) {
    attributes += fmt::format("    Attr(\"{}\").AttrType({}).{}({});\n", one.name,
                              one.is_required() ? "REQUIRED" : "OPTIONAL",
                              kOpDefTypes.at(static_cast<std::size_t>(one.type)),
                              one.is_required() ? "" : default_literal(one));
  }
  for (const std::string_view soc : split(op.device().features().socs, " "))
    chips += fmt::format(".AddConfig(\"{}\")", soc);
  return filled_template("npu/op_def.cpp",
                         {{"OP", op.identifier()},
                          {"TYPE", op.type()},
                          {"COMBINATIONS", std::to_string(interface.combinations.size())},
                          {"TENSORS", tensor_declarations(interface)},
                          {"ATTRIBUTES", attributes},
                          {"CHIPS", chips}});
}

}  // namespace tiletune
