// The host code in a kernel's files. It never runs here, and may need PyTorch, the graph engine or
// the runtime to compile, so it is left out as the vendor's compiler leaves it out of a kernel.
#pragma once

#include <span>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

// Of a framework, or of the toolkit's host side.
bool is_host_header(std::string_view name);

// Each file's text with spaces in place of the declarations that neither device code nor a word of
// `named` leads to. Empty if the files show no host code: no launch, `main` or host header.
std::vector<std::string> without_host_code(std::span<const Tokens* const> files,
                                           std::string_view named);

}  // namespace tiletune::user
