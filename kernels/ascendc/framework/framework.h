// The vendor's host interface for operators. Every host file of a project is compiled after this
// header, whichever of the vendor's headers it includes.
#pragma once

// The vendor's headers bring these along, and host code counts on it.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>

#include "kernels/ascendc/framework/answers.h"
#include "kernels/ascendc/framework/logging.h"
#include "kernels/ascendc/framework/op_def.h"
#include "kernels/ascendc/framework/tiling_structs.h"
