// A user's own kernel, made to look like an op: it is timed, verified and searched the same way.
#pragma once

#include <atomic>

#include "readers/spec/kernel_spec.h"
#include "tuner/subjects/user_judge.h"
#include "tuner/tune.h"

namespace tiletune {

class UserKernel {
 public:
  // Compiles and runs nothing yet. Builds are kept in `cache`.
  UserKernel(user::Spec spec, std::unique_ptr<user::Sources> sources, Device device, L2State l2,
             std::optional<std::filesystem::path> cache);

  [[nodiscard]] Subject subject() { return {op_, problem_, device_, this}; }
  [[nodiscard]] const user::Spec& spec() const { return spec_; }
  [[nodiscard]] std::string hash() const;
  // Every file that a verdict rests on, sorted and absolute: the spec, sources, arrays, and the
  // headers of the baseline's build and of all builds so far. Other defines may read others.
  [[nodiscard]] std::vector<std::filesystem::path> files();

  // Searches again, with values, if the finalists show that the timing depends on the data.
  std::vector<Ranking> tune(TuneOptions options);

  // These three are safe from any thread. The first also fills in what the run shows of UB.
  Outcome time(const Device& device, Candidate candidate);
  Verdict verify(const Candidate& candidate);
  std::vector<emu::Slice> record(const Candidate& candidate, std::size_t most_slices,
                                 std::optional<std::int64_t> core);

  struct Shown {
    Outcome outcome;
    std::vector<std::string> bytes;  // for each argument; empty if the run did not finish
  };
  // A value run whose prints go to stderr.
  Shown show(const Candidate& candidate);

 private:
  user::Run run(const Device& device, const Candidate& candidate, user::RunRequest request);

  user::Spec spec_;
  std::unique_ptr<user::Sources> sources_;
  Device device_;
  user::Planner planner_{spec_};
  Op op_{planner_};
  Problem problem_;
  user::Launcher launcher_;
  user::ResultJudge judge_;

  emu::Depth timing_depth_ = emu::Depth::kTiming;
  std::atomic<bool> timing_depends_on_data_ = false;
  std::atomic<int> hangs_ = 0;
  std::atomic<bool> any_ended_ = false;
};

// Throws InputError.
std::unique_ptr<UserKernel> read_kernel(const std::filesystem::path& spec,
                                        const KernelSetting& setting);

}  // namespace tiletune
