// What bank conflicts make of a vector instruction's repeats.
//
// Block b of UB belongs to group b mod 16, and a group has one bank in each 64 KiB section. In a
// cycle a group delivers one read and accepts one write, and a bank cannot do both. A repeat's
// result is written a fixed delay after its last read, and writes take priority. So two dense
// sources run at full rate only if their addresses differ by 256 modulo 512.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/emulator/vector/lanes.h"
#include "planner/device/device.h"

namespace tiletune::emu {

// One operand's blocks. The mask plays no part: a partly masked repeat costs a full one.
struct BankStream {
  // Bit fields, so that the compiler keeps a stream in one register.
  std::uint64_t first_block : 16 = 0;
  std::uint64_t block_stride : 16 = 0;
  std::uint64_t repeat_stride : 16 = 0;
  std::uint64_t blocks : 16 = 0;  // per repeat; 0: no such operand

  static BankStream of(const Strided& operand, int lanes_per_repeat) {
    const auto field = [](std::int64_t value, int shift) {
      return (static_cast<std::uint64_t>(value) & 0xffff) << shift;
    };
    const int blocks = operand.block_stride == 0 ? 1 : lanes_per_repeat * operand.lane_bytes >> 5;
    return std::bit_cast<BankStream>(field(operand.address >> 5, 0) |
                                     field(operand.block_stride, 16) |
                                     field(operand.repeat_stride, 32) | field(blocks, 48));
  }
};

struct BankPattern {
  BankStream write;
  std::array<BankStream, 3> reads;
  std::uint32_t repeats = 0;
  std::uint16_t base_cycles = 0;
  std::uint8_t reads_multiply = 0;  // Div and the multiply-adds: each read cycle costs the base
  std::uint8_t write_delay_cycles = 0;
};

// Cycles for all repeats, worked out afresh. Skipping changes only how long that takes.
enum class Periods { kSimulated, kSkipped };
[[gnu::noinline]] Cycles simulate_banks(const BankPattern& pattern, Periods periods);

// The same, remembered: kernels repeat a few patterns many times.
class BankModel {
 public:
  Cycles cycles(const BankPattern& pattern);

 private:
  using Key = std::array<std::uint64_t, sizeof(BankPattern) / sizeof(std::uint64_t)>;
  struct Entry {
    Key key{};
    Cycles cycles = 0;
  };
  static constexpr int kEntriesLog2 = 13;

  std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << kEntriesLog2);
};

}  // namespace tiletune::emu
