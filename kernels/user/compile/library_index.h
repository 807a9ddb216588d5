// Which header of the high-level library, or of its host side, declares which name.
//
// The vendor's kernel_operator.h brings the whole library. Reading ours would more than double the
// time of every build, so a kernel gets only the headers whose names it mentions.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

class LibraryIndex {
 public:
  // `root` holds kernels/ascendc/.
  explicit LibraryIndex(const std::filesystem::path& root);

  // Paths below the root.
  struct Headers {
    std::set<std::string> needed;
    // For names such as Exp, which nearly always mean the basic call.
    std::set<std::string> overloads;
  };
  void add_headers_for(const Tokens& source, Headers& headers) const;

  // In the library or the basic interface.
  [[nodiscard]] bool declares(std::string_view name) const {
    return headers_.contains(name) || basic_.contains(name);
  }

 private:
  std::multimap<std::string, std::string, std::less<>> headers_;
  std::set<std::string, std::less<>> basic_;
};

}  // namespace tiletune::user
