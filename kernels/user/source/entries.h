// The __global__ functions that a file defines.
#pragma once

#include <optional>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

struct Entry {
  struct Parameter {
    std::string type;
    std::string name;
  };

  std::string name;
  std::vector<Parameter> parameters;
  bool is_template;
  int line;
  std::string file{};
  bool is_renamed = false;  // in the copy that is compiled
};

// An entry such as `exp` or `select` would clash with the C library here, though not on the chip.
// So it is compiled with this before its name.
inline constexpr std::string_view kRenamedEntry = "tiletune_entry_";

// The index of such a name, if the __global__ at `marker` declares one.
std::optional<std::size_t> clashing_name_after(const Tokens& tokens, std::size_t marker);

// Also those that a macro of the file stamps out, as for each dtype. Macros within it stay as they
// are.
std::vector<Entry> entries_in(const Tokens& tokens);

}  // namespace tiletune::user
