#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/text.h"
#include "kernels/npu/sources.h"
#include "kernels/patterns/fused/body.h"

namespace tiletune::fused {
namespace {

std::string spelt(Value value) {
  constexpr std::array kPlaces{"none",  "constant", "number", "block", "group",
                               "table", "tile",     "input",  "output"};
  if (value.place != Place::kConstant)
    return fmt::format("{}({})", kPlaces.at(static_cast<std::size_t>(value.place)), value.index);
  if (std::isnan(value.number)) return "constant(__builtin_nanf(\"\"))";
  if (std::isinf(value.number))
    return fmt::format("constant({}__builtin_inff())", value.number < 0 ? "-" : "");
  return fmt::format("constant({})", float_literal(value.number));
}

const char* spelt(Type type) {
  static const std::map<Type, const char*> kNames{
      {kF32, "float"},  {kF16, "half"},    {kBf16, "bfloat16_t"}, {kI8, "int8_t"},
      {kU8, "uint8_t"}, {kI32, "int32_t"}, {kI64, "int64_t"},     {kBool, "Truth"},
      {kBits, "Bit"},   {kIndex, "Index"}};
  return kNames.at(type);
}

std::string spelt(Arithmetic arithmetic) {
  constexpr std::array kNames{"Add",      "Sub", "Mul", "Div", "Max", "Min",
                              "FloorDiv", "Abs", "Exp", "Ln",  "Sqrt"};
  return fmt::format("Arithmetic::k{}", kNames.at(static_cast<std::size_t>(arithmetic)));
}

std::string spelt(Relation relation) {
  constexpr std::array kNames{"Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Equal"};
  return fmt::format("Relation::k{}", kNames.at(static_cast<std::size_t>(relation)));
}

std::string spelt_phases(Phases due) {
  if (due == kAtStart || due == kAtEnd) return due == kAtStart ? "kAtStart" : "kAtEnd";
  std::vector<std::string> each;
  for (; due != 0; due &= due - 1) {
    const int bit = std::countr_zero(due);
    each.push_back(fmt::format("{}({})", bit % 2 == 1 ? "before_pass" : "in_pass", (bit - 1) / 2));
  }
  return fmt::to_string(fmt::join(each, " | "));
}

std::string call_of(const Step& s, const Form& form) {
  using enum formula::Action;
  const formula::Node& node = s.node;
  std::vector<std::string> operands;
  for (const Value value : s.from) operands.push_back(spelt(value));
  const std::string to = spelt(s.to), from = fmt::to_string(fmt::join(operands, ", "));
  const std::string spare = s.spare.place == Place::kNone ? "" : ", " + spelt(s.spare);
  const auto type = [&] { return spelt(form.ports[node.index].type); };
  switch (node.action) {
    case kAttribute:
      return fmt::format("attribute({}, {})", to, node.index);
    case kCount:
      return fmt::format("count({})", to);
    case kLoad:
      if (s.to.place == Place::kNumber)
        return fmt::format("template load_number<{}>({}, {})", type(), to, node.index);
      return fmt::format("template load<{}>({}, {}, {}{})", type(), to, node.index,
                         node.must_be_full, spare);
    case kCompute:
      return fmt::format("template {}<{}>({}, {}{})", s.from.size() == 1 ? "compute" : "combine",
                         spelt(node.arithmetic), to, from, spare);
    case kSelect:
      return fmt::format("select({}, {}, {})", to, spelt(node.relation), from);
    case kSpread:
      return fmt::format("spread({}, {})", to, from);
    case kPartner:
      return fmt::format("partner({}, {}, /*turns=*/{})", to, from, node.index != 0);
    case kReduce:
      return fmt::format("template reduce<{}>({}, {})", spelt(node.arithmetic), to, from);
    case kMerge:
      return fmt::format("template merge<{}>({}, {})", spelt(node.arithmetic), to, node.index);
    case kTotal:
      return fmt::format("add_to_total({}, {})", node.index, from);
    default:
      return fmt::format("template store<{}>({}, {}{})", type(), node.index, from, spare);
  }
}

}  // namespace

std::string body_source(const Program& program, std::string_view name, std::string_view formula) {
  std::string comment, calls;
  for (const std::string_view line : split(formula, ";\n")) {
    if (!line.empty()) comment += fmt::format("// {}\n", c_string(line));
  }
  for (Phases due = 0; const Step& step : program.steps) {
    if (step.due != due)
      calls += fmt::format("{}    if (m.is_due({})) {{\n", due == 0 ? "" : "    }\n",
                           spelt_phases(step.due));
    due = step.due;
    calls += due == kAtEnd ? fmt::format("      store_total<{}>(m.scene(), {}, {});\n",
                                         spelt(program.form.ports[step.node.index].type),
                                         step.from[0].index, step.node.index)
                           : fmt::format("      m.{};\n", call_of(step, program.form));
  }
  return fmt::format(
      "\nnamespace tiletune::fused {{\n\n{}struct {} {{\n  template <class Machine>\n"
      "  __aicore__ void operator()(Machine& m) const {{\n{}    }}\n  }}\n}};\n\n"
      "}}  // namespace tiletune::fused\n",
      comment, name, calls);
}

}  // namespace tiletune::fused
