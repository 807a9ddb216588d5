#include "kernels/project/knobs/numbers.h"

#include <algorithm>
#include <charconv>

#include "base/arithmetic.h"

namespace tiletune::project::tuning {
namespace {

using Form = Number::Form;
using user::Tokens;

std::optional<std::int64_t> literal_value(std::string_view token) {
  std::string digits(token.substr(0, token.find_last_not_of("uUlL") + 1));
  std::erase(digits, '\'');
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  const char* last = digits.data() + digits.size();
  std::int64_t value = 0;
  const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
  const auto [end, error] = std::from_chars(digits.data() + (is_hex ? 2 : 0), last, value, base);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

// Of 128, (8 * 1024) or 1 << 12. Empty for anything else, and for what no knob could be.
std::optional<std::int64_t> value_of(const Tokens& tokens, std::size_t first, std::size_t end) {
  if (tokens.spell(first, {"("}) && tokens.closing(first) == end - 1) ++first, --end;
  std::optional<std::int64_t> value = literal_value(tokens[first].text);
  std::size_t at = first + 1;
  for (; value && at < end && tokens.spell(at, {"*"}); at += 2)
    value = checked_product(*value, literal_value(tokens[at + 1].text).value_or(0));
  if (value && at + 3 == end && tokens.spell(at, {"<", "<"})) {
    const std::int64_t shift = literal_value(tokens[at + 2].text).value_or(32);
    value = shift < 32 ? checked_product(*value, std::int64_t{1} << shift) : std::nullopt;
    at = end;
  }
  return at == end && value >= 1 && value <= INT32_MAX ? value : std::nullopt;
}

bool is_assigned(const Tokens& tokens, std::size_t name) {
  return tokens[name].is_word() && tokens.spell(name + 1, {"="}) && !tokens.spell(name + 2, {"="});
}

bool is_member(const Tokens& tokens, std::size_t name) {
  return tokens.spell(name - 1, {"."}) || tokens.spell(name - 2, {"-", ">"});
}

std::size_t end_of_statement(const Tokens& tokens, std::size_t at) {
  while (at < tokens.size() && !tokens[at].is_any({";", "}"}))
    at = tokens[at].is_any({"(", "{"}) ? tokens.closing(at) + 1 : at + 1;
  return std::min(at, tokens.size());
}

// The first token of `a.b(c)->name`.
std::size_t start_of_chain(const SourceFile& file, std::size_t name) {
  const Tokens& tokens = file.tokens;
  const std::size_t statement = file.start_of_statement(name);
  while (name > statement + 1 && (is_member(tokens, name) || tokens.spell(name - 2, {":", ":"}))) {
    std::size_t owner = name - (tokens.spell(name - 1, {"."}) ? 2 : 3);
    if (tokens.spell(owner, {")"})) {
      const std::size_t close = owner;
      while (owner > statement && tokens.closing(owner) != close) --owner;
      if (owner > statement && tokens[owner - 1].is_word()) --owner;
    }
    name = owner;
  }
  return name;
}

class NumberFinder {
 public:
  NumberFinder(const SourceFile& file, const Device& device)
      : file_(file), tokens_(file.tokens), device_(device) {}

  std::vector<Number> find() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (file_.is_switched_off(i)) continue;
      if (tokens_.spell(i, {"#", "define"}))
        add(Form::kMacro, tokens_[i + 2].text, i + 3, tokens_.last_of_line(i) + 1);
      if (tokens_[i].in_directive) continue;
      if (is_assigned(tokens_, i)) look_at_assignment(i);
      if (tokens_[i].is_word() && tokens_.spell(i + 1, {"("}) && is_member(tokens_, i))
        look_at_call(i);
    }
    return std::move(found_);
  }

 private:
  void add(Form form, std::string_view name, std::size_t first, std::size_t end) {
    if (const auto value = value_of(tokens_, first, end))
      found_.push_back({form, std::string(name), *value, {&file_, first, end}});
  }

  // A counter or a product starts from a number that nobody has chosen.
  [[nodiscard]] bool accumulates(std::size_t name) const {
    const Function* function = file_.function_around(name);
    for (std::size_t i = name + 1; function != nullptr && i < function->close; ++i) {
      if (tokens_[i].text == tokens_[name].text &&
          (tokens_.spell(i + 1, {"*", "="}) || tokens_.spell(i + 1, {"+", "="}) ||
           tokens_.spell(i + 1, {"+", "+"}) || tokens_.spell(i - 2, {"+", "+"})))
        return true;
    }
    return false;
  }

  void look_at_assignment(std::size_t name) {
    if (file_.follows(name, {"float", "double", "half", "bool", "for", "using", "template"}))
      return;
    const std::size_t end = end_of_statement(tokens_, name);
    if (!tokens_.spell(end, {";"})) return;
    const std::string_view text = tokens_[name].text;
    if (value_of(tokens_, name + 2, end)) {
      if (file_.follows(name, {"const", "constexpr"})) {
        add(Form::kConstant, text, name + 2, end);
      } else if (tokens_[name + 2].text != "1" || !accumulates(name)) {
        add(is_member(tokens_, name) ? Form::kSetting : Form::kVariable, text, name + 2, end);
      }
    } else if (!file_.follows(name, {"constexpr"})) {
      look_for_caps(text, name + 2, end);
    }
  }

  void look_for_caps(std::string_view name, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!tokens_[i].is_any({"min", "Min", "MIN"})) continue;
      const std::size_t open = tokens_.spell(i + 1, {"<"}) ? i + 4 : i + 1;
      if (!tokens_.spell(open, {"("})) continue;
      for (const auto& [from, to] : tokens_.list_at(open)) add(Form::kVariable, name, from, to);
    }
  }

  void look_at_call(std::size_t name) {
    const std::string_view text = tokens_[name].text;
    const std::size_t close = tokens_.closing(name + 1);
    if (text.starts_with("set_")) add(Form::kSetting, text.substr(4), name + 2, close);
    if (tokens_[name].is_any({"SetBlockDim", "SetSimdNumBlocks"}))
      add(Form::kSetting, kBlockDim, name + 2, close);
    if (tokens_[name].is_any({"GetCoreNum", "GetCoreNumAiv"}) && close == name + 2) {
      found_.push_back(
          {Form::kCores, "cores", device_.cores, {&file_, start_of_chain(file_, name), close + 1}});
    }
    if (text != "InitBuffer" && text != "GetCoreMemSize") return;
    const auto arguments = tokens_.list_at(name + 1);
    if (text == "InitBuffer" && arguments.size() == 3)
      add(Form::kBuffers, "buffers", arguments[1].first, arguments[1].second);
    if (text == "GetCoreMemSize" && arguments.size() == 2 && tokens_.spell(close + 1, {";"}) &&
        tokens_.spell(arguments[0].second - 1, {"UB"})) {
      found_.push_back(
          {Form::kUb, "ub_bytes", device_.usable_ub_bytes(), {&file_, arguments[1].first, close}});
    }
  }

  const SourceFile& file_;
  const Tokens& tokens_;
  const Device& device_;
  std::vector<Number> found_;
};

}  // namespace

std::vector<Number> numbers_in(const SourceFile& file, const Device& device) {
  return NumberFinder(file, device).find();
}

std::string spelt_like(std::string_view literal, std::int64_t value) {
  return std::to_string(value).append(literal.substr(literal.find_last_not_of("uUlL") + 1));
}

std::vector<Span> uses_of(const Number& number, const SourceFiles& files, bool SourceFile::*side) {
  const Span& at = number.span;
  const Function* home = number.form == Form::kMacro ? nullptr : at.file->function_around(at.first);
  std::vector<Span> uses;
  for (const SourceFile& file : files) {
    if (!(file.*side) || (home != nullptr && &file != at.file)) continue;
    const Tokens& tokens = file.tokens;
    const std::size_t end = home != nullptr ? home->close : tokens.size();
    for (std::size_t i = home != nullptr ? at.end : 0; i < end; ++i) {
      if (tokens[i].text == number.name && !file.is_switched_off(i) && !is_assigned(tokens, i) &&
          !tokens.spell(i - 1, {"define"}))
        uses.push_back({&file, i, i + 1});
    }
  }
  return uses;
}

std::vector<Span> settings_of(std::string_view field, const SourceFiles& files) {
  const std::string name(field.substr(field.rfind('.') + 1));
  const std::string setter = field == kBlockDim ? "SetBlockDim" : "set_" + name;
  std::vector<Span> spans;
  for (const SourceFile& file : files) {
    const Tokens& tokens = file.tokens;
    for (std::size_t i = 0; file.is_hosts && i < tokens.size(); ++i) {
      if (file.is_switched_off(i) || !is_member(tokens, i)) continue;
      const std::size_t end =
          tokens.spell(i, {setter, "("}) ? tokens.closing(i + 1)
          : field != kBlockDim && tokens[i].text == name && is_assigned(tokens, i)
              ? end_of_statement(tokens, i)
              : 0;
      if (end > i + 2 && end < tokens.size()) spans.push_back({&file, i + 2, end});
    }
  }
  return spans;
}

}  // namespace tiletune::project::tuning
