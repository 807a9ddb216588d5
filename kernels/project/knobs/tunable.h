// One call of a project as a thing to tune. Its baseline is the project's own tiling, and its space
// is a grid of some of its knobs.
#pragma once

#include "kernels/project/knobs/scrutiny.h"
#include "planner/search/grid.h"

namespace tiletune::project::tuning {

class Tunable final : public Subject {
 public:
  // With `asked`, the grid has just those knobs, each with its own value until a search gives it
  // others. Without, it has none until search_the_usual(). Throws InputError, or HostFailed.
  static std::unique_ptr<Tunable> open(std::shared_ptr<const Project> project, Call call,
                                       L2State l2,
                                       const std::optional<std::vector<std::string>>& asked);
  Tunable(std::unique_ptr<const Knobs> knobs, std::unique_ptr<const Subject> runner);

  [[nodiscard]] const Knobs& knobs() const { return *knobs_; }
  [[nodiscard]] const std::vector<GridKnob>& grid() const { return grid_; }
  // Timed and verified. Throws Stopped.
  [[nodiscard]] const Outcome& own_outcome() const;
  // As many as take some seconds, judging by the length of the project's own run.
  [[nodiscard]] std::int64_t affordable_runs() const;

  // Neither may be called during a search.
  void search_the_usual();
  void leave_the_kernel_alone();

  [[nodiscard]] const OpPlanner& planner() const override { return *planner_; }
  [[nodiscard]] Outcome time_with(Candidate, const Device& costs, Cores) const override;
  bool watch(const Candidate&, std::optional<std::int64_t> core, emu::Observer&) const override;
  [[nodiscard]] emu::Journal journal(const Candidate&, std::int64_t core) const override;

  [[nodiscard]] Verdict verify(const Candidate&) const override;
  [[nodiscard]] VerifyScope least_verified() const override { return runner_->least_verified(); }
  bool starts_timing_with_values() const override;
  [[nodiscard]] std::vector<std::string> doubts() const override { return runner_->doubts(); }

  [[nodiscard]] std::vector<Array> arrays() const override { return runner_->arrays(); }
  [[nodiscard]] Deployment deployment(const Candidate&) const override;

  [[nodiscard]] std::string hash() const override;
  [[nodiscard]] bool hash_covers_all() const override { return false; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const override;

 private:
  void set_grid(std::vector<GridKnob> grid, std::optional<std::int64_t> most_listed);

  std::unique_ptr<const Knobs> knobs_;
  std::unique_ptr<const Subject> runner_;  // of the adjustable copy
  std::vector<GridKnob> grid_;
  std::unique_ptr<OpPlanner> planner_;

  mutable std::recursive_mutex own_mutex_;
  mutable std::optional<Outcome> own_;
  mutable std::optional<Scrutiny> scrutiny_;

  // Scrutiny and advice ask for many that the search has run already.
  mutable std::mutex memo_mutex_;
  mutable std::map<std::string, Outcome> timed_;
  mutable std::map<std::string, Verdict> verdicts_;
};

}  // namespace tiletune::project::tuning
