// Kernels for which the tiling key is a constant. The vendor builds them once for each key.
#pragma once

#include "kernels/user/source/sources.h"

namespace tiletune::user {

// In `#if TILING_KEY_VAR == 1`, or `if constexpr (TILING_KEY_IS(1))`.
bool needs_constant_key(const Sources& sources);

// Whether it has so many branches that a build for one key, which drops the others, pays.
bool has_many_keys(const Sources& sources);

// C++ for the template arguments that the key stands for, brackets included. Empty unless the entry
// is a template and the sources have ASCENDC_TPL_ARGS_DECL.
std::string arguments_from_key(const Sources& sources, std::string_view entry);

}  // namespace tiletune::user
