// How loads and stores rearrange bytes between UB and a register.
#pragma once

#include "kernels/emulator/registers/access_isa.h"

namespace tiletune::emu {

// `from` holds all the bytes that the form reads.
void spread_over_register(LoadForm form, int element_bytes, const unsigned char* from,
                          VectorRegister& first, VectorRegister* second);

// The bytes as they are to lie in UB if every lane is on: the register's own, or those in `spare`,
// which has room for two vectors.
const unsigned char* lay_out_for_ub(StoreForm form, int lane_bytes, const VectorRegister& first,
                                    const VectorRegister* second, unsigned char* spare);

}  // namespace tiletune::emu
