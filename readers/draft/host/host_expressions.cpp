// The expressions of host code, and its variables. A pointer is taken for what it points to.
#include <fmt/format.h>

#include <cctype>

#include "readers/draft/host/host_reader.h"

namespace tiletune::draft {
namespace {

// Tokens are single characters, so this joins those that touch.
std::string operator_at(const user::Tokens& tokens, std::size_t at) {
  std::string text(tokens[at].text);
  while (tokens[at + 1].text.data() == tokens[at].text.data() + 1) {
    const std::string longer = text + std::string(tokens[++at].text);
    const bool assigns = longer.ends_with('=') && precedence(text) != 0;
    if (precedence(longer) == 0 && !assigns && longer != "->" && longer != "++" && longer != "--" &&
        longer != "::")
      break;
    text = longer;
  }
  return text;
}

bool is_assignment(const std::string& text) { return text.ends_with('=') && precedence(text) == 0; }

bool starts_a_number(const user::Token& token) {
  return !token.text.empty() && std::isdigit(static_cast<unsigned char>(token.text[0])) != 0;
}

}  // namespace

Quantity HostReader::value_of(Span span) {
  const Step step(*this, span);
  if (!step.may_go_on() || span.empty()) return {};
  const auto outer = outermost_operator(span);
  return outer ? value_of_operator(span, *outer) : value_of_operand(span);
}

std::optional<HostReader::Operator> HostReader::outermost_operator(Span span) {
  std::optional<Operator> outer;
  bool follows_operand = false;
  for (std::size_t i = span.first; i < span.end; ++i) {
    const user::Token& token = tokens_[i];
    if (token.is_any({"(", "[", "{"})) {
      follows_operand = follows_operand || token.text != "(" || !is_type(outline_.inside(i));
      i = tokens_.closing(i);
    } else if (token.is_word() || token.text.size() > 1 || starts_a_number(token)) {
      follows_operand = true;
      if (starts_a_number(token) && !token.text.starts_with("0x") &&
          (token.text.ends_with('e') || token.text.ends_with('E')))
        ++i;  // the sign of 1e-5
      const auto close = outline_.closing_angle(i + 1);
      if (close && *close < span.end && variable(std::string(token.text)) == nullptr &&
          tokens_[*close + 1].is_any({"(", "{", ":"}))
        i = *close;
    } else {
      const std::string text = operator_at(tokens_, i);
      if (text == "?" || is_assignment(text)) return Operator{i, text};
      if (follows_operand && precedence(text) != 0 &&
          (!outer || precedence(text) <= precedence(outer->text)))
        outer = {i, text};
      follows_operand = follows_operand && (text == "++" || text == "--");
      i += text.size() - 1;
    }
  }
  return outer;
}

Quantity HostReader::value_of_operator(Span span, const Operator& outer) {
  const Span left{span.first, outer.at};
  const Span right{outer.at + outer.text.size(), span.end};
  if (is_assignment(outer.text)) {
    Quantity value = value_of(right);
    const auto place = place_of(left);
    if (place && outer.text != "=")
      value = combined(outer.text.substr(0, outer.text.size() - 1), load(*place), value);
    if (place) store(*place, value);
    return value;
  }
  const Quantity first = value_of(left);
  if (outer.text != "?") return combined(outer.text, first, value_of(right));
  std::size_t colon = right.first;
  for (int open = 1; colon < right.end; ++colon) {
    if (tokens_[colon].is_any({"(", "[", "{"})) colon = tokens_.closing(colon);
    if (tokens_.spell(colon, {":", ":"})) colon += 2;
    open += tokens_.spell(colon, {"?"}) ? 1 : tokens_.spell(colon, {":"}) ? -1 : 0;
    if (open == 0) break;
  }
  if (!first.is_number()) return {};
  Quantity chosen =
      value_of(*first.number != 0 ? Span{right.first, colon} : Span{colon + 1, right.end});
  chosen.guesses.insert(first.guesses.begin(), first.guesses.end());
  return chosen;
}

Quantity HostReader::value_of_operand(Span span) {
  const user::Token& first = tokens_[span.first];
  const Span rest{span.first + 1, span.end};
  for (const char* sign : {"+", "-"}) {
    const bool leads = tokens_.spell(span.first, {sign, sign});
    if (!leads && !tokens_.spell(span.end - 2, {sign, sign})) continue;
    const auto place =
        place_of(leads ? Span{span.first + 2, span.end} : Span{span.first, span.end - 2});
    if (!place) return {};
    const Quantity before = load(*place);
    store(*place, combined(sign, before, whole(1)));
    return leads ? load(*place) : before;
  }
  if (first.is_any({"*", "&", "+"})) return value_of(rest);
  if (first.text == "-") return combined("-", whole(0), value_of(rest));
  if (first.text == "~") return combined("-", whole(-1), value_of(rest));
  if (first.text == "!") return combined("==", whole(0), value_of(rest));
  if (first.is_any({"(", "{"})) {
    const Span inner = outline_.inside(span.first);
    if (inner.end + 1 == span.end) return value_of(inner);
    if (is_type(inner)) {
      const Quantity value = value_of({inner.end + 1, span.end});
      return tokens_.spell(inner.end - 1, {"*"})
                 ? value
                 : converted(value, number_type(resolved_type(outline_.type_in(inner))));
    }
  }
  if (starts_a_number(first) || first.is_any({"true", "false", "."}))
    return literal(tokens_.joined(span.first, span.end));
  for (std::size_t open = rest.first; open < span.end; ++open) {
    if (tokens_[open].is_any({"(", "{"}) && tokens_.closing(open) + 1 == span.end)
      return value_of_call({span.first, open}, outline_.inside(open));
  }
  const auto place = place_of(span);
  return place ? load(*place) : Quantity{};
}

bool HostReader::is_type(Span span) {
  if (span.empty()) return false;
  if (tokens_[span.end - 1].is_any({"*", "&", "GM_ADDR", "void"})) return true;
  const std::string type = resolved_type(outline_.type_in(span));
  return number_type(type) || outline_.record(type) != nullptr;
}

std::string HostReader::resolved_type(std::string type) const {
  constexpr int kMostAliases = 8;
  const Frame& frame = frames_.back();
  for (int i = 0; i < kMostAliases && !number_type(type); ++i) {
    if (frame.types.contains(type)) return frame.types.at(type);
    const auto alias =
        outline_.alias(type, frame.function != nullptr ? frame.function->body : Span{});
    if (!alias) break;
    type = outline_.type_in(*alias);
  }
  return type;
}

std::optional<HostReader::Place> HostReader::place_of(Span span) {
  const Step step(*this, span);
  if (!step.may_go_on() || span.empty()) return std::nullopt;
  std::size_t last = span.end - 1;
  while (last > span.first && tokens_.spell(last, {")"})) --last;
  if (tokens_[last].is_word()) {
    const bool is_field = last > span.first &&
                          (tokens_.spell(last - 1, {"."}) || (tokens_.spell(last - 2, {"-", ">"}) &&
                                                              !tokens_.spell(last - 3, {"this"})));
    return Place{std::string(tokens_[last].text), is_field};
  }
  for (std::size_t open = span.first; open < last && tokens_.spell(last, {"]"}); ++open) {
    if (tokens_.closing(open) != last) continue;
    auto place = place_of({span.first, open});
    const Quantity index = value_of(outline_.inside(open));
    if (!place || !index.is_number()) break;
    place->name += fmt::format("[{:.0f}]", static_cast<double>(*index.number));
    return place;
  }
  return std::nullopt;
}

HostReader::Variable* HostReader::variable(const std::string& name) {
  for (Frame* frame : {&frames_.back(), &frames_.front()}) {
    if (frame->variables.contains(name)) return &frame->variables[name];
  }
  return nullptr;
}

Quantity HostReader::load(const Place& place) {
  if (place.is_field)
    return launch_.fields.contains(place.name) ? launch_.fields[place.name] : Quantity{};
  Variable* known = variable(place.name);
  if (known == nullptr) return {};
  if (!known->value.number) known->value = guess(place.name, known->type);
  return known->value;
}

void HostReader::store(const Place& place, Quantity value) {
  value.guesses.insert(doubts_.begin(), doubts_.end());
  if (place.is_field) {
    launch_.fields[place.name] = value.number ? std::move(value) : guess(place.name, "auto");
    return;
  }
  // One that is not declared is a member, or an element.
  Variable* known = variable(place.name);
  if (known == nullptr) known = &frames_.front().variables[place.name];
  known->value = converted(std::move(value), number_type(known->type));
}

// Only for what may be a size. A status must stay unknown, so that its check is passed over.
Quantity HostReader::guess(const std::string& name, const std::string& type) {
  const std::optional<DType> number = number_type(type);
  if (has_word(name, "ret err error status result rc") ||
      (!number && (type != "auto" || scale_.suggested_by(name).is_null())) ||
      (!number && has_word(name, "tensor buffer ptr stream shape sizes")))
    return {};
  const bool is_real = number && is_float(*number);
  launch_.guessed[name] = scale_.number_of(scale_.guess(name, is_real));
  return {launch_.guessed[name], is_real, false, {name}};
}

}  // namespace tiletune::draft
