// Which axes are kept (A) and which reduced (R). Kernels and host code both name it.
#pragma once

#include <cstdint>

namespace AscendC {
// These chips have only the first two.
enum class ReducePattern : uint32_t {
  AR,
  RA,
  R,
  ARA,
  ARAR,
  ARARA,
  ARARAR,
  ARARARA,
  ARARARAR,
  ARARARARA,
  RAR,
  RARA,
  RARAR,
  RARARA,
  RARARAR,
  RARARARA
};
}  // namespace AscendC
