// Runs the instructions of arithmetic_isa.h, as part of the vector function that a core is in.
#pragma once

#include <memory>

#include "kernels/emulator/registers/arithmetic_isa.h"

namespace tiletune::emu {

class VectorFunction;

std::unique_ptr<ArithmeticUnit> make_arithmetic_unit(VectorFunction& function);

}  // namespace tiletune::emu
