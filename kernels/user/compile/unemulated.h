// The public names of Ascend C that tiletune lacks, so that each is refused as what it is.
#pragma once

#include <span>
#include <string_view>

namespace tiletune::user {

struct Unemulated {
  const char* what;
  // The chips that we emulate have it, but on other units. So a kernel builds with it, and only
  // fails if a vector core gets there.
  bool is_elsewhere;
  std::string_view names;  // between spaces; a last * stands for any ending
};

std::span<const Unemulated> unemulated_groups();

// Null if the name is in none.
const Unemulated* unemulated_group_of(std::string_view name);

}  // namespace tiletune::user
