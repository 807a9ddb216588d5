// The user's arrays: --input and --save. All calls throw InputError.
#pragma once

#include "base/files.h"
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

// Where --save puts each tensor; empty for one that it leaves out. The main output is out.npy, and
// inputs that the user did not give are saved too.
std::vector<std::filesystem::path> saved_paths(const std::vector<TensorSpec>& tensors,
                                               const NamedBytes& inputs, const Folder& save);

struct RunWithArrays {
  Verdict verdict;
  std::vector<FileText> files;  // for --save
};

RunWithArrays run_on_arrays(const Subject& subject, const Candidate& candidate,
                            const NamedBytes& inputs, const Folder& save);
RunWithArrays run_on_arrays(const gpu::Copy& copy, const Candidate& candidate,
                            const NamedBytes& inputs, const Folder& save);

// Of a user's kernel: each output is NAME.npy, from the bytes of each argument.
std::filesystem::path result_path(const user::Argument& output,
                                  const std::filesystem::path& folder);
std::vector<FileText> result_files(const user::Spec& spec, const std::vector<std::string>& bytes,
                                   const std::filesystem::path& folder);

}  // namespace tiletune::cli
