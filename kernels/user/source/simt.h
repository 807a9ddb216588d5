// SIMT is not emulated, but a file often holds it beside the code that a call runs.
#pragma once

#include <string>
#include <string_view>

namespace tiletune::user {

// In what the preprocessor made, puts a refusal in place of each SIMT function's body, and of each
// statement that starts one. The marks are those of kernels/ascendc/lib/language/simt.h.
std::string without_simt(std::string_view preprocessed);

}  // namespace tiletune::user
