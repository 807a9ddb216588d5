// What the linker's name for something says of it.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/user/source/tokens.h"

namespace tiletune::project {

std::string demangled(const std::string& symbol);

struct Symbol {
  // A name in C's manner does not tell which it is.
  enum class Kind : std::uint8_t { kFunction, kClassTable, kVariable, kUnknown };

  explicit Symbol(const std::string& mangled);

  // By its looks alone.
  [[nodiscard]] bool is_defined_in(const user::Tokens& source) const;

  Kind kind = Kind::kUnknown;
  std::string name;
  std::string scope;  // the innermost class or namespace
};

}  // namespace tiletune::project
