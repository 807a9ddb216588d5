// Links host code's objects into a library.
#pragma once

#include "kernels/project/layout/layout.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::project {

struct Linked {
  std::filesystem::path library;
  std::vector<std::string> undefined;  // symbols
};

// Both throw InputError.
Linked link_host(const std::vector<std::string>& objects, const Layout& layout,
                 const user::Compiler& compiler);

// A library in which a function that nothing defines fails only when it is called, and then tells
// its name. Code for all chips calls that of later ones, but never on these.
std::filesystem::path with_traps(const Linked& linked, std::vector<std::string> objects,
                                 const Layout& layout, const user::Compiler& compiler);

}  // namespace tiletune::project
