#include "planner/formula/syntax.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace tiletune::formula {
namespace {

struct Infix {
  std::string_view sign;
  const char* function;
  int binding;
};

// Longer signs stand before those that they start with.
constexpr auto kInfixes = std::to_array<Infix>({{"||", "or", 1},
                                                {"&&", "and", 2},
                                                {"<=", "le", 3},
                                                {">=", "ge", 3},
                                                {"==", "eq", 3},
                                                {"!=", "ne", 3},
                                                {"<", "lt", 3},
                                                {">", "gt", 3},
                                                {"+", "add", 4},
                                                {"-", "sub", 4},
                                                {"**", "pow", 7},
                                                {"^", "pow", 7},
                                                {"*", "mul", 5},
                                                {"/", "div", 5}});
constexpr int kComparing = 3;
constexpr int kPrefix = 6;  // so that -x ** 2 is -(x ** 2)
constexpr int kPower = 7;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); }

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    for (skip_spaces(); at_ < text_.size();) {
      if (take(";") || take("\n")) continue;
      all.push_back(statement());
      if (at_ < text_.size() && !take(";") && !take("\n")) throw unexpected("an operator");
    }
    return all;
  }

 private:
  Statement statement() {
    Expression left = expression(0);
    if (!take("=")) return {left.at, "y", {}, std::move(left)};
    Statement made{left.at, left.name, {}, expression(0)};
    bool is_name =
        left.kind != Expression::Kind::kNumber && text_.substr(left.at).starts_with(left.name);
    for (const Expression& parameter : left.operands) {
      is_name = is_name && parameter.kind == Expression::Kind::kName;
      made.parameters.push_back(parameter.name);
    }
    if (!is_name) throw error_at(text_, left.at, "only a name can be assigned", "Compare with ==");
    return made;
  }

  Expression expression(int least_binding) {
    if (++depth_ > kMostNesting) {
      throw error_at(text_, at_, fmt::format("it is nested more than {} deep", kMostNesting),
                     "Give a part of it a name, as in t = ...; y = ...");
    }
    Expression left = operand();
    for (int last_binding = 0; const Infix* infix = next_infix(); last_binding = infix->binding) {
      if (infix->binding < least_binding) break;
      if (infix->binding == kComparing && last_binding == kComparing)
        throw error_at(text_, at_, "comparisons cannot be chained", "Join them with &&");
      Expression call{Expression::Kind::kCall, at_, infix->function};
      take(infix->sign);
      call.operands.push_back(std::move(left));
      call.operands.push_back(expression(infix->binding == kPower ? kPrefix : infix->binding + 1));
      left = std::move(call);
    }
    --depth_;
    return left;
  }

  Expression operand() {
    const std::size_t start = at_;
    if (take("+")) return expression(kPrefix);
    for (const auto& [sign, function] : {std::pair{"-", "neg"}, {"!", "not"}}) {
      if (take(sign)) return {Expression::Kind::kCall, start, function, 0, {expression(kPrefix)}};
    }
    if (open()) {
      Expression inner = expression(0);
      close();
      return inner;
    }
    if (is_digit(peek()) || peek() == '.') return number();
    if (!is_letter(peek())) throw unexpected("a name, a number or (");
    while (is_letter(peek()) || is_digit(peek())) ++at_;
    Expression named{Expression::Kind::kName, start, std::string(text_.substr(start, at_ - start))};
    skip_spaces();
    if (!open()) return named;
    named.kind = Expression::Kind::kCall;
    do named.operands.push_back(expression(0));
    while (take(","));
    close();
    return named;
  }

  Expression number() {
    Expression made{Expression::Kind::kNumber, at_};
    const auto [end, error] =
        std::from_chars(&text_[at_], text_.data() + text_.size(), made.number);
    if (error != std::errc())
      throw error_at(text_, at_, "this is no number", "Write one such as 1e-5");
    at_ = end - text_.data();
    skip_spaces();
    return made;
  }

  [[nodiscard]] const Infix* next_infix() const {
    const auto* found = std::ranges::find_if(
        kInfixes, [&](const Infix& one) { return text_.substr(at_).starts_with(one.sign); });
    return found == kInfixes.end() ? nullptr : found;
  }

  // Within brackets, a line may go on.
  bool open() {
    if (peek() != '(') return false;
    ++brackets_;
    return take("(");
  }
  void close() {
    if (peek() != ')') throw unexpected(")");
    --brackets_;
    take(")");
  }

  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool take(std::string_view sign) {
    if (!text_.substr(at_).starts_with(sign)) return false;
    at_ += sign.size();
    skip_spaces();
    return true;
  }

  void skip_spaces() {
    for (;; ++at_) {
      if (peek() == '#') at_ = std::min(text_.find('\n', at_), text_.size());
      if (peek() != ' ' && peek() != '\t' && peek() != '\r' && (peek() != '\n' || brackets_ == 0))
        return;
    }
  }

  [[nodiscard]] InputError unexpected(std::string_view wanted) const {
    const bool is_plain = peek() > ' ' && peek() <= '~';
    return error_at(text_, at_,
                    at_ == text_.size() || peek() == '\n' ? "it ends too soon"
                    : is_plain ? fmt::format("'{}' cannot stand here", peek())
                               : "this character has no meaning",
                    fmt::format("Write {} here", wanted));
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t brackets_ = 0;
};

}  // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

InputError error_at(std::string_view text, std::size_t at, std::string_view cause,
                    std::string_view remedy) {
  const std::string_view before = text.substr(0, at);
  const std::string line = text.find('\n') == std::string_view::npos
                               ? ""
                               : fmt::format("line {}, ", std::ranges::count(before, '\n') + 1);
  return {fmt::format("expr: {}column {}", line, at - (before.rfind('\n') + 1) + 1), cause, remedy};
}

}  // namespace tiletune::formula
