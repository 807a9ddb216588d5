// What the host can do with no emulation at all: in floats, in any order, to a few units.
#pragma once

#include <cstddef>

namespace tiletune::bench {

enum class PlainLoop { kAdd, kCast, kExp, kReduce };

struct PlainArrays {
  const void* a;
  const void* b;
  void* out;
  std::size_t count;  // a multiple of 64
};

void run_plain(PlainLoop loop, bool of_halves, const PlainArrays& arrays);

}  // namespace tiletune::bench
