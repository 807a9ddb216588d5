#include "kernels/user/source/tiling_keys.h"

#include <fmt/format.h>

namespace tiletune::user {
namespace {

// For each parameter in [first, end), whether it is a type. A macro may stand for several.
void add_kinds(const Sources& sources, const Tokens& tokens, std::size_t first, std::size_t end,
               int depth, std::vector<bool>& kinds);

bool add_kinds_of_macro(const Sources& sources, std::string_view name, int depth,
                        std::vector<bool>& kinds) {
  constexpr int kDeepest = 4;
  for (const Sources::File& file : sources.files()) {
    const Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size() && depth < kDeepest; ++i) {
      if (!tokens.spell(i, {"#", "define", name})) continue;
      std::size_t end = i + 3;
      while (tokens[end].in_directive && tokens[end].text != "#") ++end;
      add_kinds(sources, tokens, i + 3, end, depth + 1, kinds);
      return true;
    }
  }
  return false;
}

void add_kinds(const Sources& sources, const Tokens& tokens, std::size_t first, std::size_t end,
               int depth, std::vector<bool>& kinds) {
  constexpr std::size_t kMostParameters = 64;  // a key has no more bits
  int angles = 0;
  for (std::size_t at = first; at < end && kinds.size() < kMostParameters; ++at) {
    angles += tokens.spell(at, {"<"}) ? 1 : tokens.spell(at, {">"}) ? -1 : 0;
    if (at != first && (angles != 0 || !tokens.spell(at - 1, {","}))) continue;
    const bool is_one_word = at + 1 == end || tokens.spell(at + 1, {","});
    if (!is_one_word || !add_kinds_of_macro(sources, tokens[at].text, depth, kinds))
      kinds.push_back(tokens[at].is_any({"class", "typename"}));
  }
}

// Of the template whose head opens at `open`. Empty unless the head is the entry's.
std::vector<bool> kinds_of_parameters(const Sources& sources, const Tokens& tokens,
                                      std::size_t open, std::string_view entry) {
  constexpr std::size_t kLongestHead = 1024;
  std::size_t end = open;
  for (int angles = 0; end < open + kLongestHead && (end == open || angles > 0); ++end)
    angles += tokens.spell(end, {"<"}) ? 1 : tokens.spell(end, {">"}) ? -1 : 0;
  std::vector<bool> kinds;
  for (std::size_t at = end; at < open + kLongestHead && !tokens[at].is_any({"{", ";"}); ++at) {
    if (!tokens.spell(at, {entry, "("})) continue;
    add_kinds(sources, tokens, open + 1, end - 1, 0, kinds);
    break;
  }
  return kinds;
}

std::string spelt_arguments(const std::vector<bool>& is_type) {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < is_type.size(); ++i) {
    const std::string value = fmt::format("::tiletune::ascendc::keys::ValueAt<{}>{{}}", i);
    arguments.push_back(is_type[i] ? fmt::format("::TypeFromId<{}>::type", value) : value);
  }
  return fmt::format("<{}>", fmt::join(arguments, ", "));
}

}  // namespace

bool needs_constant_key(const Sources& sources) {
  for (const Sources::File& file : sources.files()) {
    const Tokens& tokens = file.tokens;
    std::size_t condition_end = 0;
    for (std::size_t i = 0; i < tokens.size() && !file.is_hosts; ++i) {
      if (tokens.spell(i, {"constexpr", "("})) condition_end = tokens.closing(i + 1);
      if (tokens.spell(i, {"#", "if"}) || tokens.spell(i, {"#", "elif"}))
        condition_end = tokens.last_of_line(i);
      if (tokens.spell(i, {"TILING_KEY_VAR"}) ||
          (i < condition_end && tokens[i].is_any({"TILING_KEY_IS", "TILING_KEY_LIST"})))
        return true;
    }
  }
  return false;
}

bool has_many_keys(const Sources& sources) {
  constexpr int kMany = 4;
  int branches = 0;
  for (const Sources::File& file : sources.files()) {
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      // A macro is there to be used often.
      if (file.tokens[i].text == "TILING_KEY_IS")
        branches += file.tokens[i].in_directive ? kMany : 1;
    }
  }
  return branches >= kMany;
}

std::string arguments_from_key(const Sources& sources, std::string_view entry) {
  if (!sources.mention("ASCENDC_TPL_ARGS_DECL")) return "";
  for (const Sources::File& file : sources.files()) {
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      if (!file.tokens.spell(i, {"template", "<"})) continue;
      const std::vector<bool> kinds = kinds_of_parameters(sources, file.tokens, i + 1, entry);
      if (!kinds.empty()) return spelt_arguments(kinds);
    }
  }
  return "";
}

}  // namespace tiletune::user
