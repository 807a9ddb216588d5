// The calls that state their own element types. cmake/interfaces.cmake collects them.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/ascendc/detail/interface.h"

namespace tiletune::reference {

struct Declared {
  std::string_view header;
  ascendc::Interface call;
};

extern const std::vector<Declared> kDeclared;

}  // namespace tiletune::reference
