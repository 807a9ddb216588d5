#include "kernels/ops/formula/unfused.h"

#include <algorithm>

#include "kernels/npu/launches.h"

namespace tiletune::formula {
namespace {

// Launches that differ only in a term or a factor take the same time, so one will do for all. A
// whole number must stay one, since it keeps integers.
std::string stand_in(float number, std::string_view function) {
  if (function != "add" && function != "sub" && function != "mul") return fmt::to_string(number);
  return number == std::floor(number) && std::abs(number) <= 0x1p24F ? "3" : "0.3";
}

class Unfusing {
 public:
  Unfusing(const Op& op, const Calculation& calculation, const Problem& whole)
      : op_(op), calculation_(calculation), whole_(whole), types_(calculation.quantities.size()) {
    const std::vector<TensorSpec> tensors = op.kernels->tensors(whole, {});
    for (std::size_t output = whole.inputs.size(); const auto& result : calculation.results) {
      const std::vector<bool> needed = calculation.needed_for(result.quantity);
      for (std::size_t id = 0; id < needed.size(); ++id) {
        if (needed[id] && !types_[id]) work_out(id);
      }
      const DType wanted = tensors[output++].dtype;
      if (const auto& own = types_[result.quantity]; own && own->dtype != wanted)
        launch("cast", "x0", {*own}, wanted);
    }
  }

  std::vector<std::string> names;
  std::vector<Problem> problems;

 private:
  void work_out(std::size_t id) {
    const Quantity& quantity = calculation_.quantities[id];
    if (quantity.input) types_[id] = whole_.inputs[*quantity.input];
    if (quantity.function == nullptr) return;
    std::vector<std::size_t> read;
    std::vector<TensorType> inputs;
    std::vector<std::string> operands;
    for (const std::size_t operand : quantity.operands) {
      if (const auto number = calculation_.quantities[operand].constant) {
        operands.push_back(stand_in(static_cast<float>(number->value), quantity.function->name));
        continue;
      }
      const std::size_t index = std::ranges::find(read, operand) - read.begin();
      operands.push_back(fmt::format("x{}", index));
      if (index < read.size()) continue;
      read.push_back(operand);
      inputs.push_back(types_[operand].value_or(TensorType()));
    }
    const std::string_view function = quantity.function->name;
    types_[id] = launch(function, fmt::format("{}({})", function, fmt::join(operands, ", ")),
                        std::move(inputs));
  }

  // Returns its result.
  TensorType launch(std::string_view what, const std::string& expression,
                    std::vector<TensorType> inputs, std::optional<DType> to = {}) {
    Problem problem{whole_.op, std::move(inputs), {{"stock", "fused"}}, whole_.scope, whole_.l2};
    if (to) problem.attrs.set("to", std::string(name(*to)));
    problem.attrs.set("expr", "y = " + expression);
    names.emplace_back(what);
    problems.push_back(problem);
    return op_.kernels->tensors(problem, {})[problem.inputs.size()];
  }

  const Op& op_;
  const Calculation& calculation_;
  const Problem& whole_;
  std::vector<std::optional<TensorType>> types_;  // of those that are tensors
};

std::string name_of(const std::vector<std::string>& launched) {
  constexpr std::size_t kMostNamed = 6;
  const std::string which =
      launched.size() > kMostNamed ? "" : fmt::format(" ({})", fmt::join(launched, ", "));
  return fmt::format("launching its {} ops one by one{}", launched.size(), which);
}

}  // namespace

std::optional<Baseline> unfused(const Op& op, const Calculation& calculation,
                                const Problem& problem, const Device& device) {
  const Unfusing apart(op, calculation, problem);
  if (apart.problems.size() < 2) return std::nullopt;
  return one_by_one(name_of(apart.names), op, apart.problems, device);
}

}  // namespace tiletune::formula
