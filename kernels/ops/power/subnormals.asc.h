// The instructions that some chips make quicker by taking subnormal numbers for zero. With `keeps`
// they are asked not to, which costs several instructions more.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"
#ifdef TILETUNE_EVERY_GENERATION
#include <kernels/ascendc/extended/lane_calls.h>
#endif

namespace tiletune::power {

using namespace asc;

#ifdef TILETUNE_REGISTERS
constexpr ExpConfig kExpKeeps = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr LnConfig kLnKeeps = {LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtConfig kSqrtKeeps = {SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr ReciprocalConfig kReciprocalKeeps = {ReciprocalAlgo::PRECISION_1ULP_FTZ_FALSE};
#endif

enum class Function { kExp, kLn, kSqrt, kReciprocal };

// Reciprocal is a true division only on a chip that flushes.
template <Function kFunction, class T>
__aicore__ inline void take_in_place(const LocalTensor<T>& x, int32_t count,
                                     [[maybe_unused]] bool keeps) {
#ifdef TILETUNE_REGISTERS
  if (keeps && flushes_subnormals()) {
    if constexpr (kFunction == Function::kExp) Exp<T, kExpKeeps>(x, x, count);
    if constexpr (kFunction == Function::kLn) Ln<T, kLnKeeps>(x, x, count);
    if constexpr (kFunction == Function::kSqrt) Sqrt<T, kSqrtKeeps>(x, x, count);
    if constexpr (kFunction == Function::kReciprocal) Reciprocal<T, kReciprocalKeeps>(x, x, count);
    return;
  }
#endif
  if constexpr (kFunction == Function::kExp) Exp(x, x, count);
  if constexpr (kFunction == Function::kLn) Ln(x, x, count);
  if constexpr (kFunction == Function::kSqrt) Sqrt(x, x, count);
  if constexpr (kFunction == Function::kReciprocal) Reciprocal(x, x, count);
}

}  // namespace tiletune::power
