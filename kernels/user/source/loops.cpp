#include "kernels/user/source/loops.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::user {
namespace {

// Of the pragma that starts at `hash`. 0: all turns.
std::int64_t unroll_factor(const Tokens& tokens, std::size_t hash) {
  constexpr std::int64_t kIfNamed = 4;  // a name's value is not known here
  constexpr std::int64_t kMost = 1024;
  const std::size_t first = tokens.spell(hash + 3, {"("}) ? hash + 4 : hash + 3;
  if (first > tokens.last_of_line(hash)) return 0;
  return std::clamp<std::int64_t>(to_integer(tokens[first].text).value_or(kIfNamed), 1, kMost);
}

}  // namespace

std::string marking_loops(std::string_view preprocessed, const std::filesystem::path& ours) {
  if (preprocessed.find("mark_loop_on_core") == std::string_view::npos)
    return std::string(preprocessed);
  const Tokens tokens(preprocessed);
  std::string text;
  const char* copied = preprocessed.data();
  bool is_users = true;
  std::int64_t unroll = 1;
  bool has_other_pragma = false;  // which must be followed by its loop
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens.spell(at, {"#"}) && tokens[at + 2].text.starts_with('"'))
      is_users = marks_users_lines(tokens, at, ours.native());
    if (!is_users) continue;
    const char* const start = tokens[at].text.data();
    if (tokens.spell(at, {"#", "pragma", "unroll"})) {
      unroll = unroll_factor(tokens, at);
      at = tokens.last_of_line(at);
      text.append(copied, start);
      copied = tokens[at].text.data() + tokens[at].text.size();
    } else if (tokens[at].in_directive) {
      has_other_pragma = has_other_pragma || tokens.spell(at, {"#", "pragma"});
    } else {
      if (tokens.spell(at, {"for", "("}) && !has_other_pragma) {
        // With its own else, the if fits before any statement and takes no other's else.
        text.append(copied, start)
            .append(
                fmt::format("if (::tiletune::ascendc::mark_loop({}), false) {{}} else ", unroll));
        copied = start;
      }
      unroll = 1;
      has_other_pragma = false;
    }
  }
  return text.append(copied, preprocessed.data() + preprocessed.size());
}

}  // namespace tiletune::user
