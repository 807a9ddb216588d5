// Printing from inside a vector function. It goes where printf's text goes, and takes no time.
#pragma once

#include "kernels/ascendc/reg/types.h"

template <class T>
void asc_dump_ubuf(const T* input, uint32_t desc, uint32_t count) {
  __builtin_printf("asc_dump %u on core %d:", desc, static_cast<int>(block_idx));
  for (uint32_t i = 0; i < count; ++i) __builtin_printf(" %g", static_cast<double>(input[i]));
  __builtin_printf("\n");
}

template <class T, class Register, class = typename Register::ActualT>
void asc_dump_reg(Register& input, uint32_t desc, uint32_t count) {
  T lanes[tiletune::emu::kVectorBytes / sizeof(T)];
  __builtin_memcpy(static_cast<void*>(lanes), input.reg[0].bytes, sizeof lanes);
  asc_dump_ubuf(lanes, desc, min(count, static_cast<uint32_t>(sizeof lanes / sizeof(T))));
}

template <class T>
void asc_dump(const T* input, uint32_t desc, uint32_t count) {
  asc_dump_ubuf(input, desc, count);
}

template <class T, class Register, class = typename Register::ActualT>
void asc_dump(Register& input, uint32_t desc, uint32_t count) {
  asc_dump_reg<T>(input, desc, count);
}
