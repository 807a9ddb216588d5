// The user's arrays: --input and --save.
#pragma once

#include <filesystem>

#include "tuner/value_run.h"

namespace tiletune::cli {

// They are held in memory, which limits their size. Throws InputError.
void check_array_sizes(const std::vector<TensorSpec>& tensors);

// Each text is NAME=FILE. Throws InputError.
NamedArrays read_inputs(const std::vector<std::string>& texts,
                        const std::vector<TensorSpec>& tensors);

// The main output becomes out.npy. Inputs that the user did not give are saved too.
void save_arrays(const std::filesystem::path& folder, const std::vector<TensorSpec>& tensors,
                 const NamedArrays& arrays, const NamedArrays& given);

}  // namespace tiletune::cli
