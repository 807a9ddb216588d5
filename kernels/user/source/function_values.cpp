#include "kernels/user/source/function_values.h"

#include <fmt/format.h>

#include <set>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {
namespace {

// The template arguments after a name.
struct GivenArguments {
  int count;
  std::size_t end;
};

GivenArguments arguments_after(const Tokens& tokens, std::size_t name) {
  constexpr std::size_t kMostTokens = 256;
  GivenArguments given{0, name + 1};
  if (!tokens.spell(given.end, {"<"})) return given;
  for (int angles = 0; given.end < name + kMostTokens && (given.count == 0 || angles > 0);) {
    const Token& token = tokens[given.end++];
    angles += token.text == "<" ? 1 : token.text == ">" ? -1 : 0;
    if (angles == 1 && token.is_any({"<", ","})) ++given.count;
  }
  return given;
}

// The call finds the function by its arguments, once it has seen some template of that name. Types
// come before values, but a word may be either, so there is a form for each number of types.
std::string adaptor(std::string_view name, int count) {
  std::string text =
      fmt::format("namespace tiletune_adaptors {{ template <class> void {}(struct Never); ", name);
  for (int types = 0; types <= count; ++types) {
    std::string parameters;
    std::vector<std::string> arguments;
    for (int i = 0; i < count; ++i) {
      parameters += fmt::format("{} P{}, ", i < types ? "class" : "auto", i);
      arguments.push_back(fmt::format("P{}", i));
    }
    text += fmt::format("template <{1}class... A> void {0}_{2}(A... a) {{ {0}<{3}>(a...); }} ",
                        name, parameters, count, fmt::join(arguments, ", "));
  }
  return text + "}\n";
}

}  // namespace

std::string with_adaptors(std::string_view preprocessed,
                          const std::map<std::string, std::string, std::less<>>& markers) {
  if (markers.empty()) return std::string(preprocessed);
  const Tokens tokens(preprocessed);
  std::set<std::string> adaptors;
  std::string text;
  const char* copied = preprocessed.data();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto marker = markers.find(tokens[at].text);
    if (marker == markers.end()) continue;
    const std::size_t first = tokens.spell(at - 3, {"AscendC", ":", ":"}) ? at - 3 : at;
    const GivenArguments given = arguments_after(tokens, at);
    if (!tokens[first - 1].is_any({"<", ",", "(", "=", "&"}) ||
        !tokens[given.end].is_any({">", ",", ")", ";"}))
      continue;
    adaptors.insert(marker->second + adaptor(marker->first, given.count));
    text.append(copied, tokens[first].text.data());
    text += fmt::format(" ::tiletune_adaptors::{}_{}", marker->first, given.count);
    copied = tokens[at].text.data() + tokens[at].text.size();
  }
  text.append(copied, preprocessed.data() + preprocessed.size());
  return fmt::format("{}{}", fmt::join(adaptors, ""), text);
}

}  // namespace tiletune::user
