#include "planner/formula/spellings.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"

namespace tiletune::formula {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) != 0;
}

std::string own_name(const std::string& typed) {
  static const auto kOwnNames = [] {
    // Each function, and then its other names.
    constexpr auto kSpellings = std::to_array<std::string_view>({
        "sub subtract",
        "mul multiply",
        "div divide true_divide",
        "neg negative",
        "floor_div floor_divide",
        "mod remainder",
        "fmod fmodf",
        "pow power powf",
        "abs absolute fabs fabsf",
        "max maximum clamp_min",
        "min minimum clamp_max",
        "clamp clip hardtanh",
        "where select",
        "lt less",
        "le less_equal",
        "gt greater",
        "ge greater_equal",
        "eq equal",
        "ne not_equal",
        "and logical_and",
        "or logical_or",
        "xor logical_xor",
        "not logical_not",
        "sign sgn",
        "round rint rintf nearbyint",
        "floor floorf",
        "ceil ceilf",
        "trunc fix truncf",
        "sqrt sqrtf",
        "rsqrt rsqrtf",
        "exp expf",
        "log ln logf",
        "sin sinf",
        "cos cosf",
        "tanh tanhf",
        "erf erff",
        "asin arcsin",
        "acos arccos",
        "atan arctan",
        "atan2 arctan2",
        "atanh arctanh",
        "sigmoid expit logistic",
        "log_sigmoid logsigmoid",
        "silu swish",
        "gelu_tanh gelu_new gelu_pytorch_tanh",
        "quick_gelu quickgelu fast_gelu",
        "leaky_relu leakyrelu prelu",
        "hard_sigmoid hardsigmoid",
        "hard_swish hardswish",
    });
    std::map<std::string_view, std::string_view> own;
    for (const std::string_view line : kSpellings) {
      const std::vector<std::string_view> names = split(line, " ");
      for (const std::string_view name : names) own[name] = names[0];
    }
    return own;
  }();
  const std::string name = canonical(typed);
  const auto found = kOwnNames.find(name);
  return found == kOwnNames.end() ? name : std::string(found->second);
}

bool is_word(const Expression& e, std::string_view words) {
  return e.kind == Expression::Kind::kName && is_among(e.name, words);
}

// A bound may be None, or left out.
void settle_bounds(Expression& call, std::vector<Keyword>& keywords) {
  std::vector<Expression>& operands = call.operands;
  if (operands.empty() || operands.size() > 3 || (operands.size() < 3 && keywords.empty())) return;
  operands.resize(3, {Expression::Kind::kName, call.at, "None"});
  for (auto keyword = keywords.begin(); keyword != keywords.end();) {
    const std::size_t place = is_among(keyword->name, "min a_min min_val")   ? 1
                              : is_among(keyword->name, "max a_max max_val") ? 2
                                                                             : 0;
    if (place == 0 || !is_word(operands[place], "None")) return;
    operands[place] = std::move(keyword->value);
    keyword = keywords.erase(keyword);
  }
  if (is_word(operands[2], "None")) {
    call.name = "max";
    operands.pop_back();
  } else if (is_word(operands[1], "None")) {
    call.name = "min";
    operands.erase(operands.begin() + 1);
  }
}

// Returns false if the function has no such keyword, or not with that value.
bool settle(Expression& call, Keyword& keyword) {
  if (keyword.name == "inplace") return is_word(keyword.value, "True False");
  if (call.name == "gelu" && keyword.name == "approximate") {
    if (is_word(keyword.value, "tanh True")) call.name = "gelu_tanh";
    return is_word(keyword.value, "tanh True none False");
  }
  const bool is_second = is_among(call.name + "." + keyword.name,
                                  "leaky_relu.negative_slope leaky_relu.slope leaky_relu.alpha "
                                  "elu.alpha softplus.beta pow.exponent max.min min.max");
  if (!is_second || call.operands.size() != 1) return false;
  call.operands.push_back(std::move(keyword.value));
  return true;
}

}  // namespace

bool is_module(std::string_view name) {
  return is_among(name, "torch nn functional special F np numpy math jax jnp lax tf tl ops std");
}

Expression plainly(std::string_view text, Expression call, std::vector<Keyword> keywords) {
  call.name = own_name(call.name);
  if (is_among(call.name, "to type type_as astype cast float half bfloat16 double int long")) {
    throw error_at(text, call.at, "a formula computes in f32, and has no casts",
                   "Leave it out, and choose the types with --dtype and --attr to=TYPE");
  }
  if (call.name == "clamp") settle_bounds(call, keywords);
  for (Keyword& keyword : keywords) {
    if (settle(call, keyword)) continue;
    throw error_at(text, keyword.at, fmt::format("{} takes no such {}", call.name, keyword.name),
                   call.name == "gelu" ? "Write gelu(x) or gelu_tanh(x)"
                                       : "Give its operands in order, without names");
  }
  return call;
}

}  // namespace tiletune::formula
