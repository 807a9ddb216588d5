#include "kernels/user/source/entries.h"

#include <dlfcn.h>

#include <map>

namespace tiletune::user {
namespace {

// An entry's head lies within this many tokens of its __global__.
constexpr std::size_t kHeadTokens = 64;

std::size_t parameters_after(const Tokens& tokens, std::size_t marker) {
  std::size_t open = marker;
  while (open < marker + kHeadTokens &&
         !(tokens.spell(open, {"("}) && !tokens[open - 1].text.starts_with("__") &&
           tokens[open - 1].is_word()))
    ++open;
  return open;
}

std::optional<Entry> entry_at(const Tokens& tokens, std::size_t marker) {
  const std::size_t open = parameters_after(tokens, marker);
  if (!tokens.spell(tokens.closing(open) + 1, {"{"})) return std::nullopt;
  Entry entry{std::string(tokens[open - 1].text), {}, false, tokens[open - 1].line};
  for (std::size_t back = 1; back < kHeadTokens && !tokens.spell(marker - back, {";"}) &&
                             !tokens.spell(marker - back, {"}"});
       ++back)
    entry.is_template = entry.is_template || tokens.spell(marker - back, {"template"});
  for (auto [first, end] : tokens.list_at(open)) {
    const bool named = end - first > 1 && tokens[end - 1].is_word();
    if (!named && tokens.spell(first, {"void"}) && end - first == 1) continue;
    entry.parameters.push_back({tokens.joined(first, named ? end - 1 : end),
                                named ? std::string(tokens[end - 1].text) : ""});
  }
  return entry;
}

struct StampingMacro {
  std::size_t open;    // of its parameters
  std::size_t marker;  // its __global__
};

// From the marker to the entry's opening brace, with the arguments at `open` filled in.
std::string stamped_head(const Tokens& tokens, StampingMacro macro, std::size_t open) {
  constexpr std::size_t kMostBytes = 8192;
  const auto parameters = tokens.list_at(macro.open);
  const auto arguments = tokens.list_at(open);
  std::map<std::string_view, std::string> values;
  for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i)
    values[tokens[parameters[i].first].text] =
        tokens.joined(arguments[i].first, arguments[i].second);
  std::string text;
  for (std::size_t i = macro.marker;
       tokens[i].in_directive && !tokens.spell(i - 1, {"{"}) && text.size() < kMostBytes; ++i) {
    if (tokens.spell(i, {"#"})) continue;
    if (!tokens.spell(i - 2, {"#", "#"})) text += ' ';
    const auto value = values.find(tokens[i].text);
    text += value != values.end() ? value->second : tokens[i].text;
  }
  return text;
}

}  // namespace

std::optional<std::size_t> clashing_name_after(const Tokens& tokens, std::size_t marker) {
  std::size_t name = parameters_after(tokens, marker) - 1;
  // An instantiation or a specialisation has its template arguments in between.
  for (std::size_t at = name; at > marker; --at) {
    if (tokens.spell(at, {"void"}) && tokens.spell(at + 2, {"<"})) name = at + 1;
  }
  if (dlsym(RTLD_DEFAULT, std::string(tokens[name].text).c_str()) == nullptr) return std::nullopt;
  return name;
}

std::vector<Entry> entries_in(const Tokens& tokens) {
  constexpr std::size_t kMostStamps = 1000;
  std::vector<Entry> found;
  std::map<std::string_view, StampingMacro> macros;
  std::size_t macro_name = tokens.size();
  for (std::size_t i = 0, stamps = 0; i < tokens.size(); ++i) {
    std::optional<Entry> entry;
    if (tokens[i].in_directive) {
      if (tokens.spell(i, {"#", "define"})) macro_name = i + 2;
      if (tokens.spell(i, {"__global__"})) macros[tokens[macro_name].text] = {macro_name + 1, i};
    } else if (tokens.spell(i, {"__global__"})) {
      entry = entry_at(tokens, i);
      if (entry) entry->is_renamed = clashing_name_after(tokens, i).has_value();
    } else if (macros.contains(tokens[i].text) && ++stamps <= kMostStamps) {
      const std::string head = stamped_head(tokens, macros[tokens[i].text], i + 1);
      entry = entry_at(Tokens(head), 0);
      if (entry) entry->line = tokens[i].line;
    }
    if (entry) found.push_back(*std::move(entry));
  }
  return found;
}

}  // namespace tiletune::user
