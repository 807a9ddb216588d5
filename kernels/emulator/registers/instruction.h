// An instruction of a vector function, stripped of all that its time does not depend on.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "planner/device/register_cost.h"

namespace tiletune::emu {

// kOther: an address register, one for unaligned access, or no result at all.
enum class RegisterFile : std::uint8_t { kVector, kMask, kOther };

struct RegisterInstruction {
  enum class Kind : std::uint8_t {
    kCompute,
    kLoad,
    kStore,
    kLoop,  // the start of one
    // LocalMemBar.
    kLoadsAwaitLoads,
    kLoadsAwaitStores,
    kStoresAwaitLoads,
    kStoresAwaitStores,
  };
  // Its place in the function, from 1.
  using Number = std::uint32_t;
  using Sources = std::array<Number, 4>;  // 0: none

  // All but its sources.
  struct Shape {
    Kind kind = Kind::kCompute;
    RegisterFile result = RegisterFile::kOther;
    RegisterCost row{};
    bool is_narrow = false;
    std::uint16_t port_turns = 0;  // of an access: how often it takes one of UB's ports
    std::uint16_t unroll = 0;      // of a loop

    friend bool operator==(const Shape&, const Shape&) = default;
  };

  Shape shape;
  Sources sources{};
};

// Instructions stand at their numbers, so the first element is a blank.
using RegisterCode = std::vector<RegisterInstruction>;

}  // namespace tiletune::emu
