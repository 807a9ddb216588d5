#include "kernels/project/call/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tiletune::project {
namespace {

std::string value_text(const framework::Attribute& attribute) {
  using enum framework::AttributeType;
  if (attribute.type == kString) return attribute.text;
  if (attribute.type == kIntLists) return fmt::format("{}", attribute.lists);
  if (attribute.type == kBool) return attribute.wholes[0] != 0 ? "true" : "false";
  return attribute.type == kFloat || attribute.type == kFloats
             ? fmt::to_string(fmt::join(attribute.reals, ","))
             : fmt::to_string(fmt::join(attribute.wholes, ","));
}

std::string values_text(const std::vector<long double>& values) {
  std::vector<std::string> texts;
  for (const long double value : values)
    texts.push_back(value == std::floor(value) && std::abs(value) < 0x1p64L
                        ? fmt::format("{:.0f}", value)
                        : fmt::to_string(static_cast<double>(value)));
  return fmt::to_string(fmt::join(texts, ","));
}

}  // namespace

std::vector<Combination> combinations_of(const framework::Definition& op) {
  constexpr std::size_t kMostCombinations = 4096;
  std::vector<framework::Port> ports = op.inputs;
  ports.insert(ports.end(), op.outputs.begin(), op.outputs.end());
  std::size_t rows = 1;
  for (const framework::Port& port : ports)
    rows = std::max(rows, port.combines_freely ? 1 : port.dtypes.size());
  std::vector<Combination> all(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const framework::Port& port : ports) {
      all[row].push_back(
          port.dtypes.empty()
              ? nullptr
              : graph_type_numbered(port.dtypes[std::min(row, port.dtypes.size() - 1)]));
    }
  }
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (!ports[i].combines_freely) continue;
    for (Combination& one : std::exchange(all, {})) {
      for (const int dtype : ports[i].dtypes) {
        one[i] = graph_type_numbered(dtype);
        if (all.size() < kMostCombinations) all.push_back(one);
      }
    }
  }
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const auto leader = std::ranges::find(ports, ports[i].dtype_follows, &framework::Port::name);
    for (Combination& one : all)
      one[i] = leader == ports.end() ? one[i] : one[leader - ports.begin()];
  }
  return all;
}

Problem::Flags flags_of(const Call& call) {
  Problem::Flags flags;
  for (const auto& [name, shapes] : call.request.shapes) {
    std::vector<std::string> texts;
    for (const Shape& shape : shapes) texts.push_back(shape.empty() ? "scalar" : to_string(shape));
    flags.emplace_back(
        "--shape",
        fmt::format("{}={}", name, texts.empty() ? "none" : fmt::to_string(fmt::join(texts, ":"))));
  }
  for (const auto& [name, type] : call.request.dtypes)
    flags.emplace_back("--dtype", fmt::format("{}={}", name, type->name));
  for (const framework::Attribute& attribute : call.request.attributes)
    flags.emplace_back("--attr", fmt::format("{}={}", attribute.name, value_text(attribute)));
  for (const std::string& name : call.request.zeroed) flags.emplace_back("--zeroed", name);
  for (const auto& [name, count] : call.request.paddings)
    flags.emplace_back("--padding", fmt::format("{}={}", name, count));
  for (const auto& [name, values] : call.request.values)
    flags.emplace_back("--input", fmt::format("{}={}", name, values_text(values)));
  flags.insert(flags.end(), call.data_flags.begin(), call.data_flags.end());
  return flags;
}

}  // namespace tiletune::project
