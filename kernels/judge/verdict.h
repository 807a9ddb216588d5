// What the value runs of a candidate have shown.
#pragma once

#include "kernels/emulator/fault.h"
#include "kernels/judge/judge.h"

namespace tiletune {

enum class Verified { kNo, kFull, kSampled, kFailed };

// Only the first two are proof. A user's baseline may be as wrong as the candidate.
enum class ComparedWith { kReference, kExpected, kBaseline };

const char* name(Verified verified);
const char* name(ComparedWith compared_with);

struct Verdict {
  Verdict() = default;
  // Of one run of all the data.
  Verdict(const Finding& finding, const std::vector<emu::Fault>& raised);

  void add_faults(const std::vector<emu::Fault>& raised);
  [[nodiscard]] bool rules_out() const { return !failure.empty() || !hard_failure.empty(); }

  Verified verified = Verified::kNo;  // by plain data and the faults
  double max_error = 0;
  std::string failure;
  std::optional<emu::FaultCode> failure_code;  // empty for a wrong value
  std::string hard_failure;                    // on hard data alone
  std::vector<emu::Fault> faults;
  ComparedWith compared_with = ComparedWith::kReference;
};

}  // namespace tiletune
