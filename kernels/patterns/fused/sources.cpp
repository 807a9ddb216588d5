#include "kernels/patterns/fused/sources.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/patterns/fused/body.h"

namespace tiletune::fused {
namespace {

// The others chose the formula, so they are fixed.
bool is_read_at_run_time(const std::string& name, const Plan& plan) {
  return name == "axes" || name == "keepdims" || name == "axis" || name == "depth" ||
         name == "groups" || std::ranges::count(plan.recipe.numbers, name) != 0;
}

// Returns the statements that refuse other values of those that are fixed.
std::string fit_attributes(OperatorInterface& interface, const Plan& plan, const Problem& problem) {
  std::erase_if(interface.attributes, [&](const Parameter& one) {
    return one.name == "expr" || (one.name != "axes" && problem.attrs.find(one.name) == nullptr);
  });
  std::string checks;
  for (OperatorAttribute& one : interface.attributes) {
    if (one.name == "axes") one.type = OperatorAttribute::Type::kListInt;
    if (plan.program.in_integers && std::ranges::count(plan.recipe.numbers, one.name) != 0) {
      checks += fmt::format(
          "    require({0} == std::floor({0}) && std::fabs({0}) <= 1 << 24,\n"
          "            \"it works in integers, so {0} must be a whole number up to 2^24\");\n",
          one.name);
    }
    if (is_read_at_run_time(one.name, plan)) continue;
    one.fallback = *problem.attrs.find(one.name);
    const std::string value = to_string(*one.fallback);
    checks +=
        fmt::format("    require({0} == {1}, \"it was exported for {0} = \", {1});\n", one.name,
                    one.type == OperatorAttribute::Type::kString ? c_string(value) : value);
  }
  return checks;
}

std::string spelt_ports(const std::vector<Port>& ports) {
  constexpr std::array kRoles{"Any",         "Whole",     "One",    "PerGroup",
                              "PerPosition", "PerColumn", "PerRow", "PerChannel"};
  constexpr std::array kParts{"All", "FirstHalf", "SecondHalf"};
  std::vector<std::string> each;
  for (const Port& port : ports)
    each.push_back(fmt::format("{{{}, {}, fused::k{}, fused::k{}, 0}}", port.tensor, port.type,
                               kRoles.at(port.role), kParts.at(port.part)));
  return fmt::to_string(fmt::join(each, ",\n     "));
}

std::string describing(const OperatorInterface& interface, const Plan& plan) {
  constexpr std::array kUsual{"NoGroups",      "All",          "Last",
                              "AllButLast",    "AllButSecond", "ThoseOfParameter",
                              "AllButFirstTwo"};
  const auto attribute_or = [&](const std::string& name, const std::string& otherwise) {
    return std::ranges::count(interface.attributes, name, &Parameter::name) != 0 ? name : otherwise;
  };
  return fmt::format(
      "describe_fused(inputs, {{\n    {{{}}},\n    {{{}}},\n    UsualAxes::k{}, {}, {}, {}, {}, "
      "{{{}}}, {}, {}}})",
      spelt_ports(plan.call.inputs), spelt_ports(plan.call.outputs),
      kUsual.at(static_cast<std::size_t>(plan.recipe.axes)), attribute_or("axes", "{}"),
      attribute_or("keepdims", plan.recipe.keepdims ? "true" : "false"), attribute_or("axis", "-1"),
      attribute_or("depth", "0"), fmt::join(plan.recipe.numbers, ", "),
      attribute_or("groups", std::to_string(plan.recipe.groups)), plan.recipe.has_pairs);
}

}  // namespace

KernelSources sources_of(const OpInfo& info, const Plan& plan, const Problem& problem) {
  OperatorInterface interface(info);
  for (const Tensor& input : plan.recipe.inputs) interface.inputs.push_back({input.name});
  for (const Tensor& output : plan.recipe.outputs) interface.outputs.push_back(output.name);
  std::vector<DType>& types = interface.combinations.emplace_back();
  std::vector<std::string> distinct;
  for (const TensorType& tensor : plan.tensors) {
    if (std::ranges::count(types, tensor.dtype) == 0) distinct.emplace_back(name(tensor.dtype));
    types.push_back(tensor.dtype);
  }
  const std::string checks = fit_attributes(interface, plan, problem);
  const Form& form = plan.program.form;
  std::vector<KernelSources::Key> keys{{0, "kApart"}};
  if (form.reductions + form.totals != 0) keys.push_back({1, "kTogether", true});
  return {
      interface,
      {"kernels/patterns/fused/fused.asc.h", "fused",
       fmt::format("GM_ADDR tiletune_tensors[] = {{{}, {}}};",
                   fmt::join(interface.input_names(), ", "), fmt::join(interface.outputs, ", ")),
       fmt::format("op::run<op::{}>(op::Body(), tiletune_tensors, "
                   "AscendC::GetUserWorkspace(workspace), data);",
                   plan.program.in_integers ? "InIntegers" : "InFloats"),
       std::move(keys), body_source(plan, "Body")},
      {"planner/patterns/fused/fused_lookup.h", "fused"},
      {"planner/patterns/fused/fused_host.h", describing(interface, plan), checks},
      fmt::to_string(fmt::join(distinct, "_"))};
}

}  // namespace tiletune::fused
