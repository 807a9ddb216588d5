// The host side of the vendor's high-level library: for each function of ../lib/, its temp sizes,
// its tiling, and the conditions under which its kernel goes wrong.
#pragma once

#include <string>

namespace tiletune::vendor {

struct Defect {
  std::string status;  // as `plan` prints it, such as unsafe_tail
  std::string cause;
};

}  // namespace tiletune::vendor
