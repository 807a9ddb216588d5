// Preprocessed C++, cut into the declarations at namespace level, so that some can be left out.
// The cuts need not be exact: all the pieces together are the text again.
#pragma once

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

struct Declaration {
  std::string_view text;
  std::string scope;  // "::outer::inner", or empty
  bool is_frame;      // a directive, or either end of a namespace: it always stays

  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> words) const;
};

// They point into `text`.
std::vector<Declaration> declarations_in(std::string_view text);

}  // namespace tiletune::user
