// The statements of host code. Whatever a condition says, the way to the launch is taken.
#include <fmt/format.h>

#include "readers/draft/host/host_reader.h"

namespace tiletune::draft {
namespace {

// The name under which a value is in doubt if it was set where the condition could not be read.
constexpr const char* kUnreadCondition = "a condition";

}  // namespace

std::size_t HostReader::end_of_statement(std::size_t first, std::size_t limit, int depth) const {
  constexpr int kMostNesting = 200;
  if (first >= limit || depth > kMostNesting) return limit;
  if (tokens_.spell(first, {"{"})) return std::min(tokens_.closing(first) + 1, limit);
  if (tokens_[first].is_any({"if", "for", "while", "switch"})) {
    const std::size_t open = first + (tokens_.spell(first + 1, {"constexpr"}) ? 2 : 1);
    const std::size_t end = end_of_statement(tokens_.closing(open) + 1, limit, depth + 1);
    return tokens_.spell(first, {"if"}) && tokens_.spell(end, {"else"})
               ? end_of_statement(end + 1, limit, depth + 1)
               : end;
  }
  if (tokens_[first].is_any({"try", "else"})) return first + 1;
  const bool is_label = tokens_[first].is_any({"case", "default"});
  std::size_t at = first;
  for (; at < limit && !tokens_.spell(at, {is_label ? ":" : ";"}); ++at) {
    if (tokens_[at].is_any({"(", "[", "{"})) at = tokens_.closing(at);
    if (tokens_.spell(at + 1, {":", ":"})) at += 2;
    if (tokens_.spell(first, {"catch"}) && tokens_.spell(at, {"}"})) break;
  }
  return std::min(at + 1, limit);
}

HostReader::Flow HostReader::run_block(Span span) {
  for (std::size_t at = span.first; at < span.end && !is_launched_;) {
    const std::size_t end = end_of_statement(at, span.end);
    const Flow flow = run_statement({at, end});
    if (flow != Flow::kNext && !leads_to_launch({end, span.end})) return flow;
    at = end;
  }
  return Flow::kNext;
}

HostReader::Flow HostReader::run_statement(Span span) {
  const Step step(*this, span);
  const user::Token& first = tokens_[span.first];
  if (!step.may_go_on() || span.empty() || first.is_any({"case", "default", "catch", "using"}))
    return Flow::kNext;
  if (first.text == "{") return run_block(outline_.inside(span.first));
  if (first.text == "if") return run_choice(span);
  if (first.is_any({"for", "while"})) return run_loop(span);
  if (first.is_any({"do", "switch"})) {
    const std::size_t body =
        first.text == "do" ? span.first + 1 : tokens_.closing(span.first + 1) + 1;
    const Flow flow = run_in_doubt(
        {body, end_of_statement(body, span.end)},
        first.text == "do" ? std::set<std::string>{} : std::set<std::string>{kUnreadCondition});
    return flow == Flow::kReturn ? flow : Flow::kNext;
  }
  if (first.text == "break") return Flow::kBreak;
  if (first.text == "continue") return Flow::kContinue;
  if (tokens_.spell(span.end - 1, {";"})) --span.end;
  if (first.is_any({"return", "throw"})) {
    Quantity result = value_of({span.first + 1, span.end});
    result.guesses.insert(doubts_.begin(), doubts_.end());
    frames_.back().result = std::move(result);
    return Flow::kReturn;
  }
  run_simple(span);
  return Flow::kNext;
}

HostReader::Flow HostReader::run_in_doubt(Span span, const std::set<std::string>& guesses) {
  const std::set<std::string> outer = doubts_;
  // The launch is the aim, so nothing on the way to it depends on why it was taken.
  if (!leads_to_launch(span)) doubts_.insert(guesses.begin(), guesses.end());
  const Flow flow = run_statement(span);
  doubts_ = outer;
  return flow;
}

HostReader::Flow HostReader::run_choice(Span span) {
  const std::size_t open = span.first + (tokens_.spell(span.first + 1, {"constexpr"}) ? 2 : 1);
  const std::size_t body = tokens_.closing(open) + 1;
  const Span then{body, end_of_statement(body, span.end)};
  const Span otherwise{then.end + 1, span.end};
  const Quantity condition = value_of(outline_.inside(open));
  // Without an alternative, what cannot be read is nearly always a check for errors.
  bool holds = condition.is_number() ? *condition.number != 0 : !otherwise.empty();
  if (!condition.is_certain() && leads_to_launch(holds ? otherwise : then) &&
      !leads_to_launch(holds ? then : otherwise))
    holds = !holds;
  if (!holds && tokens_.spell(open + 1, {"argc"})) forget_zeros_set_in(then);
  return run_in_doubt(holds ? then : otherwise, condition.is_number()
                                                    ? condition.guesses
                                                    : std::set<std::string>{kUnreadCondition});
}

// A size that is zero unless the command line gives one has no default.
void HostReader::forget_zeros_set_in(Span span) {
  for (std::size_t i = span.first; i < span.end; ++i) {
    Variable* set = tokens_.spell(i + 1, {"="}) ? variable(std::string(tokens_[i].text)) : nullptr;
    if (set != nullptr && set->value.number == 0) set->value = {};
  }
}

HostReader::Flow HostReader::run_loop(Span span) {
  constexpr int kMostTurns = 512;
  const Span head = outline_.inside(span.first + 1);
  const Span body{head.end + 1, span.end};
  Span condition = head;
  Span advance;
  if (tokens_.spell(span.first, {"for"})) {
    condition.first = end_of_statement(head.first, head.end);
    advance = {end_of_statement(condition.first, head.end), head.end};
    condition.end = advance.first - 1;
    run_statement({head.first, condition.first});
  }
  if (leads_to_launch(body)) return run_statement(body);
  for (int turn = 0; turn < kMostTurns; ++turn) {
    const Quantity goes_on = value_of(condition);
    if (!goes_on.is_number() || *goes_on.number == 0) return Flow::kNext;
    const Flow flow = run_in_doubt(body, goes_on.guesses);
    if (flow == Flow::kReturn) return flow;
    if (flow == Flow::kBreak) return Flow::kNext;
    for (const Span part : outline_.list_in(advance)) value_of(part);
  }
  // The turns that were left out would have changed what this one sets.
  run_in_doubt(body, {kUnreadCondition});
  return Flow::kNext;
}

void HostReader::run_simple(Span span) {
  for (std::size_t i = span.first; i < span.end; ++i) {
    // The body of a lambda.
    if (tokens_.spell(i, {"{"}) && leads_to_launch(outline_.inside(i))) {
      run_block(outline_.inside(i));
      return;
    }
    if (is_launch(i)) return take_launch(i);
  }
  if (!run_declaration(span)) value_of(span);
}

bool HostReader::run_declaration(Span span) {
  std::size_t end = span.first;
  while (end < span.end &&
         (tokens_[end].is_word() || (end != span.first && tokens_[end].is_any({":", "*", "&"}))))
    end = outline_.closing_angle(end + 1).value_or(end) + 1;
  const std::size_t name = end - 1;
  if (end < span.first + 2 || !tokens_[name].is_word() || tokens_.spell(name - 1, {":"}) ||
      (end != span.end && !tokens_[end].is_any({"=", ",", "(", "{", "["})))
    return false;
  const std::string type = resolved_type(outline_.type_in({span.first, name}));
  for (Span part : outline_.list_in({name, span.end})) {
    const bool is_pointer =
        tokens_.spell(part.first - 1, {"*"}) || tokens_.spell(part.first, {"*"});
    while (tokens_[part.first].is_any({"*", "&"})) ++part.first;
    const Place place{std::string(tokens_[part.first++].text), false};
    const bool is_array = tokens_.spell(part.first, {"["});
    if (is_array) part.first = tokens_.closing(part.first) + 1;
    if (tokens_.spell(part.first, {"="})) ++part.first;
    const bool is_list =
        tokens_[part.first].is_any({"{", "("}) && tokens_.closing(part.first) + 1 == part.end;
    const Span values = is_list ? outline_.inside(part.first) : part;
    const Record* record = is_pointer ? nullptr : outline_.record(type);
    if (record != nullptr && (is_list || part.empty())) {
      fill_record(*record, values);
    } else if (is_list && (is_array || type.find('<') != std::string::npos)) {
      for (std::size_t index = 0; const Span element : outline_.list_in(values))
        frames_.back().variables[fmt::format("{}[{}]", place.name, index++)] = {value_of(element)};
    } else {
      const Quantity value = is_list && values.empty() ? whole(0) : value_of(values);
      frames_.back().variables[place.name] = {{}, is_pointer || is_array ? "*" : type};
      if (!part.empty()) store(place, value);
    }
  }
  return true;
}

void HostReader::fill_record(const Record& record, Span values) {
  const std::vector<Span> given = outline_.list_in(values);
  for (const Parameter& field : record.fields) {
    if (!field.usual.empty()) store({field.name, true}, value_of(field.usual));
  }
  for (std::size_t i = 0; i < std::min(given.size(), record.fields.size()); ++i) {
    if (tokens_.spell(given[i].first, {"."})) {
      value_of(given[i]);
    } else {
      store({record.fields[i].name, true}, value_of(given[i]));
    }
  }
}

}  // namespace tiletune::draft
