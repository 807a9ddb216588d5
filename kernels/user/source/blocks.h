// Takes code that cannot compile here out of a function, and leaves the rest of it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

struct WordAt {
  std::string file;
  int line;
  std::string word;

  auto operator<=>(const WordAt&) const = default;
};

// In what the preprocessor made, puts each statement of `endings` in place of the one that holds
// its word, and of all that could only run after that. Lines keep their numbers. A word outside of
// any function stays.
std::string with_blocks_cut_short(std::string_view preprocessed,
                                  const std::map<WordAt, std::string>& endings);

// The same, for any token that `ending_for` has a statement for.
using EndingFor = std::function<std::optional<std::string>(const Tokens& tokens, std::size_t at,
                                                           std::string_view file, int line)>;
std::string with_blocks_cut_short(std::string_view preprocessed, const EndingFor& ending_for);

// A statement that ends the run with a fault at this place. `refusal` is one of emu::Refusal.
std::string refusing(std::string_view refusal, std::string_view text, const WordAt& place);

}  // namespace tiletune::user
