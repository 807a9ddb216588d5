// What an entry's pointers point to, by the casts that they meet on their way through the kernel.
#pragma once

#include "readers/draft/host/outline.h"

namespace tiletune::draft {

struct Pointee {
  // Built-in types and structs, in the order of the source. A name that nothing defines, such as
  // DTYPE_X, stays as it is.
  std::vector<std::string> types{};
  std::string tiling_variable{};  // if GET_TILING_DATA reads it
};

Pointee pointee_of(const Outline& outline, const Function& entry, std::size_t parameter,
                   const std::vector<std::string>& template_arguments);

}  // namespace tiletune::draft
