#include "kernels/ops/formula/calculation.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numbers>

#include "base/text.h"
#include "planner/formula/syntax.h"

namespace tiletune::formula {
namespace {

std::optional<double> known_number(std::string_view name) {
  if (name == "pi") return std::numbers::pi;
  if (name == "inf") return HUGE_VAL;
  return name == "nan" ? std::optional<double>(NAN) : std::nullopt;
}

bool are_same(const Quantity& a, const Quantity& b) {
  const auto bits = [](const Quantity& one) {
    return std::bit_cast<std::array<std::uint64_t, 2>>(one.constant.value_or(0));
  };
  return a.input == b.input && a.function == b.function && a.operands == b.operands &&
         bits(a) == bits(b);
}

class Calculator {
 public:
  explicit Calculator(std::string_view text) : text_(text) {}

  void assign(const Statement& statement) {
    if (!statement.parameters.empty())
      throw error_at(text_, statement.at, "a formula cannot define a function", "Assign to a name");
    if (!assigned_.empty() && is_attribute(canonical(statement.name)))
      throw error_at(text_, statement.at, "this is the name of an attribute", "Choose another");
    const std::size_t value = value_of(statement.value);
    names_[statement.name] = value;
    std::erase(assigned_, statement.name);
    assigned_.push_back(statement.name);
    unread_.insert(statement.name);
  }

  Calculation with(std::vector<std::string_view> results) && {
    if (made_.inputs.empty())
      throw InputError("expr", "it has no input", "Write a formula such as y = silu(a) * b");
    if (results.empty()) {
      for (const std::string& name : assigned_) {
        if (unread_.contains(name)) results.emplace_back(name);
      }
    }
    for (const std::string_view name : results) {
      const std::string field = "attribute 'results'";
      if (std::ranges::count(assigned_, name) == 0)
        throw InputError(field, fmt::format("'{}' is not assigned", name),
                         suggest(name, assigned_));
      if (std::ranges::count(results, name) > 1)
        throw InputError(field, fmt::format("it lists {} twice", name), "List it once");
      made_.results.push_back({std::string(name), names_.at(std::string(name))});
    }
    return std::move(made_);
  }

 private:
  // A chain such as a + b + c is as deep as it is long, with no bracket to count.
  std::size_t value_of(const Expression& e, std::size_t depth = 1) {
    if (e.kind == Expression::Kind::kNumber) return constant(e.number);
    if (e.kind == Expression::Kind::kName) return named(e.name);
    if (depth > kMostCalls) throw too_many_at(e);
    Quantity call{.function = &meaning_of(e)};
    for (const Expression& operand : e.operands)
      call.operands.push_back(value_of(operand, depth + 1));
    const auto is_truth = [&](std::size_t id) { return made_.quantities[id].is_truth; };
    call.is_truth = call.function->gives == Meaning::Gives::kTruthOfTruths
                        ? std::all_of(call.operands.begin() + 1, call.operands.end(), is_truth)
                        : call.function->gives == Meaning::Gives::kTruth;

    std::vector<fused::Real> known;
    for (const std::size_t id : call.operands) {
      if (const auto number = made_.quantities[id].constant) known.push_back(*number);
    }
    if (known.size() == call.operands.size())
      return entered({.constant = call.function->of(known.data()), .is_truth = call.is_truth});
    if (++calls_ > kMostCalls) throw too_many_at(e);
    return entered(std::move(call));
  }

  [[nodiscard]] InputError too_many_at(const Expression& e) const {
    return error_at(text_, e.at, fmt::format("it has more than {} operations", kMostCalls),
                    "Split it into several formulas");
  }

  // As in PyTorch, a number that meets a tensor is one of f32.
  std::size_t constant(double number) { return entered({.constant = static_cast<float>(number)}); }

  std::size_t named(const std::string& name) {
    unread_.erase(name);
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    if (const auto number = known_number(name)) return constant(*number);
    made_.inputs.push_back(name);
    return names_[name] = entered({.input = made_.inputs.size() - 1});
  }

  std::size_t entered(Quantity quantity) {
    std::vector<Quantity>& all = made_.quantities;
    const std::size_t id =
        std::ranges::find_if(all, [&](const Quantity& one) { return are_same(one, quantity); }) -
        all.begin();
    if (id == all.size()) all.push_back(std::move(quantity));
    return id;
  }

  [[nodiscard]] const Meaning& meaning_of(const Expression& call) const {
    std::set<std::size_t> counts;
    for (const Meaning& one : meanings()) {
      if (one.name != call.name) continue;
      if (one.operands == call.operands.size()) return one;
      counts.insert(one.operands);
    }
    if (!counts.empty()) throw miscounted(text_, call.at, call.name, counts, call.operands.size());
    constexpr std::string_view kAcrossElements =
        "sum mean amax amin var std norm prod cumsum softmax log_softmax layer_norm rms_norm "
        "matmul";
    if (std::ranges::count(split(kAcrossElements, " "), call.name) != 0) {
      throw error_at(text_, call.at, "a formula works element by element",
                     fmt::format("Give the result of {} as an input", call.name));
    }
    std::vector<std::string> known;
    for (const Meaning& one : meanings()) known.emplace_back(one.name);
    throw error_at(text_, call.at, fmt::format("the function '{}' is unknown", call.name),
                   suggest(call.name, known, "The manual's page on formulas lists the functions"));
  }

  std::string_view text_;
  Calculation made_;
  std::map<std::string, std::size_t> names_;
  std::vector<std::string> assigned_;
  std::set<std::string> unread_;
  std::size_t calls_ = 0;
};

}  // namespace

std::vector<bool> Calculation::needed_for(std::size_t quantity) const {
  std::vector<bool> needed(quantities.size());
  needed[quantity] = true;
  for (std::size_t id = quantity + 1; id-- > 0;) {
    if (!needed[id]) continue;
    for (const std::size_t operand : quantities[id].operands) needed[operand] = true;
  }
  return needed;
}

Calculation calculation_of(std::string_view text, const std::vector<std::string_view>& results) {
  if (text.size() > kMostCharacters) {
    throw error_at(text, kMostCharacters,
                   fmt::format("it is longer than {} characters", with_commas(kMostCharacters)),
                   "Split it into several formulas");
  }
  Calculator calculator(text);
  for (const Statement& statement : parse(text)) calculator.assign(statement);
  return std::move(calculator).with(results);
}

}  // namespace tiletune::formula
