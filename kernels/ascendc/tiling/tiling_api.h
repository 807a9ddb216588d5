// What host code includes to get the library's host functions. A user's file gets the headers of
// those that it mentions (kernels/user/compile/library_index.h).
#pragma once

#include "kernels/ascendc/host/sizes.h"
