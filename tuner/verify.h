// The proof that a candidate is right: value runs on plain and on hard data, and a run of all cores
// that shows every output byte written and none raced for.
#pragma once

#include "kernels/gpu/check.h"
#include "tuner/subjects/value_run.h"

namespace tiletune {

enum class Verified { kNo, kFull, kSampled, kFailed };

// Only the first two are proof. A user's baseline may be as wrong as the candidate.
enum class ComparedWith { kReference, kExpected, kBaseline };

const char* name(Verified verified);
const char* name(ComparedWith compared_with);

struct Verdict {
  Verified verified = Verified::kNo;  // by plain data and the faults
  double max_error = 0;
  std::string failure;
  std::string hard_failure;  // on hard data alone
  std::vector<emu::Fault> faults;
  ComparedWith compared_with = ComparedWith::kReference;

  [[nodiscard]] bool rules_out() const { return !failure.empty() || !hard_failure.empty(); }
};

Verdict verify(const Subject& subject, const Candidate& candidate);

// The verdict of one value run of all cores.
Verdict verdict_of(const ValueResult& result);
Verdict verdict_of(const gpu::Checked& checked);

// Empty, meaning everything, up to 2^22 elements.
Sample choose_sample(const Subject& subject, const Candidate& candidate);

}  // namespace tiletune
