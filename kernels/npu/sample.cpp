#include "kernels/npu/sample.h"

namespace tiletune {
namespace {

constexpr std::int64_t kFullElements = std::int64_t{1} << 22;

// How much a run of all cores computes. An index takes a copy of its own, which costs as much as
// many elements.
std::int64_t elements_at_work(std::span<const TensorSpec> tensors) {
  constexpr std::int64_t kElementsOfAnIndex = 64;
  std::int64_t elements = 0;
  std::map<std::string, std::int64_t> by_argument;
  for (const TensorSpec& tensor : tensors) {
    if (tensor.use == TensorSpec::Use::kTable) continue;
    const std::int64_t weight = tensor.use == TensorSpec::Use::kIndices ? kElementsOfAnIndex : 1;
    std::int64_t& own = by_argument[tensor.list.empty() ? tensor.name : tensor.list];
    own += weight * element_count(tensor.shape);
    elements = std::max(elements, own);
  }
  return elements;
}

// The first and the last core, and within a modest cost one of each other kind.
Sample sample_of_cores(const Candidate& candidate, std::span<const TensorSpec> tensors) {
  const std::int64_t elements = elements_at_work(tensors);
  if (elements <= kFullElements) return {};
  std::set<std::int64_t> chosen{0, candidate.block_dim - 1};
  for (const CoreClass& cores : candidate.classes) {
    if (std::ssize(chosen) * (elements / candidate.block_dim) < kFullElements / 4)
      chosen.insert(cores.core);
  }
  Sample sample;
  if (std::ssize(chosen) == candidate.block_dim) return sample;
  for (const std::int64_t core : chosen) sample.cores.push_back({core, 1});
  return sample;
}

// A unit that several cores share cannot be judged by one of them.
Sample with_updates(Sample sample, const OpPlanner& planner, const Candidate& candidate) {
  for (std::int64_t core = 1; core < candidate.block_dim; ++core) {
    if (planner.units_of_core(candidate, core).overlaps(planner.units_of_core(candidate, core - 1)))
      return {};
  }
  for (const CoreClass& one : sample.cores)
    sample.updates.push_back(planner.units_of_core(candidate, one.core));
  return sample;
}

}  // namespace

Sample choose_sample(const NpuSubject& subject, const Candidate& candidate) {
  const std::vector<TensorSpec> tensors = subject.kernels.tensors(subject.problem, candidate);
  if (std::ranges::any_of(tensors, [](const TensorSpec& one) { return one.updates.has_value(); }))
    return with_updates(sample_of_cores(candidate, tensors), subject.planner(), candidate);
  // Cores that work together are needed all.
  if (std::ranges::none_of(tensors, &TensorSpec::unit_elements))
    return candidate.crosses_cores ? Sample() : sample_of_cores(candidate, tensors);
  const TensorSpec& main = *std::ranges::find_if(tensors, &TensorSpec::unit_elements);
  const std::int64_t all_units = element_count(main.shape) / main.unit_elements;
  if (element_count(main.shape) <= kFullElements) return {};
  const auto units_of = [&](std::int64_t core) {
    return subject.planner().units_of_core(candidate, core);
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

}  // namespace tiletune
