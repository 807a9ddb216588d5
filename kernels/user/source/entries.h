// The __global__ functions that a file defines.
#pragma once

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
};

// Also those that a macro of the file stamps out, as for each dtype. Macros within it stay as they
// are.
std::vector<Entry> entries_in(const Tokens& tokens);

}  // namespace tiletune::user
