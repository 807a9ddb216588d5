// Which header of the high-level library, or of its host side, declares which name.
//
// The vendor's kernel_operator.h brings the whole library. Reading ours would more than double the
// time of every build, so a kernel gets only the headers whose names it mentions.
#pragma once

#include <map>
#include <set>
#include <string>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {

class LibraryIndex {
 public:
  using Names = std::multimap<std::string_view, std::string_view>;  // each with its header

  LibraryIndex();

  // Paths from the root of the tree.
  struct Headers {
    std::set<std::string> needed;
    // For names such as Exp, which nearly always mean the basic call.
    std::set<std::string> overloads;
  };
  // What came with the registers is kept from other chips, whose kernels may use its names.
  void add_headers_for(const Tokens& source, bool has_registers, Headers& headers) const;

  // In the library or the basic interface.
  [[nodiscard]] bool declares(std::string_view name) const {
    return headers_.contains(name) || basic_.contains(name) || of_registers_.contains(name);
  }

  [[nodiscard]] Names all_names() const;

 private:
  Names headers_;
  Names basic_;
  Names of_registers_;  // what only the chips with registers have, and no name must ask for
};

// Made at the first call.
const LibraryIndex& library_index();

}  // namespace tiletune::user
