// Takes code that cannot compile here out of a function, and leaves the rest of it.
#pragma once

#include <map>
#include <string>
#include <string_view>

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

}  // namespace tiletune::user
