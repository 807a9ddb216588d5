// A built-in op on the emulator of the vector unit.
//
// A candidate is proved by value runs on plain and on hard data, and by a run of all cores that
// shows every output byte written and none raced for.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

struct Execution {
  std::vector<CoreClass> cores{};  // empty: all, which also proves every output byte written
  // One for each tensor makes it a value run.
  std::span<const std::unique_ptr<emu::Contents>> contents{};
  emu::Observer* observer = nullptr;
  std::int64_t extra_probe_reads = 0;
  Purpose purpose = Purpose::kProof;
  const Device* costs = nullptr;  // if not the subject's
};

class NpuSubject final : public Subject {
 public:
  NpuSubject(const OpPlanner& planner, const OpKernels& its_kernels, Problem asked, SharedDevice on)
      : Subject(std::move(asked), std::move(on)), kernels(its_kernels), planner_(planner) {}

  [[nodiscard]] const OpPlanner& planner() const override { return planner_; }
  [[nodiscard]] Outcome time_with(Candidate, const Device& costs, Cores) const override;
  bool watch(const Candidate&, std::optional<std::int64_t> core, emu::Observer&) const override;
  [[nodiscard]] Verdict verify(const Candidate&) const override;
  [[nodiscard]] std::vector<Array> arrays() const override {
    return arrays_of(kernels.tensors(problem, {}));
  }
  void show(Outcome& outcome, std::span<Array> arrays) const override;
  [[nodiscard]] Deployment deployment(const Candidate&) const override;

  // One launch.
  emu::RunResult execute(const Candidate& candidate, const Execution& how) const;

  const OpKernels& kernels;

 private:
  const OpPlanner& planner_;
};

}  // namespace tiletune
