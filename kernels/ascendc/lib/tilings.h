// The library's tiling structs, as kernels see them.
#pragma once

#include <cstdint>

namespace AscendC::tiling {
#define TILETUNE_FIELD(Type, name) Type name = 0;
#define TILETUNE_TILING(Name, fields) \
  struct Name {                       \
    fields                            \
  };
#include "kernels/ascendc/lib/tiling_fields.h"
}  // namespace AscendC::tiling

#define TILETUNE_FIELD(Type, name)
#define TILETUNE_TILING(Name, fields) using AscendC::tiling::Name;
#include "kernels/ascendc/lib/tiling_fields.h"  // NOLINT(readability-duplicate-include)
