#include "readers/draft/host/outline.h"

#include <algorithm>

#include "planner/problem/problem.h"

namespace tiletune::draft {

std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::optional<DType> number_type(std::string_view type) {
  static const std::map<std::string_view, DType> kOthers{{"half", DType::kF16},
                                                         {"float", DType::kF32},
                                                         {"double", DType::kF64},
                                                         {"bool", DType::kU8},
                                                         {"char", DType::kI8},
                                                         {"unsigned char", DType::kU8},
                                                         {"short", DType::kI16},
                                                         {"int", DType::kI32},
                                                         {"unsigned", DType::kU32},
                                                         {"uint", DType::kU32},
                                                         {"unsigned int", DType::kU32},
                                                         {"long", DType::kI64},
                                                         {"long long", DType::kI64},
                                                         {"unsigned long", DType::kU64},
                                                         {"size_t", DType::kU64},
                                                         {"__fp16", DType::kF16},
                                                         {"unsigned short", DType::kU16},
                                                         {"aclFloat16", DType::kF16}};
  type = unqualified(type);
  if (kOthers.contains(type)) return kOthers.at(type);
  return type.ends_with("_t") ? dtype_named(type.substr(0, type.size() - 2)) : std::nullopt;
}

Outline::Outline(std::string text) : text_(std::move(text)), tokens_(text_) {
  scan({0, tokens_.size()}, {""});
  for (std::size_t i = 0, start = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].is_any({"using", "typedef"})) start = i;
    if (!tokens_.spell(i, {";"})) continue;
    if (tokens_.spell(start, {"typedef"}))
      aliases_.emplace(tokens_[i - 1].text, Span{start + 1, i - 1});
    if (tokens_.spell(start, {"using"}) && tokens_.spell(start + 2, {"="}))
      aliases_.emplace(tokens_[start + 1].text, Span{start + 3, i});
    start = i;
  }
}

const Record* Outline::record(std::string_view type) const {
  const auto found = records_.find(unqualified(type));
  return found == records_.end() ? nullptr : &found->second;
}

const Function* Outline::function_around(std::size_t token) const {
  const auto found = std::ranges::partition_point(
      functions_, [&](const Function& one) { return one.body.end <= token; });
  return found != functions_.end() && found->body.first <= token ? &*found : nullptr;
}

std::optional<std::size_t> Outline::closing_angle(std::size_t open) const {
  constexpr std::size_t kMostTokens = 256;
  if (!tokens_.spell(open, {"<"}) || !tokens_[open - 1].is_word() ||
      tokens_[open + 1].is_any({"<", "="}))
    return std::nullopt;
  int depth = 0;
  for (std::size_t i = open; i < std::min(open + kMostTokens, tokens_.size()); ++i) {
    if (tokens_[i].is_any({";", "{", "}", ")", "]", "?", "|"}) || tokens_.spell(i, {"&", "&"}))
      break;
    if (tokens_[i].is_any({"(", "["})) i = tokens_.closing(i);
    if (tokens_.spell(i, {"<"})) ++depth;
    if (tokens_.spell(i, {">"}) && !tokens_.spell(i - 1, {"-"}) && --depth == 0) return i;
  }
  return std::nullopt;
}

std::vector<Span> Outline::list_in(Span span) const {
  std::vector<Span> parts;
  std::size_t first = span.first;
  for (std::size_t i = first; i < span.end; ++i) {
    if (tokens_[i].is_any({"(", "[", "{"})) {
      i = tokens_.closing(i);
    } else if (const auto close = closing_angle(i); close && *close < span.end) {
      i = *close;
    } else if (tokens_.spell(i, {","})) {
      parts.push_back({first, i});
      first = i + 1;
    }
  }
  if (first < span.end) parts.push_back({first, span.end});
  return parts;
}

std::string Outline::type_in(Span span) const {
  std::string type;
  bool follows_word = false;
  for (std::size_t i = span.first; i < span.end; ++i) {
    const user::Token& token = tokens_[i];
    if (token.is_any({"const", "constexpr", "static", "inline", "volatile", "struct", "*", "&"}) ||
        (token.text.starts_with("__") && token.text != "__fp16"))
      continue;
    if (follows_word && token.is_word()) type += ' ';
    type += token.text;
    follows_word = token.is_word();
  }
  return type == "class" ? "typename" : type;
}

std::optional<Span> Outline::alias(std::string_view name, Span scope) const {
  std::optional<Span> found;
  for (auto [at, end] = aliases_.equal_range(name); at != end; ++at) {
    if (!found || (at->second.first >= scope.first && at->second.first < scope.end))
      found = at->second;
  }
  return found;
}

std::vector<Parameter> Outline::parameters_in(Span list) const {
  std::vector<Parameter> parameters;
  for (const Span part : list_in(list)) {
    std::size_t end = part.first;
    bool is_indirect = false;
    for (; end < part.end && !tokens_[end].is_any({"=", "[", "{"}); ++end)
      is_indirect = is_indirect || tokens_[end].is_any({"*", "&"});
    const bool is_named = end > part.first + 1 && tokens_[end - 1].is_word();
    parameters.push_back({is_named ? std::string(tokens_[end - 1].text) : "",
                          type_in({part.first, end - (is_named ? 1 : 0)}), is_indirect,
                          tokens_.spell(end, {"="}) ? Span{end + 1, part.end} : Span{}});
  }
  return parameters;
}

void Outline::scan(Span span, const Scope& scope) {
  constexpr int kMostDepth = 32;
  std::size_t head = span.first;
  for (std::size_t i = head; i < span.end && scope.depth < kMostDepth; ++i) {
    if (tokens_[i].in_directive || tokens_[i - 1].is_any({"public", "private", "protected"})) {
      if (tokens_[i].in_directive || tokens_.spell(i, {":"})) head = i + 1;
    } else if (tokens_.spell(i, {";"})) {
      add_statement({head, i}, scope);
      head = i + 1;
    } else if (tokens_[i].is_any({"(", "[", "{"})) {
      const std::size_t close = tokens_.closing(i);
      if (tokens_.spell(i, {"{"}) && add_definition({head, i}, scope)) head = close + 1;
      i = close;
    }
  }
}

void Outline::add_statement(Span span, const Scope& scope) {
  if (span.empty() || tokens_[span.first].is_any({"using", "typedef", "template"})) return;
  const bool is_field =
      !scope.owner.empty() && !tokens_[span.first].is_any({"static", "constexpr"});
  if (!is_field) return statements_.push_back(span);
  if (tokens_[span.end - 1].is_any({")", "const", "default", "delete"}) &&
      parameters_in(span)[0].usual.empty())
    return;
  std::vector<Parameter>& fields = records_[scope.owner].fields;
  for (const Span part : list_in(span)) {
    Parameter field = parameters_in(part).at(0);
    if (field.name.empty() && !fields.empty())
      field = {field.type, fields.back().type, false, field.usual};
    fields.push_back(std::move(field));
  }
}

bool Outline::add_definition(Span head, const Scope& scope) {
  std::vector<Parameter> template_parameters;
  if (const auto close = closing_angle(head.first + 1);
      close && tokens_.spell(head.first, {"template"})) {
    template_parameters = parameters_in({head.first + 2, *close});
    head.first = *close + 1;
  }
  const Span body = inside(head.end);
  if (tokens_.spell(head.first, {"namespace"}) || tokens_[head.end - 1].text.starts_with('"')) {
    const std::string name =
        tokens_.spell(head.first, {"namespace"}) ? tokens_.joined(head.first + 1, head.end) : "";
    scan(body, {scope.prefix + (name.empty() ? "" : name + "::"), "", {}, scope.depth + 1});
    return true;
  }
  const std::size_t keyword = head.first + (tokens_.spell(head.first, {"typedef"}) ? 1 : 0);
  if (!tokens_[keyword].is_any({"struct", "class", "union"}))
    return add_function(head, std::move(template_parameters), scope);
  std::size_t at = keyword + 1;
  while (tokens_.spell(at + 1, {"("})) at = tokens_.closing(at + 1) + 1;
  const std::string name(tokens_[keyword != head.first ? body.end + 1 : at].text);
  if (records_.try_emplace(name, Record{scope.prefix + name}).second)
    scan(body, {scope.prefix + name + "::", name, template_parameters, scope.depth + 1});
  return true;
}

bool Outline::add_function(Span head, std::vector<Parameter> template_parameters,
                           const Scope& scope) {
  std::size_t open = head.end;
  bool is_device = false;
  for (std::size_t i = head.first; i < head.end && open == head.end; ++i) {
    if (tokens_.spell(i, {"="}) && !tokens_.spell(i - 1, {"operator"})) return false;
    is_device = is_device || tokens_[i].is_any({"__aicore__", "__global__"});
    if (!tokens_.spell(i, {"("})) continue;
    if (tokens_[i - 1].text.starts_with("__")) {
      i = tokens_.closing(i);
    } else {
      open = i;
    }
  }
  // The braces of `Kernel() : count{0} {}` come before its body.
  if (open == head.end ||
      (tokens_[head.end - 1].is_word() && tokens_.spell(tokens_.closing(open) + 1, {":"})))
    return false;
  Function function{std::string(tokens_[open - 1].text),
                    scope.owner,
                    parameters_in(inside(open)),
                    std::move(template_parameters),
                    scope.template_parameters,
                    inside(head.end),
                    is_device};
  if (tokens_.spell(open - 3, {":", ":"})) {
    std::size_t owner = open - 4;
    if (tokens_.spell(owner, {">"})) {
      while (owner > head.first && !tokens_.spell(owner + 1, {"<"})) --owner;
      function.owners_template_parameters = std::exchange(function.template_parameters, {});
    }
    function.owner = tokens_[owner].text;
  }
  functions_.push_back(std::move(function));
  return true;
}

}  // namespace tiletune::draft
