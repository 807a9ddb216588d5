// The user's arrays: --input and --save. All calls throw InputError.
#pragma once

#include "planner/user/spec.h"
#include "tuner/verify.h"

namespace tiletune::cli {

// The elements of each, in plain order and in the tensor's type.
using NamedBytes = std::map<std::string, std::vector<std::byte>>;
using Folder = std::optional<std::string>;

std::vector<TensorSpec> tensors_of(const gpu::Copy& copy);

// They are held in memory, which limits their size.
void check_array_sizes(const std::vector<TensorSpec>& tensors);

// Each text is NAME=FILE.
NamedBytes read_inputs(const std::vector<std::string>& texts,
                       const std::vector<TensorSpec>& tensors);

// The main output is saved as out.npy. Inputs that the user did not give are saved too.
Verdict run_on_arrays(const Subject& subject, const Candidate& candidate, const NamedBytes& inputs,
                      const Folder& save);
Verdict run_on_arrays(const gpu::Copy& copy, const Candidate& candidate, const NamedBytes& inputs,
                      const Folder& save);

// Of a user's kernel: each output as NAME.npy, from the bytes of each argument.
void save_results(const user::Spec& spec, const std::vector<std::string>& bytes,
                  const std::filesystem::path& folder);

}  // namespace tiletune::cli
