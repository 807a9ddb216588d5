// What accesses to UB cost on a chip with vector registers.
//
// In a cycle UB serves two loads, or a load and a store. Block b lies in bank b mod 16, and banks b
// and b + 8 form a group. A bank delivers one block at a time, and a group accepts one. Consecutive
// blocks never conflict with each other. Two streams may, but accesses are reordered, so that the
// vendor's timings move by only 5% with their addresses: `port_cycles` holds the average loss.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/emulator/timing/bank_model.h"

namespace tiletune::emu {

inline constexpr int kUbPorts = 2;
inline constexpr int kScatteredPortTurns = 2 * kUbPorts;  // by the manual's table of rates

// For eight blocks that lie `block_stride` apart. Such an access pairs with no other.
constexpr int strided_port_turns(std::int64_t block_stride, Access access) {
  if (block_stride == 0) return kUbPorts;
  const std::int64_t places = access == Access::kRead ? 16 : 8;
  const auto used = static_cast<int>(places / std::gcd(block_stride, places));
  return kUbPorts * std::max(1, kBlocksPerRepeat / used);
}

// All repeats of a call on tensors, which is a loop that loads, computes and stores.
enum class Strides { kAsGiven, kDense };
inline Cycles ported_cycles(const BankPattern& pattern, double port_cycles, Strides strides) {
  const auto turns_of = [&](const BankStream& stream, Access access) {
    if (stream.blocks == 0) return 0;
    const bool is_run = strides == Strides::kDense || stream.block_stride <= 1;
    return is_run ? 1 : strided_port_turns(stream.block_stride, access);
  };
  int turns = turns_of(pattern.write, Access::kWrite);
  for (const BankStream& source : pattern.reads) turns += turns_of(source, Access::kRead);
  const double repeat_cycles =
      std::max<double>(pattern.base_cycles, turns * port_cycles / kUbPorts);
  return std::llround(repeat_cycles * pattern.repeats);
}

}  // namespace tiletune::emu
