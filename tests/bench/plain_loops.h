// What the host can do with no emulation at all.
#pragma once

#include <cstddef>

namespace tiletune::bench {

// The count is a multiple of 64.
void plain_add(const float* a, const float* b, float* sum, std::size_t count);

}  // namespace tiletune::bench
