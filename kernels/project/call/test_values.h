// The values of a call's tensors, where they come from no file.
//
// An integer input is often an index, an axis or a count, and most numbers are out of its range.
// What it is for is guessed from its name, its type and its size.
#pragma once

#include "kernels/project/call/call.h"

namespace tiletune::project {

enum class Purport {
  kData,
  kFlags,    // 0 or 1
  kAxes,     // 0, 1, 2, ...
  kIndices,  // below every extent of the first tensor, and without repeats where that allows it
  kOffset,   // 0
  kCount,    // 1
};

// Of an integer tensor with this name, if the name tells.
std::optional<Purport> purport_by_name(std::string_view name);
Purport purport_of(const Operand& input, const Call& call);

// The elements of an input that is no kData, or that is small.
std::vector<std::byte> guessed_values(const Operand& input, const Call& call);

// Gives values to the inputs that host code might read.
void guess_small_inputs(const framework::Definition& op, Call& call);

// Puts in those of the request's values that are for these operands. Throws InputError.
void put_in_values(const Request& request, std::vector<Operand>& operands);

}  // namespace tiletune::project
