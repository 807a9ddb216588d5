#include "planner/formula/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "base/text.h"
#include "planner/formula/scanner.h"
#include "planner/formula/spellings.h"

namespace tiletune::formula {
namespace {

using Kind = Expression::Kind;

// How tightly an operator holds its operands. As in Python, -x ** 2 is -(x ** 2).
enum Binding { kEither, kBoth, kDenying, kComparing, kAdding, kMultiplying, kSigning, kRaising };

struct Operator {
  std::string_view sign;
  const char* function;
  Binding binding;
};

// Longer signs stand before those that they start with.
constexpr auto kInfixes = std::to_array<Operator>(
    {{"||", "or", kEither},      {"|", "or", kEither},       {"or", "or", kEither},
     {"&&", "and", kBoth},       {"&", "and", kBoth},        {"and", "and", kBoth},
     {"<=", "le", kComparing},   {">=", "ge", kComparing},   {"==", "eq", kComparing},
     {"!=", "ne", kComparing},   {"<", "lt", kComparing},    {">", "gt", kComparing},
     {"+", "add", kAdding},      {"-", "sub", kAdding},      {"**", "pow", kRaising},
     {"^", "pow", kRaising},     {"*", "mul", kMultiplying}, {"//", "floor_div", kMultiplying},
     {"/", "div", kMultiplying}, {"%", "mod", kMultiplying}});
constexpr auto kPrefixes = std::to_array<Operator>({{"-", "neg", kSigning},
                                                    {"!", "not", kSigning},
                                                    {"~", "not", kSigning},
                                                    {"not ", "not", kDenying}});

template <class... Operands>
Expression call_of(std::size_t at, std::string function, Operands... operands) {
  Expression call{Kind::kCall, at, std::move(function)};
  (call.operands.push_back(std::move(operands)), ...);
  return call;
}

// As in Python, 1 - 0.999 is worked out in f64, and only then rounded.
Expression with_numbers_joined(Expression call) {
  const auto is_number = [](const Expression& one) { return one.kind == Kind::kNumber; };
  if (!std::ranges::all_of(call.operands, is_number)) return call;
  const double a = call.operands.front().number, b = call.operands.back().number;
  const std::map<std::string_view, double> results{{"add", a + b}, {"sub", a - b},
                                                   {"mul", a * b}, {"div", a / b},
                                                   {"neg", -a},    {"pow", std::pow(a, b)}};
  const auto result = results.find(call.name);
  if (result == results.end()) return call;
  return {Kind::kNumber, call.at, "", std::isnan(result->second) ? NAN : result->second};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), in_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (!in_.is_over()) {
      if (in_.take(";") || in_.take("\n")) continue;
      all.push_back(statement());
      if (!in_.is_over() && !in_.sees(";") && !in_.sees("\n")) throw in_.unexpected("an operator");
    }
    return all;
  }

 private:
  Statement statement() {
    const std::size_t start = in_.at();
    if (in_.sees("return")) {
      throw error_at(text_, start, "a formula has no return",
                     "Leave it out; each name that is assigned and not read again is a result");
    }
    Expression left = choice();
    if (!in_.take("=")) return {start, unused_name(), {}, std::move(left)};
    Statement made{start, left.name, {}, choice()};
    bool is_name = left.kind != Kind::kNumber && text_.substr(start).starts_with(left.name) &&
                   left.at == start;
    for (const Expression& parameter : left.operands) {
      is_name = is_name && parameter.kind == Kind::kName;
      made.parameters.push_back(parameter.name);
    }
    if (!is_name) throw error_at(text_, start, "only a name can be assigned", "Compare with ==");
    return made;
  }

  std::string unused_name() {
    std::string name = names_.contains("y") ? "z" : "y";
    for (int number = 1; names_.contains(name); ++number) name = fmt::format("y{}", number);
    names_.insert(name);
    return name;
  }

  template <class Part>
  Expression nested(Part part) {
    if (++depth_ > kMostNesting) {
      throw error_at(text_, in_.at(), fmt::format("it is nested more than {} deep", kMostNesting),
                     "Give a part of it a name, as in t = ...; y = ...");
    }
    Expression made = part();
    --depth_;
    return made;
  }
  Expression inner() {
    return nested([this] { return choice(); });
  }
  Expression inner(Binding least) {
    return nested([&] { return operation(least); });
  }

  // Either of C's and Python's conditional expressions, or a plain one.
  Expression choice() {
    Expression first = operation(kEither);
    const std::size_t at = in_.at();
    const bool is_of_c = in_.take("?");
    if (!is_of_c && !in_.take("if")) return first;
    Expression second = inner();
    in_.expect(is_of_c ? ":" : "else");
    if (!is_of_c) std::swap(first, second);
    return call_of(at, "where", std::move(first), std::move(second), inner());
  }

  Expression operation(int least_binding) {
    Expression left = signed_operand();
    for (Binding last = kEither;;) {
      const auto* infix =
          std::ranges::find_if(kInfixes, [&](const Operator& one) { return in_.sees(one.sign); });
      if (infix == kInfixes.end() || infix->binding < least_binding) return left;
      const std::size_t at = in_.at();
      if (infix->binding == kComparing && last == kComparing)
        throw error_at(text_, at, "comparisons cannot be chained", "Join them with &&");
      in_.take(infix->sign);
      if (in_.sees("=")) {
        throw error_at(text_, at, fmt::format("there is no {}=", infix->sign),
                       fmt::format("Write it out, as in y = x {} 2", infix->sign));
      }
      last = infix->binding;
      Expression right = last == kRaising ? inner(kSigning) : operation(last + 1);
      left = with_numbers_joined(call_of(at, infix->function, std::move(left), std::move(right)));
    }
  }

  Expression signed_operand() {
    const std::size_t start = in_.at();
    if (in_.take("+")) return inner(kSigning);
    for (const Operator& prefix : kPrefixes) {
      if (in_.take(prefix.sign))
        return with_numbers_joined(call_of(start, prefix.function, inner(prefix.binding)));
    }
    Expression value = operand();
    while (in_.take(".")) value = method_of(std::move(value));
    return value;
  }

  Expression operand() {
    if (in_.take("(")) {
      Expression inside = inner();
      in_.expect(")");
      return inside;
    }
    std::size_t at = in_.at();
    if (in_.sees_number()) return {Kind::kNumber, at, "", in_.take_number()};
    if (!in_.sees_word()) throw in_.unexpected("a name, a number or '('");
    std::string name = in_.take_word();
    bool is_of_module = false;
    while (is_module(name) && (in_.take(".") || in_.take("::"))) {
      is_of_module = true;
      at = in_.at();
      name = in_.take_word();
    }
    if (in_.take("(")) return with_operands({Kind::kCall, at, name});
    if (is_of_module && name == "e") return {Kind::kNumber, at, "", std::numbers::e};
    names_.insert(name);
    return {Kind::kName, at, name};
  }

  Expression method_of(Expression object) {
    const std::size_t at = in_.at();
    const std::string name = in_.take_word();
    if (!in_.take("(")) {
      throw error_at(text_, at, fmt::format("a tensor has no '{}' here", name),
                     "Call a function, as in x.exp(), or give an input a name without a dot");
    }
    Expression call = with_operands(call_of(at, name, std::move(object)));
    // PyTorch's x.where(condition, y) gives x where the condition holds.
    if (name == "where" && call.operands.size() > 1) std::swap(call.operands[0], call.operands[1]);
    return call;
  }

  // From after the opening bracket.
  Expression with_operands(Expression call) {
    if (call.name == "float" && in_.sees_string()) return special_number();
    std::vector<Keyword> keywords;
    while (!in_.take(")")) {
      Expression operand = inner();
      if (operand.kind == Kind::kName && in_.take("=")) {
        const std::size_t at = in_.at();
        const bool is_word = operand.name == "approximate" && in_.sees_string();
        keywords.push_back({operand.at, operand.name,
                            is_word ? Expression{Kind::kName, at, in_.take_string()} : inner()});
      } else {
        call.operands.push_back(std::move(operand));
      }
      if (!in_.take(",") && !in_.sees(")")) throw in_.unexpected("',' or ')'");
    }
    return plainly(text_, std::move(call), std::move(keywords));
  }

  // The rest of Python's float("-inf").
  Expression special_number() {
    const std::size_t at = in_.at();
    const std::string word = canonical(in_.take_string());
    if (word != "inf" && word != "-inf" && word != "nan")
      throw error_at(text_, at, "this is none of inf, -inf and nan", "Write the number itself");
    in_.expect(")");
    return {Kind::kNumber, at, "", word == "nan" ? NAN : word == "inf" ? HUGE_VALF : -HUGE_VALF};
  }

  std::string_view text_;
  Scanner in_;
  std::size_t depth_ = 0;
  std::set<std::string> names_;
};

// The part of the line that is near `column`, and a caret under that.
std::string excerpt(std::string_view line, std::size_t column) {
  constexpr std::size_t kReach = 40;
  const std::size_t first = column > kReach ? column - kReach : 0;
  std::string shown = first == 0 ? "" : "...";
  const std::size_t caret = shown.size() + column - first;
  for (const char c : line.substr(first, 2 * kReach))
    shown += c == '\t' || c == '\r' ? ' ' : c < ' ' || c > '~' ? '?' : c;
  return fmt::format("\n  {}{}\n  {:{}}^ here", shown,
                     line.size() > first + 2 * kReach ? "..." : "", "", caret);
}

}  // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

std::string on_one_line(std::string_view text) {
  std::string joined;
  std::ptrdiff_t brackets = 0;
  for (const std::string_view line : split(text, "\n")) {
    std::string code(line.substr(0, line.find('#')));
    // Beyond ASCII, only no-break spaces have passed the scanner.
    std::ranges::replace_if(
        code, [](char c) { return c < ' ' || c > '~'; }, ' ');
    if (trim(code).empty()) continue;
    if (!joined.empty()) joined += brackets == 0 && !joined.ends_with(';') ? "; " : " ";
    joined += trim(code);
    brackets += std::ranges::count(code, '(') - std::ranges::count(code, ')');
  }
  return joined;
}

InputError error_at(std::string_view text, std::size_t at, std::string_view cause,
                    std::string_view remedy) {
  const std::string_view before = text.substr(0, at);
  const std::size_t start = before.rfind('\n') + 1;
  const std::string line = text.find('\n') == std::string_view::npos
                               ? ""
                               : fmt::format("line {}, ", std::ranges::count(before, '\n') + 1);
  return {fmt::format("expr: {}column {}", line, at - start + 1), cause,
          fmt::format("{}.{}", remedy,
                      excerpt(text.substr(start, text.find('\n', at) - start), at - start))};
}

InputError miscounted(std::string_view text, std::size_t at, std::string_view function,
                      const std::set<std::size_t>& wanted, std::size_t given) {
  return error_at(text, at,
                  fmt::format("{} takes {} operand{}, not {}", function, fmt::join(wanted, " or "),
                              *wanted.rbegin() == 1 ? "" : "s", given),
                  "Put them in brackets, with commas between");
}

}  // namespace tiletune::formula
