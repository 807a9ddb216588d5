// Runs a candidate on data and compares every result with the reference.
//
// Inputs are made up as the kernel loads them and outputs are judged as it stores them, so memory
// does not grow with the tensors. Of a tensor that is updated in place, the pages that change are
// kept, and judged at the end.
#pragma once

#include <map>

#include "kernels/judge/judge.h"
#include "kernels/npu/sample.h"

namespace tiletune {

using NamedArrays = std::map<std::string, std::vector<float>>;

struct ValueRequest {
  DataKind kind = DataKind::kPlain;
  Sample sample{};
  const NamedArrays* inputs = nullptr;  // the user's, in place of test data
  bool keep_tensors = false;
};

struct ValueResult : Finding {
  emu::RunResult run;
  NamedArrays tensors;
  NamedArrays updated;  // what becomes of those that are changed in place

  [[nodiscard]] bool passed() const { return mismatch.empty() && !run.has_error(); }
};

ValueResult run_values(const NpuSubject& subject, const Candidate& candidate,
                       const ValueRequest& request);

// What a timing run has of each tensor: the plain test data of indices, and null for the others.
std::vector<std::unique_ptr<emu::Contents>> contents_for_timing(const NpuSubject& subject,
                                                                std::span<const TensorSpec> specs);

}  // namespace tiletune
