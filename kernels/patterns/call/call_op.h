// The ops that are one call of the library, for tests that go through all of them.
#pragma once

#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {

// Null if the op is on another pattern.
const Descriptor* descriptor_of(const Op& op);

}  // namespace tiletune::call
