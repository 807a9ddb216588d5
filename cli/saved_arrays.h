// The folder that --save names.
#pragma once

#include "base/document.h"
#include "base/outputs.h"
#include "kernels/subject.h"

namespace tiletune::cli {

// Of the outputs alone. Inputs are checked when they are written: one may be saved over itself,
// which changes nothing.
std::vector<std::filesystem::path> saved_paths(const std::filesystem::path& folder,
                                               const std::vector<Array>& arrays);

// Those that have their elements. Throws InputError.
void save_arrays(const std::filesystem::path& folder, std::vector<Array> arrays, Outputs& outputs);

// What a report says of them.
Json saved_json(const std::vector<Array>& arrays);

}  // namespace tiletune::cli
