#include "kernels/project/advice/guard.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/project/call/host_reads.h"

namespace tiletune::project::tuning {
namespace {

using Conditions = std::vector<std::string>;

std::string cpp_number(std::int64_t number) {
  return number == INT64_MIN ? "INT64_MIN" : std::to_string(number);
}

std::string cpp_number(float number) {
  const std::string digits = fmt::format("{}", number);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

template <class T>
void add_list(const std::string& list, std::string_view type, const std::vector<T>& values,
              Conditions& all) {
  all.push_back(fmt::format("{}->GetSize() == {}", list, values.size()));
  for (std::size_t i = 0; i < values.size(); ++i)
    all.push_back(fmt::format("static_cast<const {}*>({}->GetData())[{}] == {}", type, list, i,
                              cpp_number(values[i])));
}

void add_attribute(std::size_t index, const framework::Attribute& one, Conditions& all) {
  using enum framework::AttributeType;
  const auto got = [&](std::string_view getter) {
    return fmt::format("context->GetAttrs()->{}({})", getter, index);
  };
  const std::string list = got("GetAttrPointer<gert::ContinuousVector>");
  if (one.type == kInt && !one.wholes.empty())
    all.push_back(fmt::format("*{} == {}", got("GetInt"), cpp_number(one.wholes[0])));
  if (one.type == kBool && !one.wholes.empty())
    all.push_back((one.wholes[0] != 0 ? "*" : "!*") + got("GetBool"));
  if (one.type == kFloat && !one.reals.empty())
    all.push_back(fmt::format("*{} == {}", got("GetFloat"), cpp_number(one.reals[0])));
  if (one.type == kString)
    all.push_back(fmt::format("std::string({}) == {}", got("GetStr"), c_string(one.text)));
  if (one.type == kInts || one.type == kBools)
    add_list(list, one.type == kInts ? "int64_t" : "bool", one.wholes, all);
  if (one.type == kFloats) add_list(list, "float", one.reals, all);
  if (one.type != kIntLists) return;
  all.push_back(fmt::format("{}->GetSize() == {}", got("GetListListInt"), one.lists.size()));
  for (std::size_t i = 0; i < one.lists.size(); ++i)
    add_list(fmt::format("{}->Get({})", got("GetListListInt"), i), "int64_t", one.lists[i], all);
}

void add_tensors(std::string_view side, const std::vector<framework::Port>& ports,
                 const std::vector<Operand>& operands, Conditions& all) {
  all.push_back(fmt::format("context->GetComputeNode{}Num() == {}", side, operands.size()));
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& one = operands[i];
    const framework::Port& port = ports[one.port];
    const auto member = std::ranges::count(std::span(operands).first(i), one.port, &Operand::port);
    if (side == "Input" && port.presence != framework::Presence::kRequired)
      all.push_back(
          fmt::format("context->GetDynamicInputDesc({}, {}) != nullptr", one.port, member));
    all.push_back(
        fmt::format("context->Get{}Shape({})->GetStorageShape() == gert::Shape({})", side, i,
                    one.shape.empty() ? "" : fmt::format("{{{}}}", fmt::join(one.shape, ", "))));
    const std::string description = fmt::format("context->Get{}Desc({})", side, i);
    all.push_back(fmt::format("{}->GetDataType() == ge::{}", description, one.type->macro));
    if (std::ranges::count(port.formats, one.format) != std::ssize(port.formats))
      all.push_back(fmt::format("{}->GetStorageFormat() == static_cast<ge::Format>({})",
                                description, one.format));
  }
}

// Returns false if they cannot be spelt out.
bool add_values(std::size_t index, const Operand& input, Conditions& all) {
  constexpr std::int64_t kMostValues = 64;
  const DType type = input.type->stored_as;
  const std::int64_t count = std::ssize(input.initial) / size_bytes(type);
  if (count > kMostValues || (is_float(type) && type != DType::kF32)) return false;
  const std::string data =
      fmt::format("context->GetInputTensor({})->GetData<{}>()", index, input.type->in_kernel);
  all.push_back(data + " != nullptr");
  for (std::int64_t i = 0; i < count; ++i) {
    const emu::Number value = emu::load_number(type, &input.initial[i * size_bytes(type)]);
    if (!is_float(type) && value > INT64_MAX) return false;
    all.push_back(fmt::format("{}[{}] == {}", data, i,
                              is_float(type) ? cpp_number(static_cast<float>(value))
                                             : cpp_number(static_cast<std::int64_t>(value))));
  }
  return true;
}

}  // namespace

std::optional<std::string> guard_text(const std::string& name, const Project& project,
                                      const Call& call) {
  const Device& device = project.device();
  const Features& chip = device.features();
  // A project that has the former name is built with a toolkit that may lack the present one.
  const bool has_former_name =
      std::ranges::count(project.op().chips, std::string_view(chip.former_soc),
                         &framework::ChipConfig::soc) != 0;
  const std::string_view soc = has_former_name ? chip.former_soc : split(chip.socs, " ")[0];
  Conditions all{fmt::format("chip.GetSocVersion() == platform_ascendc::SocVersion::{}",
                             upper_case(std::string(soc))),
                 fmt::format("chip.GetCoreNumAiv() == {}", device.cores)};
  add_tensors("Input", project.op().inputs, call.inputs, all);
  add_tensors("Output", project.op().outputs, call.outputs, all);
  const std::vector<framework::Attribute>& attributes = call.request.attributes;
  if (!attributes.empty())
    all.push_back(
        fmt::format("context->GetAttrs() != nullptr && context->GetAttrs()->GetAttrNum() >= {}",
                    attributes.size()));
  for (std::size_t i = 0; i < attributes.size(); ++i) add_attribute(i, attributes[i], all);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (!input.initial.empty() && host_reads(project, call, i) && !add_values(i, input, all))
      return std::nullopt;
  }
  return fmt::format(
      "// The one call, on the one chip, for which the tuned numbers were verified.\n"
      "static bool {}(const gert::TilingContext* context) {{\n"
      "  if (context->GetPlatformInfo() == nullptr) return false;\n"
      "  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());\n"
      "  return {};\n"
      "}}\n",
      name, fmt::join(all, " &&\n         "));
}

}  // namespace tiletune::project::tuning
