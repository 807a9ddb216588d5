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

  // Adds paths below the root.
  void add_headers_for(const Tokens& source, std::set<std::string>& headers) const;

 private:
  std::multimap<std::string, std::string, std::less<>> headers_;
};

}  // namespace tiletune::user
