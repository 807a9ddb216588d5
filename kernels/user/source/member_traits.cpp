#include "kernels/user/source/member_traits.h"

#include <fmt/format.h>

#include "kernels/user/source/rewriter.h"

namespace tiletune::user {
namespace {

// The types that calls take by reference in their template arguments.
bool names_a_trait(std::string_view type) {
  return type == "CastTrait" || type == "RegTrait" || type.ends_with("SpecificMode") ||
         type.ends_with("Config");
}

void change_members(const Tokens& tokens, std::size_t open, std::string_view owner,
                    std::map<std::size_t, std::string>& changes) {
  for (std::size_t at = open + 1; at < tokens.closing(open); ++at) {
    if (tokens[at].is_any({"(", "{"})) at = tokens.closing(at);
    if (!names_a_trait(tokens[at].text) || !tokens[at + 1].is_word() ||
        !tokens[at + 2].is_any({"=", "{"}))
      continue;
    std::size_t first = at;
    while (tokens.spell(first - 2, {":", ":"})) first -= 3;
    if (!tokens[first - 1].is_any({"static", "constexpr"})) continue;
    for (std::size_t part = first; part < at; ++part) changes[part] = "";
    changes[at] =
        fmt::format("::std::conditional_t<true, {}, {}>", tokens.joined(first, at + 1), owner);
  }
}

}  // namespace

std::string with_dependent_traits(std::string_view preprocessed) {
  const Tokens tokens(preprocessed);
  std::map<std::size_t, std::string> changes;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.spell(at - 1, {">"}) || !tokens[at].is_any({"class", "struct"}) ||
        !tokens[at + 2].is_any({"{", ":", "<", "final"}) || tokens.spell(at + 2, {":", ":"}))
      continue;
    std::size_t open = at;
    while (open < tokens.size() && !tokens[open].is_any({"{", ";"})) ++open;
    if (tokens.spell(open, {"{"})) change_members(tokens, open, tokens[at + 1].text, changes);
  }
  return rewritten(tokens, {}, changes);
}

}  // namespace tiletune::user
