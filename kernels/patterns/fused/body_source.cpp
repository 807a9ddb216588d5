#include <fmt/format.h>

#include <bit>

#include "base/text.h"
#include "kernels/patterns/fused/body.h"
#include "kernels/patterns/fused/spelling.h"

namespace tiletune::fused {
namespace {

std::string spelt_relation(Relation relation) {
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
      return fmt::format("select({}, {}, {})", to, spelt_relation(node.relation), from);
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

std::string statement_of(const Step& step, const Form& form) {
  if (step.due != kAtEnd) return fmt::format("m.{};", call_of(step, form));
  return fmt::format("store_total<{}>(m.scene(), {}, {});", spelt(form.ports[step.node.index].type),
                     step.from[0].index, step.node.index);
}

// The statements of a member function, under the phases in which they are due.
class Statements {
 public:
  void add(Phases due, std::string_view line) {
    if (due != due_)
      text_ += fmt::format("{}    if (m.is_due({})) {{\n", due_ == 0 ? "" : "    }\n",
                           spelt_phases(due));
    due_ = due;
    text_ += fmt::format("      {}\n", line);
  }
  [[nodiscard]] std::string text() const { return text_ + "    }\n"; }

 private:
  Phases due_ = 0;
  std::string text_;
};

// What a body has only on a chip with registers.
struct Fusing {
  explicit Fusing(const Plan& plan) {
    constexpr std::array kFuses{"kWholePasses", "kInPieces"};
    constexpr std::array kMembers{"in_whole_passes", "in_pieces"};
    if (plan.fusions.empty()) return;
    for (std::size_t i = 0; i < plan.fusions.size(); ++i) {
      choice += fmt::format("    if (m.scene().t.fuse == {}) return {}(m);\n", kFuses.at(i),
                            kMembers.at(i));
      members += fmt::format("\n  __aicore__ static void {}(InFloats& m) {{\n{}  }}\n",
                             kMembers.at(i), statements_of(plan.fusions[i], plan.program.form));
    }
    constexpr std::string_view kGuarded = "#ifdef TILETUNE_REGISTERS\n{}#endif\n";
    include = "\n#include \"kernels/patterns/fused/sweeps.asc.h\"\n";
    functions = fmt::format(kGuarded, functions) + '\n';
    members = fmt::format(kGuarded, members);
    choice = fmt::format(kGuarded, choice) +
             "    if (m.scene().t.fuse != kOnMemory) Trap();  // the tiling is of another chip\n";
  }

  std::string statements_of(const Fusion& fusion, const Form& form) {
    Statements all;
    for (const Stage& stage : fusion.stages) {
      if (const auto* step = std::get_if<Step>(&stage.work)) {
        all.add(stage.due, statement_of(*step, form));
        continue;
      }
      const auto& function = std::get<VectorFunction>(stage.work);
      const std::string name = fmt::format("Function{}", count++);
      functions += function_source(function, name);
      for (const std::string& line : function_call(function, name)) all.add(stage.due, line);
    }
    return all.text();
  }

  std::string include;
  std::string functions;
  std::string choice;
  std::string members;
  int count = 0;
};

}  // namespace

std::string body_source(const Plan& plan, std::string_view name) {
  std::string comment;
  for (const std::string_view line : split(plan.recipe.formula, ";\n")) {
    if (!line.empty()) comment += fmt::format("// {}\n", c_string(line));
  }
  Statements on_memory;
  for (const Step& step : plan.program.steps)
    on_memory.add(step.due, statement_of(step, plan.program.form));
  const Fusing fusing(plan);
  return fmt::format(
      "{}\nnamespace tiletune::fused {{\n\n{}{}struct {} {{\n  template <class Machine>\n"
      "  __aicore__ void operator()(Machine& m) const {{\n{}{}  }}\n{}}};\n\n"
      "}}  // namespace tiletune::fused\n",
      fusing.include, fusing.functions, comment, name, fusing.choice, on_memory.text(),
      fusing.members);
}

}  // namespace tiletune::fused
