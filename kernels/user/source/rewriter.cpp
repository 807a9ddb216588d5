#include "kernels/user/source/rewriter.h"

#include <algorithm>

#include "kernels/user/source/entries.h"

namespace tiletune::user {
namespace {

// Of `space::kernel<T, 2>` before the <<< at `open`; no earlier than `limit`.
std::size_t start_of_callee(const Tokens& tokens, std::size_t open, std::size_t limit) {
  std::size_t at = open;
  for (int angles = 0; at > limit && (angles > 0 || (at == open && tokens.spell(at - 1, {">"})));) {
    --at;
    angles += tokens.spell(at, {">"}) ? 1 : tokens.spell(at, {"<"}) ? -1 : 0;
  }
  if (at > limit) --at;
  while (at >= limit + 2 && (tokens.spell(at - 2, {":", ":"}) || tokens.spell(at - 2, {"#", "#"})))
    at -= at >= limit + 3 && tokens[at - 3].is_word() ? 3 : 2;
  return at;
}

bool is_constant_declaration(const Tokens& tokens, std::size_t name) {
  constexpr std::size_t kLongestType = 8;
  if (!tokens.spell(name + 1, {"="}) && !tokens.spell(name + 1, {"{"})) return false;
  for (std::size_t back = 1;
       back <= kLongestType && (tokens[name - back].is_word() || tokens.spell(name - back, {":"}));
       ++back) {
    if (back > 1 &&
        (tokens.spell(name - back, {"constexpr"}) || tokens.spell(name - back, {"const"})))
      return true;
  }
  return false;
}

}  // namespace

std::string rewritten(const Tokens& tokens, const std::set<std::string, std::less<>>& overridden,
                      std::map<std::size_t, std::string> changes) {
  std::size_t settled = 0;
  std::size_t launch = tokens.size();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::size_t body =
        tokens.spell(i, {"main", "("}) ? tokens.closing(i + 1) + 1 : tokens.size();
    if (i >= settled && tokens.spell(body, {"{"}) && tokens.closing(body) != tokens.size() &&
        !tokens[i].in_directive) {
      settled = tokens.closing(body);
      for (std::size_t at = body + 1; at < settled; ++at) {
        if (!tokens[at].in_directive) changes[at] = "";
      }
    } else if (i >= settled && tokens.spell(i, {"<", "<", "<"}) &&
               !tokens.spell(i - 1, {"operator"})) {
      launch = i;
    } else if (launch < i && tokens.spell(i, {">", ">", ">", "("})) {
      const std::size_t first = start_of_callee(tokens, launch, settled);
      settled = i + 3;
      for (std::size_t at = first; at < settled; ++at)
        changes[at] = at + 1 == settled ? " TILETUNE_LAUNCH" : "";
      launch = tokens.size();
    } else if (tokens.spell(i, {"__global__"}) && !tokens[i].in_directive) {
      if (const auto name = clashing_name_after(tokens, i))
        changes.try_emplace(*name, std::string(kRenamedEntry).append(tokens[*name].text));
    } else if (overridden.contains(tokens[i].text) &&
               (tokens.spell(i - 2, {"#", "define"}) || is_constant_declaration(tokens, i))) {
      changes.try_emplace(i, "TILETUNE_OVERRIDDEN_" + std::string(tokens[i].text));
    }
  }
  std::string text;
  const char* copied = tokens.text().data();
  for (const auto& [index, replacement] : changes) {
    const std::string_view old = tokens[index].text;
    text.append(copied, old.data()).append(replacement).append(std::ranges::count(old, '\n'), '\n');
    copied = old.data() + old.size();
  }
  return text.append(copied, tokens.text().data() + tokens.text().size());
}

}  // namespace tiletune::user
