// Runs a candidate on data and compares every result with the reference.
//
// Inputs are made up as the kernel loads them and outputs are judged as it stores them, so memory
// does not grow with the tensors.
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

  [[nodiscard]] bool passed() const { return mismatch.empty() && !run.has_error(); }
};

ValueResult run_values(const NpuSubject& subject, const Candidate& candidate,
                       const ValueRequest& request);

}  // namespace tiletune
