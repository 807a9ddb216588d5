// Which element types a call takes on each generation. The reference page is made from every
// `inline constexpr Interface` under kernels/ascendc/.
#pragma once

#include "planner/problem/type_set.h"

namespace tiletune::ascendc {

struct Interface {
  const char* name;
  // An empty set: the generation lacks the call.
  TypeSet v200{};
  TypeSet v220{};
  TypeSet v300{};
  TypeSet v350{};
  const char* note = "";  // for the page: a limit, or the types of other operands

  [[nodiscard]] constexpr TypeSet types_on(int npu_arch) const {
    return npu_arch == 2002 ? v200 : npu_arch == 2201 ? v220 : npu_arch == 3002 ? v300 : v350;
  }
};

}  // namespace tiletune::ascendc
