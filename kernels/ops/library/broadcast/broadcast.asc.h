// The call of the library's Broadcast.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

// Attribute 1 says whether the input is a column, rather than a row.
struct Broadcast {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    const uint32_t matrix[] = {c.rows, c.pitch}, column[] = {c.rows, 1}, row[] = {1, c.pitch};
    Bytes temp = c.temp;
    c.is_set(1) ? AscendC::Broadcast<T, 2, 1>(c.out(), c.in(0), matrix, column, temp)
                : AscendC::Broadcast<T, 2, 0>(c.out(), c.in(0), matrix, row, temp);
  }
};

}  // namespace tiletune::call
