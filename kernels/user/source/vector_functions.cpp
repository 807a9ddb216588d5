#include "kernels/user/source/vector_functions.h"

#include "kernels/user/source/rewriter.h"

namespace tiletune::user {

std::string with_vector_scopes(std::string_view preprocessed) {
  const Tokens tokens(preprocessed);
  std::map<std::size_t, std::string> changes;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].text != "tiletune_vector_function") continue;
    for (; at < tokens.size() && !tokens[at].is_any({";", "{"}); ++at) {
      if (tokens.spell(at, {"("})) at = tokens.closing(at);
    }
    if (tokens.spell(at, {"{"}))
      changes[at] =
          "{ const ::tiletune::ascendc::VectorScope tiletune_scope({}, ::tiletune::emu::caller());";
  }
  return rewritten(tokens, {}, changes);
}

}  // namespace tiletune::user
