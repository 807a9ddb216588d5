// The bytes that a TilingFunc has left, as the fields of a spec.
#pragma once

#include "kernels/user/compile/layout.h"
#include "readers/draft/draft.h"

namespace tiletune::draft {

// Floats are exact. An array ends with its last element that is not zero, since a spec fills in
// the rest. With `states_types`, the fields make the struct, so arrays are whole.
std::vector<Line> fields_in(std::string_view bytes, const user::Layout& layout, bool states_types);

// For bytes that no struct explains.
std::vector<Line> words_in(std::string bytes);

}  // namespace tiletune::draft
