// Runs a candidate on data and compares every result with the reference.
//
// Inputs are made up as the kernel loads them and outputs are judged as it stores them, so memory
// does not grow with the tensors.
#pragma once

#include <map>

#include "tuner/execution.h"

namespace tiletune {

using NamedArrays = std::map<std::string, std::vector<float>>;

// Some rows or groups, with every core that contributes to them.
struct Sample {
  std::vector<std::int64_t> units;  // ascending; empty: all
  std::vector<CoreClass> cores;
};

struct ValueRequest {
  DataKind kind = DataKind::kPlain;
  Sample sample{};
  const NamedArrays* inputs = nullptr;  // the user's, in place of test data
  bool keep_tensors = false;
};

struct ValueResult {
  emu::RunResult run;
  double max_error = 0;  // |error| / (1 + |reference|)
  std::string mismatch;  // empty if every element is within the tolerance
  NamedArrays tensors;

  [[nodiscard]] bool passed() const { return mismatch.empty() && !run.has_error(); }
};

ValueResult run_values(const Subject& subject, const Candidate& candidate,
                       const ValueRequest& request);

double tolerance(DType type, DataKind kind);

}  // namespace tiletune
