// Some steps of a program as one vector function: each value is loaded once, and stays in a
// register until it is stored.
//
// The function takes a tile line by line, and a line vector by vector. A line is a row, or 64
// columns of all rows. Unrolled, each instruction is issued for several vectors before the next.
#pragma once

#include <functional>
#include <span>

#include "planner/patterns/fused/program.h"

namespace tiletune::fused {

// What the function walks through in UB.
struct Stream {
  Value place;  // an input or an output, or else a value of `node` that another function needs
  formula::NodeId node = 0;
  Type type = kF32;
  bool may_repeat = false;  // it has strides of its own
  bool is_stored = false;
};

// Where an instruction finds an operand.
struct Holder {
  enum class Kind {
    kOwn,        // a register for each unrolled vector
    kFill,       // one for the whole function
    kStatistic,  // one for each line
    kScalar,
  };

  Kind kind;
  std::uint32_t index = 0;
  Value scalar = none();
};

struct Instruction {
  enum class Kind {
    kLoad,
    kStore,
    kCompute,
    kCompare,  // into the mask that the next kSelect reads
    kSelect,
    kSwapPairs,
    kTurnPairs,
    kAccumulate,
  };

  Kind kind;
  std::vector<Holder> from{};
  std::uint32_t index = 0;  // of a stream or a reduction
  std::uint32_t to = 0;     // an own register
  Arithmetic arithmetic = Arithmetic::kAdd;
  Relation relation = Relation::kEqual;
};

struct Reduction {
  Stream result;
  Arithmetic fold;
  std::uint32_t neutral;  // the fill that changes nothing
};

struct VectorFunction {
  Over over = Over::kTile;
  std::vector<Stream> streams;
  std::vector<Stream> statistics;
  std::vector<Reduction> reductions;
  std::vector<Value> fills;
  std::vector<std::uint32_t> numbers;  // that it is passed
  std::vector<Instruction> instructions;
  std::uint32_t own_registers = 0;
  std::uint32_t most_unroll = 0;  // with no register spilled; 0 if even one vector is too many
  std::uint64_t serial = 0;       // no other function has it

  // A bit for each port that may repeat.
  [[nodiscard]] std::uint32_t repeating_ports() const;
};

// Any function that needs its value makes it anew.
bool is_remade(const Step& step, const Form& form);

using StepOf = std::function<const Step&(formula::NodeId)>;

// Stores the values that are `kept` too. The places of those, and of the values that it finds in
// UB, are for the caller to choose.
VectorFunction make_function(std::span<const Step* const> steps, const Form& form,
                             std::uint32_t registers, const StepOf& step_of,
                             const std::function<bool(formula::NodeId)>& is_kept);

}  // namespace tiletune::fused
