// A program for a chip with vector registers: its arithmetic is in vector functions, and only what
// those cannot do is left to steps on memory.
//
// Nothing of a tile lasts from one pass to the next. A later pass works it out again, which takes
// less time than the tile takes to arrive.
#pragma once

#include <variant>

#include "planner/patterns/fused/vector_function.h"

namespace tiletune::fused {

struct Stage {
  Phases due;
  std::variant<Step, VectorFunction> work;
};

struct Fusion {
  std::vector<Stage> stages;
  Needs needs{};
};

// For kWholePasses, and for kInPieces if that differs. None for a program in integers.
std::vector<Fusion> fusions_of(const Program& program, std::uint32_t registers);

}  // namespace tiletune::fused
