// The cube unit is not emulated. These let a kernel hold its objects, and they have no members:
// code that uses one is refused when a vector core gets there (kernels/user/compile/repairs.h).
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace AscendC {

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

struct MatmulConfig {};
inline constexpr MatmulConfig CFG_NORM{};
inline constexpr MatmulConfig CFG_MDL{};
inline constexpr MatmulConfig CFG_IBSHARE_NORM{};

template <TPosition, CubeFormat, class Element, auto...>
struct MatmulType {
  using T = Element;
};

template <class A, class B, class C, class = C, const auto& = CFG_NORM, class...>
class MatmulImpl {};

template <class A, class B, class C, class = C, const auto& = CFG_NORM, class...>
class Matmul {};

}  // namespace AscendC

namespace matmul = AscendC;
using AscendC::CubeFormat, AscendC::LayoutMode;
