#include "tuner/verify.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <set>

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
      verdict.failure = fmt::format("{}: {}", name(fault.code), fault.message);
    }
  }
  if (!verdict.failure.empty()) verdict.verified = Verified::kFailed;
}

}  // namespace

const char* name(Verified verified) {
  constexpr std::array kNames{"no", "full", "sampled", "failed"};
  return kNames.at(static_cast<std::size_t>(verified));
}

Sample choose_sample(const Subject& subject, const Candidate& candidate) {
  const TensorSpec main = subject.op.kernels.tensors(subject.problem, candidate)[0];
  const std::int64_t all_units = element_count(main.shape) / main.unit_elements;
  if (element_count(main.shape) <= kFullElements) return {};
  const auto units_of = [&](std::int64_t core) {
    return subject.op.planner.units_of_core(candidate, core);
  };

  // The first and the last unit of a core meet every kind of tail that the core has.
  std::set<std::int64_t> units;
  for (const std::int64_t core : {std::int64_t{0}, candidate.block_dim - 1}) {
    units.insert({units_of(core).begin, units_of(core).end - 1});
  }
  // Within a modest cost, add the special units of hard data and the cores that differ.
  std::vector<std::int64_t> wishes{1, 2, 3, 4, 5};
  for (const CoreClass& cores : candidate.classes) {
    wishes.insert(wishes.end(), {units_of(cores.core).begin, units_of(cores.core).end - 1});
  }
  for (const std::int64_t unit : wishes) {
    if (std::ssize(units) * main.unit_elements < kFullElements / 2 && unit < all_units) {
      units.insert(unit);
    }
  }

  Sample sample{{units.begin(), units.end()}, {}};
  for (std::int64_t core = 0; core < candidate.block_dim; ++core) {
    const auto next = units.lower_bound(units_of(core).begin);
    if (next != units.end() && *next < units_of(core).end) sample.cores.push_back({core, 1});
  }
  return sample;
}

Verdict verdict_of(const ValueResult& result) {
  Verdict verdict{Verified::kFull, result.max_error, result.mismatch, {}, {}};
  add_faults(verdict, result.run);
  return verdict;
}

Verdict verify(const Subject& subject, const Candidate& candidate) {
  const Sample sample = choose_sample(subject, candidate);
  ValueResult plain;
  ValueResult hard;
  emu::RunResult all_cores;
  tbb::parallel_invoke(
      [&] {
        plain = run_values(subject, candidate, {DataKind::kPlain, sample});
      },
      [&] {
        hard = run_values(subject, candidate, {DataKind::kHard, sample});
      },
      [&] {
        if (!sample.units.empty()) all_cores = execute(subject, candidate, {});
      });
  Verdict verdict = verdict_of(plain);
  if (!sample.units.empty() && verdict.failure.empty()) verdict.verified = Verified::kSampled;
  add_faults(verdict, hard.run);
  add_faults(verdict, all_cores);
  verdict.hard_failure = hard.mismatch;
  return verdict;
}

}  // namespace tiletune
