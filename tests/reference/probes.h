// The element types of the basic calls that leave the check to the emulator, found by asking it.
#pragma once

#include <array>
#include <vector>

#include "planner/problem/dtype.h"

namespace tiletune::reference {

struct Row {
  const char* name;
  std::array<std::vector<DType>, 4> types;  // on v200, v220, v300 and v350
  const char* note;
};

std::vector<Row> probed_calls();

}  // namespace tiletune::reference
