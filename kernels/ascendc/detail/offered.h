// Refuses a call that the running chip lacks for a type.
#pragma once

#include "kernels/ascendc/detail/interface.h"
#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

inline constexpr TypeSet kMovable{DType::kI8,  DType::kU8,  DType::kI16, DType::kU16,
                                  DType::kF16, DType::kI32, DType::kU32, DType::kF32};

inline constexpr TypeSet kAnyUpTo32{DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8,
                                    DType::kI16, DType::kU16,  DType::kI32, DType::kU32};
inline constexpr TypeSet kAnyButDouble{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,
                                       DType::kU8,  DType::kI16,  DType::kU16, DType::kI32,
                                       DType::kU32, DType::kI64,  DType::kU64};

// Also of a call that has no element type.
inline constexpr TypeSet kEveryType{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,
                                    DType::kU8,  DType::kI16,  DType::kU16, DType::kI32,
                                    DType::kU32, DType::kI64,  DType::kU64, DType::kF64};

// Returns the type.
inline DType offered(const Interface& call, DType type, Site site) {
  const TypeSet taken = call.types_on(chip().npu_arch);
  if (!taken.has(type)) core().refuse_type(call.name, taken, type, site);
  return type;
}

inline void offered(const Interface& call, Site site) { offered(call, DType::kF32, site); }

}  // namespace tiletune::ascendc
