// A user's own kernel, compiled for the host and run on the emulator in workers.
#pragma once

#include <atomic>

#include "kernels/user/judge/result_judge.h"

namespace tiletune::user {

// Its candidates hold an Instance. They come from a spec's knobs, or from a project's host code.
class KernelSubject : public Subject {
 public:
  // Every input of `spec` must have its data.
  KernelSubject(Problem asked, SharedDevice on, std::shared_ptr<const Spec> spec,
                std::shared_ptr<Kernel> kernel);

  [[nodiscard]] Outcome time_with(Candidate, const Device& costs, Cores) const override;
  bool watch(const Candidate&, std::optional<std::int64_t> core, emu::Observer&) const override;
  [[nodiscard]] emu::Journal journal(const Candidate&, std::int64_t core) const override;
  // As show() does, but without the kernel's prints.
  [[nodiscard]] std::pair<Run, Verdict> run_quietly(const Candidate& candidate) const {
    Run done = judge_.run_for_results(candidate, false);
    Verdict verdict = judge_.judge(done);
    return {std::move(done), std::move(verdict)};
  }
  [[nodiscard]] Run run_for_footprints(const Candidate& candidate) const {
    return run(device, candidate, {.depth = emu::Depth::kValues, .keeps_footprints = true});
  }

  [[nodiscard]] Verdict verify(const Candidate&) const override;
  // No test has run this kernel's other tilings, and a user may well pick a runner-up.
  [[nodiscard]] VerifyScope least_verified() const override { return VerifyScope::kTop; }
  bool starts_timing_with_values() const override;
  [[nodiscard]] std::vector<std::string> doubts() const override;

  [[nodiscard]] std::vector<Array> arrays() const override;
  void show(Outcome& outcome, std::span<Array> arrays) const override;
  [[nodiscard]] Deployment deployment(const Candidate&) const override;

  [[nodiscard]] std::string hash() const override;
  // Only a build shows which headers it reads, and other defines may read others.
  [[nodiscard]] bool hash_covers_all() const override { return false; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const override;

 protected:
  // What is wrong with a launch before it starts. An error keeps it from running.
  [[nodiscard]] virtual std::vector<emu::Fault> launch_faults(const Candidate&) const { return {}; }

 private:
  Run run(const Device& costs, const Candidate& candidate, RunRequest request) const;

  std::shared_ptr<const Spec> spec_;
  std::shared_ptr<Kernel> kernel_;

  // What the runs so far have built and shown.
  mutable Launcher launcher_;
  mutable ResultJudge judge_;
  mutable emu::Depth timing_depth_ = emu::Depth::kTiming;
  mutable std::atomic<bool> timing_depends_on_data_ = false;
  mutable std::atomic<int> hangs_ = 0;
  mutable std::atomic<bool> any_ended_ = false;
};

// Compiles and runs nothing yet. Builds are kept in `cache`.
std::unique_ptr<Subject> make_subject(Spec spec, std::unique_ptr<Sources> sources,
                                      const Device& device, L2State l2,
                                      const std::optional<std::filesystem::path>& cache);

}  // namespace tiletune::user
