// The public names of Ascend C that tiletune or a chip lacks, so that each is refused as what it
// is.
#pragma once

#include <span>
#include <string_view>

#include "planner/device/feature_set.h"

namespace tiletune::user {

struct Unemulated {
  enum class Home : std::uint8_t {
    kOtherUnit,      // of every chip
    kRegisterChips,  // where it is not emulated
    kRegisterUnit,   // of those chips, where it is
    kLaterCalls,     // also of those chips, where most of them are
    kNoChip,
  };

  // A kernel builds with what its chip has, and only fails if a vector core gets there.
  [[nodiscard]] bool is_on(const Features& chip) const {
    return home == Home::kOtherUnit || (home != Home::kNoChip && chip.vector_registers != 0);
  }

  const char* what;
  Home home;
  std::string_view names;  // between spaces; a last * stands for any ending
};

std::span<const Unemulated> unemulated_groups();

// Null if the name is in none.
const Unemulated* unemulated_group_of(std::string_view name);

}  // namespace tiletune::user
