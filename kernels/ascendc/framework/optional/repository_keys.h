// Tiling keys of decimal digits, as repositories make them.
#pragma once

#include "kernels/ascendc/framework/optional/repository_tiling.h"

namespace tiletune::framework::digits {

inline constexpr uint64_t TILINGKEYOFFSET = 10'000'000'000'000'000'000U;

// The first is the lowest.
template <class... Digits>
constexpr uint64_t RecursiveSum(Digits... digits) {
  uint64_t number = 0;
  uint64_t weight = 1;
  ((number += weight * static_cast<uint64_t>(digits), weight *= 10), ...);
  return number;
}

template <class... Digits>
constexpr uint64_t GET_TILINGKEY(Digits... digits) {
  return TILINGKEYOFFSET + RecursiveSum(digits...);
}

}  // namespace tiletune::framework::digits

TILETUNE_ALSO_IN(Ops::NN::Optiling, digits)
TILETUNE_ALSO_IN(Ops::Math::OpTiling, digits)
TILETUNE_ALSO_IN(Ops::Cv::OpTiling, digits)
TILETUNE_ALSO_IN(Ops::Transformer::OpTiling, digits)
TILETUNE_ALSO_IN(optiling, digits)
