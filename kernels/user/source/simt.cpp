#include "kernels/user/source/simt.h"

#include "kernels/user/source/blocks.h"

namespace tiletune::user {
namespace {

// Whether the token is the first in the body of a function with the mark. A constexpr one is
// plain arithmetic, which other code may need.
bool starts_simt_body(const Tokens& tokens, std::size_t at) {
  if (!tokens.spell(at - 1, {"{"})) return false;
  bool is_marked = false;
  for (std::size_t back = at - 2; back < at && !tokens[back].is_any({";", "{", "}"}); --back) {
    if (tokens[back].text == "constexpr") return false;
    is_marked = is_marked || tokens[back].text == "tiletune_simt";
  }
  return is_marked;
}

}  // namespace

std::string without_simt(std::string_view preprocessed) {
  return with_blocks_cut_short(
      preprocessed,
      [](const Tokens& tokens, std::size_t at, std::string_view file,
         int line) -> std::optional<std::string> {
        if (!tokens.spell(at, {"Simt", ":", ":"}) && tokens[at].text != "dim3" &&
            !starts_simt_body(tokens, at))
          return std::nullopt;
        return refusing("kUnemulated", "SIMT", {std::string(file), line, ""});
      });
}

}  // namespace tiletune::user
