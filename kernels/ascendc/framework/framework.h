// The vendor's host interface for operators. Every host file of a project is compiled after this
// header, whichever of the vendor's headers it includes. The parts in optional/ come only with a
// header or a name that asks for them (kernels/project/layout/stand_ins.h).
#pragma once

// The vendor's headers bring these along, and host code counts on it.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <csignal>
#include <cstring>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "kernels/ascendc/framework/logging.h"
#include "kernels/ascendc/framework/op_def.h"
#include "kernels/ascendc/framework/secure_calls.h"
#include "kernels/ascendc/framework/tiling_structs.h"

using std::map, std::string, std::vector;

namespace ge {
using std::function, std::string, std::vector;
}  // namespace ge

namespace AscendC {}
namespace matmul_tiling {}

#define ASCENDC_ASSERT(holds, action)                                 \
  do {                                                                \
    if (!(holds)) {                                                   \
      action;                                                         \
      ::tiletune::framework::give_up("an assertion fails: ", #holds); \
    }                                                                 \
  } while (false)
#define VAR_UNUSED __attribute__((unused))
