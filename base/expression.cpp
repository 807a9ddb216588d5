#include "base/expression.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <optional>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

__extension__ using Wide = __int128;
using Term = std::function<std::int64_t(Expression::Values)>;
using Rule = Wide (*)(Wide, Wide);

struct Undefined {
  const char* cause;
};

std::int64_t narrowed(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) throw Undefined{"a result overflows 64 bits"};
  return static_cast<std::int64_t>(value);
}

Wide floor_divide(Wide a, Wide b) {
  if (b == 0) throw Undefined{"it divides by zero"};
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Wide raise_to(Wide base, Wide exponent) {
  if (exponent < 0) throw Undefined{"it has a negative exponent"};
  Wide result = 1;
  for (Wide turns = std::min(exponent, 64 + exponent % 2); turns > 0; --turns)
    result = narrowed(result * base);
  return result;
}

Wide halve_to(Wide value, Wide limit) {
  while (value > limit && value > 0) value /= 2;
  return value;
}

using Rules = std::vector<std::pair<std::string_view, Rule>>;
const Rules kProducts{{"*", [](Wide a, Wide b) { return a * b; }},
                      {"//", floor_divide},
                      {"/", floor_divide},
                      {"%", [](Wide a, Wide b) { return a - floor_divide(a, b) * b; }}};
const Rules kSums{{"+", [](Wide a, Wide b) { return a + b; }},
                  {"-", [](Wide a, Wide b) { return a - b; }}};
const Rules kRelations{{"<=", [](Wide a, Wide b) -> Wide { return a <= b; }},
                       {">=", [](Wide a, Wide b) -> Wide { return a >= b; }},
                       {"==", [](Wide a, Wide b) -> Wide { return a == b; }},
                       {"!=", [](Wide a, Wide b) -> Wide { return a != b; }},
                       {"<", [](Wide a, Wide b) -> Wide { return a < b; }},
                       {">", [](Wide a, Wide b) -> Wide { return a > b; }}};

struct Function {
  Rule rule;
  std::size_t least_arguments;
  std::size_t most_arguments;
};
const std::map<std::string_view, Function> kFunctions{
    {"min", {[](Wide a, Wide b) { return std::min(a, b); }, 2, SIZE_MAX}},
    {"max", {[](Wide a, Wide b) { return std::max(a, b); }, 2, SIZE_MAX}},
    {"abs", {[](Wide a, Wide) { return a < 0 ? -a : a; }, 1, 1}},
    {"ceil_div", {[](Wide a, Wide b) { return -floor_divide(-a, b); }, 2, 2}},
    {"up", {[](Wide a, Wide b) { return -floor_divide(-a, b) * b; }, 2, 2}},
    {"floor_pow2",
     {[](Wide a, Wide) -> Wide {
        return a < 1 ? 0 : std::bit_floor(static_cast<std::uint64_t>(a));
      },
      1, 1}},
    {"halve_to", {halve_to, 2, 2}}};

Term constant_term(std::int64_t value) {
  return [=](Expression::Values) { return value; };
}

Term applied(Rule rule, Term a, Term b) {
  return [rule, a = std::move(a), b = std::move(b)](Expression::Values v) {
    return narrowed(rule(a(v), b(v)));
  };
}

// Only the branch that is taken is worked out, so a test can guard a division.
Term branch(Term condition, Term yes, Term no) {
  return [condition = std::move(condition), yes = std::move(yes),
          no = std::move(no)](Expression::Values v) { return condition(v) != 0 ? yes(v) : no(v); };
}

Term truth(Term term) { return branch(std::move(term), constant_term(1), constant_term(0)); }

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, const std::vector<std::string>& names, Expression& owner)
      : rest_(text), names_(names), owner_(owner) {}

  Term whole() {
    // The length also bounds the depth of the recursion.
    constexpr std::size_t kLongest = 1000;
    if (rest_.size() > kLongest) {
      throw InputError(owner_.field_, fmt::format("it is longer than {} characters", kLongest),
                       "Name its parts as constants");
    }
    Term term = conditional();
    if (!trim(rest_).empty()) throw unexpected("an operator");
    return term;
  }

 private:
  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    if (is_word_letter(token[0]) && rest_.size() > token.size() &&
        is_word_letter(rest_[token.size()]))
      return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void require(std::string_view token) {
    if (!take(token)) throw unexpected(fmt::format("'{}'", token));
  }
  Rule take_any(const Rules& rules) {
    const auto found =
        std::ranges::find_if(rules, [&](const auto& rule) { return take(rule.first); });
    return found == rules.end() ? nullptr : found->second;
  }
  [[nodiscard]] InputError unexpected(std::string_view wanted) const {
    return {owner_.field_,
            fmt::format("{} is due {}", wanted,
                        rest_.empty() ? "at its end" : fmt::format("before '{:.20}'", rest_)),
            "Write arithmetic on whole numbers, such as n % (cores * tile) == 0"};
  }

  Term conditional() {
    Term first = either();
    const bool c_style = take("?");
    if (!c_style && !take("if")) return first;
    Term second = c_style ? conditional() : either();
    require(c_style ? ":" : "else");
    if (!c_style) std::swap(first, second);
    return branch(std::move(first), std::move(second), conditional());
  }
  Term either() {
    Term term = both();
    while (take("or") || take("||"))
      term = branch(std::move(term), constant_term(1), truth(both()));
    return term;
  }
  Term both() {
    Term term = negation();
    while (take("and") || take("&&"))
      term = branch(std::move(term), truth(negation()), constant_term(0));
    return term;
  }
  Term negation() {
    return take("not") ? branch(negation(), constant_term(0), constant_term(1)) : comparison();
  }

  Term comparison() {
    Term left = sum();
    if (const bool outside = take("not"); outside || take("in")) {
      if (outside) require("in");
      require("[");
      return [left = std::move(left), members = list("]"), outside](Values v) -> std::int64_t {
        return outside != std::ranges::any_of(members, [&, x = left(v)](const Term& member) {
                 return member(v) == x;
               });
      };
    }
    std::vector<std::pair<Rule, Term>> links;
    while (const Rule rule = take_any(kRelations)) links.emplace_back(rule, sum());
    if (links.empty()) return left;
    return [left = std::move(left), links = std::move(links)](Values v) -> std::int64_t {
      std::int64_t a = left(v);
      for (const auto& [rule, term] : links) {
        const std::int64_t b = term(v);
        if (rule(a, b) == 0) return 0;
        a = b;
      }
      return 1;
    };
  }

  Term sum() {
    Term term = product();
    while (const Rule rule = take_any(kSums)) term = applied(rule, std::move(term), product());
    return term;
  }
  Term product() {
    Term term = unary();
    while (const Rule rule = take_any(kProducts)) term = applied(rule, std::move(term), unary());
    return term;
  }
  Term unary() {
    if (const Rule rule = take_any(kSums)) return applied(rule, constant_term(0), unary());
    if (take("!")) return branch(unary(), constant_term(0), constant_term(1));
    Term base = atom();
    return take("**") ? applied(raise_to, std::move(base), unary()) : base;
  }

  std::vector<Term> list(std::string_view closing) {
    std::vector<Term> terms{conditional()};
    while (take(",")) terms.push_back(conditional());
    require(closing);
    return terms;
  }

  Term atom() {
    if (take("(")) {
      Term inner = conditional();
      require(")");
      return inner;
    }
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_word_letter));
    if (word.empty()) throw unexpected("a number or a name");
    rest_.remove_prefix(word.size());
    if (const auto number = to_integer(word)) return constant_term(*number);
    if (kFunctions.contains(word) && take("(")) return call(word);
    const std::size_t index = std::ranges::find(names_, word) - names_.begin();
    if (index == names_.size()) {
      throw InputError(owner_.field_,
                       fmt::format("'{}' is neither a 64-bit number nor a known name", word),
                       suggest(word, names_));
    }
    owner_.names_needed_ = std::max(owner_.names_needed_, index + 1);
    return [index](Values v) { return v[index]; };
  }

  Term call(std::string_view name) {
    const Function& function = kFunctions.at(name);
    std::vector<Term> arguments = list(")");
    if (arguments.size() < function.least_arguments || arguments.size() > function.most_arguments) {
      throw InputError(owner_.field_,
                       fmt::format("{} is given {} arguments", name, arguments.size()),
                       fmt::format("Give it {}", function.least_arguments));
    }
    if (arguments.size() == 1) arguments.push_back(constant_term(0));
    Term term = std::move(arguments[0]);
    for (Term& next : std::span(arguments).subspan(1))
      term = applied(function.rule, std::move(term), std::move(next));
    return term;
  }

  std::string_view rest_;
  const std::vector<std::string>& names_;
  Expression& owner_;
};

Expression::Expression(std::string_view text, const std::vector<std::string>& names,
                       std::string field)
    : field_(std::move(field)), root_(Parser(text, names, *this).whole()) {}

std::int64_t Expression::operator()(Values values) const {
  try {
    return root_(values);
  } catch (const Undefined& undefined) {
    throw InputError(field_, undefined.cause, "Change it, or rule such values out before it");
  }
}

}  // namespace tiletune
