// Calls that read what the last vector instruction of a kind left in a register.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace tiletune::ascendc {

inline constexpr Interface kExtremeAndIndex{
    "GetReduceRepeatMaxMinSpr(value, index)",
    {},
    kHalfAndFloat,
    {},
    {},
    "Also GetReduceMaxMinCount. The index comes as raw bits."};
inline constexpr Interface kExtremeAlone{
    "GetReduceRepeatMaxMinSpr(value)", kHalfAndFloat, {}, {}, {}, "Also GetReduceMaxMinCount."};

}  // namespace tiletune::ascendc

// The value and the index are T, or their bits in uint32_t.
#define TILETUNE_EXTREME_GETTERS(Name)                                                          \
  template <class T = void, class Out>                                                          \
  void Name(Out& value, Out& index, Site site = emu::caller()) {                                \
    offered(kExtremeAndIndex, dtype_of<std::conditional_t<std::is_void_v<T>, Out, T>>(), site); \
    const uint64_t bits = core().read_result(emu::ResultRegister::kExtreme, site);              \
    value = from_bits<Out>(bits);                                                               \
    index = from_bits<Out>(bits >> 32);                                                         \
  }                                                                                             \
  template <class T = void, class Out>                                                          \
  void Name(Out& value, Site site = emu::caller()) {                                            \
    offered(kExtremeAlone, dtype_of<std::conditional_t<std::is_void_v<T>, Out, T>>(), site);    \
    value = from_bits<Out>(core().read_result(emu::ResultRegister::kExtreme, site));            \
  }

namespace tiletune::ascendc::api {

TILETUNE_EXTREME_GETTERS(GetReduceRepeatMaxMinSpr)
TILETUNE_EXTREME_GETTERS(GetReduceMaxMinCount)

inline int64_t GetGatherMaskRemainCount(Site site = emu::caller()) {
  return static_cast<int64_t>(core().read_result(emu::ResultRegister::kKept, site));
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_EXTREME_GETTERS
