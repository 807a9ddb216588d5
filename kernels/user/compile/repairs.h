// What the vendor's compiler takes and a first, quick build here does not. Each is tried only when
// that build has failed, so that other kernels do not pay for it.
#pragma once

#include <map>
#include <set>

#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/source/blocks.h"

namespace tiletune::user {

// With this macro, the kernel's text also includes the library's forms of the basic calls.
inline constexpr std::string_view kAllOverloads = "TILETUNE_ALL_OVERLOADS";
// With this one, ASSERT is as empty as on the chip.
inline constexpr std::string_view kEmptyAsserts = "TILETUNE_EMPTY_ASSERTS";

class Repairs {
 public:
  Repairs(const Sources& sources, const Features& chip, bool lacks_overloads)
      : sources_(sources), chip_(chip), lacks_overloads_(lacks_overloads) {}

  // False if nothing is left to try.
  bool learn_from(const Exited& compiler);

  // For the preprocessor.
  [[nodiscard]] const std::vector<std::string>& flags() const { return flags_; }
  [[nodiscard]] std::string applied_to(std::string_view preprocessed) const;

 private:
  const Sources& sources_;
  const Features& chip_;
  bool lacks_overloads_;
  bool has_emptied_asserts_ = false;
  std::vector<std::string> flags_;
  std::set<std::string> templates_;
  std::map<std::string, std::string, std::less<>> passed_calls_;  // with their line markers
  std::map<WordAt, std::string> refusals_;
};

}  // namespace tiletune::user
