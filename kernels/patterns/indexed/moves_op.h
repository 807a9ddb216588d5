// Makes an op that moves rows to or from the places that indices name.
#pragma once

#include "kernels/op.h"
#include "kernels/patterns/indexed/moves_host.h"

namespace tiletune::moves {

// The numbers are those of inputs.
struct Descriptor {
  enum class Meaning {
    kGather,          // y[outer, i, inner] = source[outer, index[i], inner]
    kGatherElements,  // y[outer, i, inner] = source[outer, index[outer, i, inner], inner]
    kCombine,         // y[token] = the sum over i of weight[token, i] * source[index[token, i]]
    kScatter,         // target[index[i]] = source[i]; a negative index counts from the end
    kFillSlots,       // likewise, but its row is left out
    kAdd,             // target[index[i]] += source[i], or source[position[i]]
  };

  Meaning meaning;
  std::vector<std::string> inputs;
  std::vector<std::size_t> sources;
  std::vector<std::size_t> targets{};  // changed in place; without any, the output is y
  std::optional<std::size_t> source_indices{};
  std::optional<std::size_t> target_indices{};
  std::optional<std::size_t> weights{};
  // The call of moves_host.h, and the same as exported code spells it.
  operators::Moves (*describe)(const operators::Operands& inputs, std::int64_t axis) = nullptr;
  std::string describing{};

  [[nodiscard]] bool is_index(std::size_t input) const {
    return input == source_indices || input == target_indices;
  }
};

// `info` needs examples. Its knobs and types are filled in, and so is what the readers of all its
// profiler types have in common.
Op make_op(OpInfo info, Descriptor descriptor);

}  // namespace tiletune::moves
