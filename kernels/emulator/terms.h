// The few terms that both kernels and reports use. Kernels include it, hence C++17.
#pragma once

#include <cstdint>

namespace tiletune::emu {

inline constexpr int kBlockBytes = 32;
inline constexpr int kBlocksPerRepeat = 8;
inline constexpr int kRepeatBytes = kBlockBytes * kBlocksPerRepeat;

// A line of kernel source.
struct Site {
  const char* file = "";
  int line = 0;
};

enum class Pipe : std::uint8_t { kScalar, kVector, kLoad, kStore };
inline constexpr int kPipeCount = 4;

struct Event {
  Pipe from;
  Pipe to;
};

enum class Access : std::uint8_t { kRead, kWrite };

}  // namespace tiletune::emu
