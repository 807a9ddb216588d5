// Preprocessed C++, cut into the declarations at namespace level, so that some can be left out.
// The cuts need not be exact: all the pieces together are the text again.
#pragma once

#include <array>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

struct Declaration {
  std::string_view text;
  std::string scope;  // "::outer::inner", or empty
  bool is_frame;      // a directive, or either end of a namespace: it always stays

  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> words) const;
};

// The toolkit's headers do not always bring these along, so sources also declare them as constants.
inline constexpr std::array kLimitMacros{"INT_MAX", "INT_MIN", "UINT_MAX",
                                         "FLT_MAX", "FLT_MIN", "FLT_EPSILON"};

// Whether a variable or a function of this name seems to be declared.
bool declares_value(const Tokens& tokens, std::string_view name);

// They point into `text`.
std::vector<Declaration> declarations_in(std::string_view text);

}  // namespace tiletune::user
