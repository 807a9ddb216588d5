#include "kernels/user/source/declarations.h"

namespace tiletune::user {
namespace {

bool opens_namespace(const Tokens& tokens, std::size_t first, std::size_t brace) {
  return tokens.spell(brace, {"{"}) &&
         (tokens.spell(first, {"namespace"}) || tokens.spell(first, {"inline", "namespace"}) ||
          (tokens.spell(first, {"extern"}) && brace == first + 2));
}

std::size_t last_of_declaration(const Tokens& tokens, std::size_t first) {
  if (tokens[first].in_directive) return tokens.last_of_line(first);
  const bool is_type = tokens[first].is_any({"typedef", "struct", "class", "union", "enum"});
  for (std::size_t at = first; at < tokens.size(); ++at) {
    // A chain of unknown macros may end with its namespace, and no semicolon.
    if (at > first && tokens.spell(at, {"}"})) return at - 1;
    if (tokens[at].is_any({";", "}"}) || opens_namespace(tokens, first, at)) return at;
    if (tokens.closing(at) == tokens.size()) continue;
    const bool is_body = tokens.spell(at, {"{"}) && !is_type;
    const bool is_unknown_macro =
        tokens.spell(at, {"("}) && at == first + 1 && tokens[first].text != "__attribute__";
    at = tokens.closing(at);
    if ((is_body || is_unknown_macro) && !tokens[at + 1].is_any({";", ",", "{", "."})) return at;
  }
  return tokens.size() - 1;
}

}  // namespace

bool Declaration::mentions(std::initializer_list<std::string_view> words) const {
  const Tokens tokens(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_any(words)) return true;
  }
  return false;
}

bool declares_value(const Tokens& tokens, std::string_view name) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == name && tokens[i + 1].is_any({"=", "{", "("}) &&
        !tokens.spell(i + 2, {"="}))
      return true;
  }
  return false;
}

std::vector<Declaration> declarations_in(std::string_view text) {
  const Tokens tokens(text);
  std::vector<Declaration> all;
  std::vector<std::string> scopes{""};
  for (std::size_t first = 0; first < tokens.size();) {
    const std::size_t last = last_of_declaration(tokens, first);
    const bool opens = opens_namespace(tokens, first, last);
    const bool closes = tokens.spell(first, {"}"});
    all.push_back({{tokens[first].text.begin(), tokens[last].text.end()},
                   scopes.back(),
                   opens || closes || tokens[first].in_directive});
    if (closes && scopes.size() > 1) scopes.pop_back();
    if (opens) {
      const bool has_name = tokens.spell(first, {"namespace"}) && last > first + 1;
      scopes.push_back(scopes.back() + (has_name ? "::" + tokens.joined(first + 1, last) : ""));
    }
    first = last + 1;
  }
  return all;
}

}  // namespace tiletune::user
