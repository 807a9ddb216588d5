#include "kernels/npu/subject.h"

#include "base/errors.h"
#include "base/parallel.h"
#include "kernels/judge/element_codec.h"
#include "kernels/npu/launches.h"
#include "kernels/npu/tensor_lists.h"
#include "kernels/npu/value_run.h"

namespace tiletune {
namespace {

void check_travels(const Array& array, std::span<const float> elements) {
  if (size_bytes(array.dtype) != 8) return;
  std::vector<std::byte> back(array.elements.size());
  encode_elements(array.dtype, elements, back.data());
  if (back == array.elements) return;
  throw InputError("--input " + array.name, "results are checked only for numbers that fit 32 bits",
                   "Give smaller ones");
}

}  // namespace

emu::RunResult NpuSubject::execute(const Candidate& candidate, const Execution& how) const {
  using Role = TensorSpec::Role;
  const std::vector<TensorSpec> tensors = kernels.tensors(problem, candidate);
  emu::GlobalMemory memory;
  std::vector<std::uint8_t*> arguments;
  const auto for_timing = contents_for_timing(*this, tensors);
  for (const TensorSpec& tensor : tensors) {
    emu::Contents* contents =
        (how.contents.empty() ? std::span(for_timing) : how.contents)[arguments.size()].get();
    arguments.push_back(
        memory.allocate(tensor.name, tensor.bytes(), tensor.role != Role::kInput, contents));
  }
  const std::deque<emu::StoredContents> tables = tabulate_lists(tensors, memory, arguments);

  Probe probe = candidate.probe;
  probe.most_reads += how.extra_probe_reads;
  emu::Chip& chip = emu::this_threads_chip();
  emu::RunResult result =
      chip.run({.device = how.costs != nullptr ? how.costs : &device,
                .memory = &memory,
                .kernel = [&] { kernels.run(problem, candidate, arguments); },
                .block_dim = candidate.block_dim,
                .depth = how.contents.empty() ? emu::Depth::kTiming : emu::Depth::kValues,
                .classes = how.cores,
                .l2 = problem.l2,
                .is_framework = true,
                .observer = how.observer,
                .tiling_key = candidate.tiling_key,
                .probe = probe,
                .purpose = how.purpose});

  // The vendor's kernels clear areas that they then overwrite, and compare lanes that they then
  // ignore, whatever the tiling.
  if (candidate.drop_in) {
    std::erase_if(result.faults, [](const auto& f) {
      return f.code == emu::FaultCode::kDeadWrite || f.code == emu::FaultCode::kUninit;
    });
  }
  // A row is loaded before its index or a stride says to leave it out.
  if (std::ranges::count(tensors, TensorSpec::Use::kIndices, &TensorSpec::use) != 0 ||
      kernels.loads_spare_data())
    std::erase_if(result.faults,
                  [](const auto& f) { return f.code == emu::FaultCode::kDeadWrite; });
  for (std::size_t i = 0; i < tensors.size() && how.cores.empty() && result.finished; ++i) {
    if (tensors[i].role != Role::kOutput || tensors[i].updates) continue;
    const Range all = memory.allocations()[i].addresses;
    if (const auto gap = chip.first_unwritten(all)) {
      result.faults.push_back(
          {emu::FaultCode::kUninit,
           emu::Severity::kError,
           {},
           fmt::format("bytes {}..{} of the output {} are never written", gap->begin - all.begin,
                       gap->end - all.begin, tensors[i].name)});
    }
  }
  return result;
}

Outcome NpuSubject::time_with(Candidate candidate, const Device& costs, Cores cores) const {
  if (has_launches(candidate)) return {candidate, time_launches(candidate, costs, cores)};
  Execution how{.costs = &costs};
  if (cores != Cores::kAll) {
    how.cores = cores == Cores::kFirst ? std::vector<CoreClass>{{0, 1}} : candidate.classes;
    how.purpose = Purpose::kSearch;
  }
  emu::RunResult run = execute(candidate, how);
  return {std::move(candidate), std::move(run)};
}

bool NpuSubject::watch(const Candidate& candidate, std::optional<std::int64_t> core,
                       emu::Observer& observer) const {
  if (has_launches(candidate)) return true;  // they have no one timeline
  execute(candidate,
          {.cores = core ? candidate.classes : std::vector<CoreClass>(), .observer = &observer});
  return true;
}

Verdict NpuSubject::verify(const Candidate& candidate) const {
  if (has_launches(candidate)) return verify_launches(candidate);
  const Sample sample = choose_sample(*this, candidate);
  ValueResult plain;
  ValueResult hard;
  emu::RunResult all_cores;
  for_each_in_parallel(sample.is_whole() ? 2 : 3, [&](std::size_t which) {
    if (which == 0) plain = run_values(*this, candidate, {DataKind::kPlain, sample});
    if (which == 1) hard = run_values(*this, candidate, {DataKind::kHard, sample});
    if (which == 2) all_cores = execute(candidate, {});
  });
  Verdict verdict(plain, plain.run.faults);
  if (!sample.is_whole() && verdict.failure.empty()) verdict.verified = Verified::kSampled;
  verdict.add_faults(all_cores.faults);
  verdict.hard_failure = hard.mismatch;
  if (plain.run.finished && !hard.run.finished) {
    verdict.hard_failure = hard.run.faults.back().message;  // only the data can have stopped it
  } else {
    verdict.add_faults(hard.run.faults);
  }
  return verdict;
}

void NpuSubject::show(Outcome& outcome, std::span<Array> arrays) const {
  if (!arrays.empty()) {
    if (has_launches(outcome.candidate)) {
      throw InputError("--stock", "it is several launches, each of which has data of its own",
                       "Leave it out, or --input and --save");
    }
    NamedArrays given;
    for (const Array& array : arrays) {
      if (array.elements.empty()) continue;
      given[array.name].resize(element_count(array.shape));
      decode_elements(array.dtype, array.elements.data(), given[array.name]);
      check_travels(array, given[array.name]);
    }
    // The user's data may be as hard as any.
    const ValueResult result =
        run_values(*this, outcome.candidate,
                   {.kind = given.empty() ? DataKind::kPlain : DataKind::kHard,
                    .inputs = given.empty() ? nullptr : &given,
                    .keep_tensors = true});
    for (Array& array : arrays) {
      array.elements.resize(array.bytes());
      const bool is_updated = !array.is_input && result.updated.contains(array.name);
      encode_elements(array.dtype, (is_updated ? result.updated : result.tensors).at(array.name),
                      array.elements.data());
    }
    outcome.verdict = Verdict(result, result.run.faults);
  }
  Subject::show(outcome, arrays);
}

Deployment NpuSubject::deployment(const Candidate& candidate) const {
  std::vector<TensorSpec> arguments = kernels.tensors(problem, candidate);
  std::erase_if(arguments,
                [](const auto& one) { return one.role == TensorSpec::Role::kWorkspace; });
  if (const auto unused = kernels.unused_argument(problem))
    arguments.insert(arguments.begin() + i64(*unused),
                     {{{1}, problem.dtype()}, "unused", TensorSpec::Role::kInput});
  const bool counts_in_workspace = candidate.crosses_cores && candidate.workspace_bytes != 0 &&
                                   !device.features().hardware_sync_all;
  return {.ascendc = {{&kernels, planner_.members(candidate).value(), std::move(arguments),
                       counts_in_workspace}}};
}

}  // namespace tiletune
