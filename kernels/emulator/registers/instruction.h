// An instruction of a vector function, stripped of all that its time does not depend on.
#pragma once

#include <array>
#include <cstdint>

#include "planner/device/register_cost.h"

namespace tiletune::emu {

enum class RegisterFile : std::uint8_t { kVector, kMask };

struct RegisterInstruction {
  enum class Kind : std::uint8_t { kCompute, kLoad, kStore, kBarrier };
  static constexpr std::size_t kMostSources = 4;

  std::array<std::uint32_t, kMostSources> sources{};
};

struct UnrolledTurn {};

}  // namespace tiletune::emu
