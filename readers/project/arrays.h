// What --input and --expect give: files of arrays, and short lists of numbers.
#pragma once

#include "kernels/project/call/call.h"

namespace tiletune::project {

// Takes in the lists. A tensor without a shape gets that of its list or its file, and one without a
// dtype that of its file, if the OpDef offers it. Throws InputError.
void add_inputs_to(Request& request, const framework::Definition& op,
                   const std::vector<std::string>& texts);

// Host code may read inputs, so they come before InferShape, and the rest after it. Both throw
// InputError.
void read_input_files(const std::vector<std::string>& inputs, Call& call);
void read_output_files(const std::vector<std::string>& inputs,
                       const std::vector<std::string>& expected, Call& call);

}  // namespace tiletune::project
