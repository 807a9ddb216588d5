#include "tuner/execution.h"

#include "kernels/gpu/cost.h"
#include "tuner/subjects/user_kernel.h"

namespace tiletune {

emu::RunResult execute(const Subject& subject, const Candidate& candidate, const Execution& how) {
  using Role = TensorSpec::Role;
  const std::vector<TensorSpec> tensors = subject.op.kernels->tensors(subject.problem, candidate);
  emu::GlobalMemory memory;
  std::vector<std::uint8_t*> arguments;
  for (const TensorSpec& tensor : tensors) {
    emu::Contents* contents = how.contents.empty() ? nullptr : how.contents[arguments.size()].get();
    arguments.push_back(memory.allocate(tensor.name,
                                        element_count(tensor.shape) * size_bytes(tensor.dtype),
                                        tensor.role != Role::kInput, contents));
  }

  Probe probe = candidate.probe;
  probe.most_reads += how.extra_probe_reads;
  emu::Chip& chip = emu::this_threads_chip();
  emu::RunResult result =
      chip.run({.device = &subject.device,
                .memory = &memory,
                .kernel = [&] { subject.op.kernels->run(subject.problem, candidate, arguments); },
                .block_dim = candidate.block_dim,
                .depth = how.contents.empty() ? emu::Depth::kTiming : emu::Depth::kValues,
                .classes = how.cores,
                .l2 = subject.problem.l2,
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
  for (std::size_t i = 0; i < tensors.size() && how.cores.empty() && result.finished; ++i) {
    if (tensors[i].role != Role::kOutput) continue;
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

std::string kernel_hash(const Subject& subject) {
  return subject.user != nullptr ? subject.user->hash() : kernel_hash(subject.op);
}

emu::RunResult time_candidate(const Subject& subject, const Candidate& candidate) {
  if (subject.user != nullptr) return subject.user->time(subject.device, candidate).run;
  if (!subject.op.on_gpu())
    return execute(subject, candidate, {.cores = candidate.classes, .purpose = Purpose::kSearch});
  give_up_if_late(Purpose::kSearch);
  const std::unique_ptr<gpu::Copy> copy = subject.op.copy(subject.problem);
  return gpu::estimate(*copy, gpu::tiling_of(candidate), subject.device);
}

}  // namespace tiletune
