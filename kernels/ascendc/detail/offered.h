// Refuses a call that the running chip lacks for a type.
#pragma once

#include "kernels/ascendc/detail/interface.h"
#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

inline constexpr TypeSet kMovable{DType::kI8,  DType::kU8,  DType::kI16, DType::kU16,
                                  DType::kF16, DType::kI32, DType::kU32, DType::kF32};

// Returns the type.
inline DType offered(const Interface& call, DType type, Site site) {
  const TypeSet taken = call.types_on(chip().npu_arch);
  if (!taken.has(type)) core().refuse_type(call.name, taken, type, site);
  return type;
}

}  // namespace tiletune::ascendc
