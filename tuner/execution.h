// Launches one candidate on the emulator.
#pragma once

#include "base/parallel.h"
#include "kernels/emulator/chip.h"
#include "kernels/op.h"

namespace tiletune {

class UserKernel;

// What stays the same while candidates change.
struct Subject {
  const Op& op;
  const Problem& problem;
  const Device& device;
  UserKernel* user = nullptr;  // it runs and judges its own candidates
};

// Changes whenever the kernel's sources do.
std::string kernel_hash(const Subject& subject);

struct Execution {
  std::vector<CoreClass> cores{};  // empty: all, which also proves every output byte written
  // One for each tensor makes it a value run.
  std::span<const std::unique_ptr<emu::Contents>> contents{};
  emu::Observer* observer = nullptr;
  std::int64_t extra_probe_reads = 0;
  Purpose purpose = Purpose::kProof;
};

emu::RunResult execute(const Subject& subject, const Candidate& candidate, const Execution& how);

// On an NPU, a timing run of one core from each class. On a GPU, a trace of some threads.
emu::RunResult time_candidate(const Subject& subject, const Candidate& candidate);

// A run of the first core alone. The others can only add to its time, so this is a lower bound,
// and a close one.
inline double probe_us(const Subject& subject, const Candidate& candidate) {
  return execute(subject, candidate, {.cores = {{0, 1}}, .purpose = Purpose::kSearch}).time_us;
}

}  // namespace tiletune
