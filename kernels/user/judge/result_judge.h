// Decides whether the results of a user's kernel are right.
//
// They must not depend on what undefined memory holds, and must agree with the spec's expected
// arrays. Without those, agreeing with the baseline is all that can be shown.
#pragma once

#include <mutex>

#include "kernels/subject.h"
#include "kernels/user/judge/arrays.h"
#include "kernels/user/launch/launcher.h"

namespace tiletune::user {

// All calls are safe from any thread.
class ResultJudge {
 public:
  using Runner = std::function<Run(const Candidate&, const RunRequest&)>;

  // `entry` is where the kernel starts, for faults that have no line of their own.
  ResultJudge(const Subject& subject, const Spec& spec, std::string entry, Runner run);

  // A value run that keeps the results. It has a fault if they rest on undefined memory.
  Run run_for_results(const Candidate& candidate, bool shows_prints);
  Verdict judge(const Run& done);

  // What the verdicts so far cannot show.
  std::vector<std::string> warnings();

 private:
  // The baseline, or another sound candidate in its place.
  struct Standard {
    std::optional<Candidate> candidate;  // empty: none ran without a fault
    std::vector<std::string> bytes;      // for each argument
  };

  Run run_with_values(const Candidate& candidate, RunRequest request);
  Run run_without_values(const Candidate& candidate);
  [[nodiscard]] emu::Fault uninit_at_entry(const std::string& text) const;
  [[nodiscard]] emu::Fault never_written(const Argument& output, Range bytes) const;
  Run run_with_any_garbage(const Candidate& candidate, const RunRequest& request);
  void find_garbage(const Candidate& candidate, Filling filling, Run& done);
  void blame_guesses(const Candidate& candidate, Run& done);
  Finding judge_changed_input(std::size_t argument, const std::string& got);
  const Standard& standard();
  const std::vector<Slack>& slacks();
  // Why agreeing with the right answer of this result would show nothing; else empty.
  const std::string& why_vacuous(std::size_t argument, std::span<const std::byte> right);
  Finding judge_result(std::size_t argument, std::span<const std::byte> got);

  const Subject& subject_;
  const Spec& spec_;
  std::string entry_;
  Runner run_;

  std::recursive_mutex mutex_;
  std::optional<Standard> standard_;
  std::optional<std::vector<Slack>> slacks_;
  std::map<std::size_t, std::string> vacuous_;
  std::vector<std::string> warnings_;
};

}  // namespace tiletune::user
