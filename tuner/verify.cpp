#include "tuner/verify.h"

#include <algorithm>

#include "tuner/subjects/user_kernel.h"

namespace tiletune {
namespace {

constexpr std::int64_t kFullElements = std::int64_t{1} << 22;

void add_faults(Verdict& verdict, const emu::RunResult& run) {
  for (const emu::Fault& fault : run.faults) {
    const auto same = [&](const emu::Fault& other) {
      return other.code == fault.code && other.site.line == fault.site.line;
    };
    if (std::ranges::none_of(verdict.faults, same)) verdict.faults.push_back(fault);
    if (fault.severity == emu::Severity::kError && verdict.failure.empty()) {
      verdict.failure = to_string(fault);
    }
  }
  if (!verdict.failure.empty()) verdict.verified = Verified::kFailed;
}

}  // namespace

const char* name(Verified verified) {
  constexpr std::array kNames{"no", "full", "sampled", "failed"};
  return kNames.at(static_cast<std::size_t>(verified));
}

const char* name(ComparedWith compared_with) {
  constexpr std::array kNames{"reference", "expected", "baseline"};
  return kNames.at(static_cast<std::size_t>(compared_with));
}

Sample choose_sample(const Subject& subject, const Candidate& candidate) {
  const std::vector<TensorSpec> tensors = subject.op.kernels->tensors(subject.problem, candidate);
  const TensorSpec& main = *std::ranges::find_if(tensors, &TensorSpec::unit_elements);
  const std::int64_t all_units = element_count(main.shape) / main.unit_elements;
  if (element_count(main.shape) <= kFullElements) return {};
  const auto units_of = [&](std::int64_t core) {
    return subject.op.planner.units_of_core(candidate, core);
  };

  // The two ends of a core's share meet every kind of tail that the core has.
  constexpr std::int64_t kEndElements = 1 << 16;
  const std::int64_t reach = ceil_div(kEndElements, main.unit_elements);
  emu::IntervalMap<bool> chosen;
  std::int64_t elements = 0;
  const auto choose = [&](Range units) {
    chosen.assign(units, true);
    elements += units.size() * main.unit_elements;
  };
  const auto choose_ends = [&](std::int64_t core) {
    const Range share = units_of(core);
    choose({share.begin, std::min(share.end, share.begin + reach)});
    choose({std::max(share.begin, share.end - reach), share.end});
  };
  choose_ends(0);
  choose_ends(candidate.block_dim - 1);
  // Within a modest cost, add the special units of hard data and the cores that differ.
  for (std::int64_t unit = reach; unit < std::min<std::int64_t>(8, all_units); ++unit) {
    if (elements < kFullElements / 2) choose({unit, unit + 1});
  }
  for (const CoreClass& cores : candidate.classes) {
    if (elements < kFullElements / 4) choose_ends(cores.core);
  }

  Sample sample;
  chosen.for_each_in({0, all_units}, [&](Range units, bool) { sample.units.push_back(units); });
  for (std::int64_t core = 0; core < candidate.block_dim; ++core) {
    if (chosen.touches(units_of(core))) sample.cores.push_back({core, 1});
  }
  return sample;
}

Verdict verdict_of(const ValueResult& result) {
  Verdict verdict{Verified::kFull, result.max_error, result.mismatch, {}, {}};
  add_faults(verdict, result.run);
  return verdict;
}

Verdict verdict_of(const gpu::Checked& checked) {
  Verdict verdict{
      checked.sampled ? Verified::kSampled : Verified::kFull, 0, checked.mismatch, {}, {}};
  emu::RunResult run;
  run.faults = checked.faults;
  add_faults(verdict, run);
  return verdict;
}

Verdict verify(const Subject& subject, const Candidate& candidate) {
  if (subject.user != nullptr) return subject.user->verify(candidate);
  if (subject.op.on_gpu()) {
    const std::unique_ptr<gpu::Copy> copy = subject.op.copy(subject.problem);
    Verdict verdict = verdict_of(check(*copy, gpu::tiling_of(candidate), {}));
    verdict.hard_failure = check(*copy, gpu::tiling_of(candidate), {.hard = true}).mismatch;
    return verdict;
  }
  const Sample sample = choose_sample(subject, candidate);
  ValueResult plain;
  ValueResult hard;
  emu::RunResult all_cores;
  for_each_in_parallel(sample.units.empty() ? 2 : 3, [&](std::size_t which) {
    if (which == 0) plain = run_values(subject, candidate, {DataKind::kPlain, sample});
    if (which == 1) hard = run_values(subject, candidate, {DataKind::kHard, sample});
    if (which == 2) all_cores = execute(subject, candidate, {});
  });
  Verdict verdict = verdict_of(plain);
  if (!sample.units.empty() && verdict.failure.empty()) verdict.verified = Verified::kSampled;
  add_faults(verdict, all_cores);
  verdict.hard_failure = hard.mismatch;
  if (plain.run.finished && !hard.run.finished) {
    verdict.hard_failure = hard.run.faults.back().message;  // only the data can have stopped it
  } else {
    add_faults(verdict, hard.run);
  }
  return verdict;
}

}  // namespace tiletune
