// AscendC::Xor, for which the vector unit has no instruction: either, but not both.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kXor{"Xor",
                                {DType::kI16, DType::kU16},
                                {DType::kI16, DType::kU16},
                                {DType::kI16, DType::kU16},
                                {DType::kI16, DType::kU16},
                                "In place only on v350"};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kXor, T>(site);
  if (lib::uses_registers())
    return lib::in_registers({lib::Function::kBitwiseXor, {dst, src0, src1}, count});
  lib::math::require_apart(dst, src0);
  lib::math::require_apart(dst, src1);
  lib::in_passes<T>(sharedTmpBuffer, count, kXorCopies, false, [&](const lib::Pass& pass) {
    const LocalTensor<T> either = dst[pass.first], both = pass.slot<T>(0);
    And(both, src0[pass.first], src1[pass.first], pass.count);
    Or(either, src0[pass.first], src1[pass.first], pass.count);
    lib::barrier();
    Not(both, both, pass.count);
    lib::barrier();
    And(either, either, both, pass.count);
    lib::barrier();
  });
}
TILETUNE_FORMS_OF_TWO_SOURCES(Xor)

}  // namespace AscendC
