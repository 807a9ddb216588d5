#include "kernels/judge/verdict.h"

#include <algorithm>
#include <array>

namespace tiletune {

const char* name(Verified verified) {
  constexpr std::array kNames{"no", "full", "sampled", "failed"};
  return kNames.at(static_cast<std::size_t>(verified));
}

const char* name(ComparedWith compared_with) {
  constexpr std::array kNames{"reference", "expected", "baseline"};
  return kNames.at(static_cast<std::size_t>(compared_with));
}

Verdict::Verdict(const Finding& finding, const std::vector<emu::Fault>& raised)
    : verified(finding.leaves_some_out ? Verified::kSampled : Verified::kFull),
      max_error(finding.max_error),
      failure(finding.mismatch) {
  add_faults(raised);
}

void Verdict::add_faults(const std::vector<emu::Fault>& raised) {
  for (const emu::Fault& fault : raised) {
    const auto same = [&](const emu::Fault& other) {
      return other.code == fault.code && other.site.line == fault.site.line &&
             other.severity >= fault.severity;
    };
    if (std::ranges::none_of(faults, same)) faults.push_back(fault);
    if (fault.severity != emu::Severity::kError || !failure.empty()) continue;
    failure = to_string(fault);
    failure_code = fault.code;
  }
  if (!failure.empty()) verified = Verified::kFailed;
}

}  // namespace tiletune
