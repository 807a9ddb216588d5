// What host code includes to get the library's host functions. A user's kernel needs none of it,
// and has macros in place of the names of types (lib/language/type_numbers.h).
#pragma once

#ifndef DT_FLOAT
#include "kernels/ascendc/host/sizes.h"
#endif
