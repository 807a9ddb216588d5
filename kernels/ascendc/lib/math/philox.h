// Random numbers from a counter and a key.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kPhiloxRandom{"PhiloxRandom",
                                         {},
                                         {},
                                         {},
                                         {DType::kF32, DType::kI32, DType::kU32},
                                         "7 or 10 rounds. Floats lie from 0 to below 1"};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

constexpr uint16_t PHILOX_KEY_SIZE = 2;
constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

// The rows lie `stride` apart in the stream of numbers, and side by side in dst.
struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& params,
                  tiletune::emu::Site site = tiletune::emu::caller()) {
  static_assert(Rounds == 7 || Rounds == 10, "Rounds must be 7 or 10");
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kPhiloxRandom, T>(site);
  lib::require(params.row == 1 || (params.column % 4 == 0 && params.stride % 4 == 0 &&
                                   params.stride >= params.column),
               "column and stride must be multiples of 4, and stride at least column");
  lib::in_registers({lib::Function::kPhilox,
                     {dst, counter[0], counter[1], counter[2], counter[3], key[0], key[1], Rounds},
                     params.column,
                     params.row,
                     params.stride});
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  uint16_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count}, site);
}

}  // namespace AscendC
