#include "kernels/emulator/registers/arithmetic/unit.h"

namespace tiletune::emu {

std::unique_ptr<ArithmeticUnit> make_arithmetic_unit(VectorFunction& function) {
  return std::make_unique<arithmetic::Unit>(function);
}

}  // namespace tiletune::emu
