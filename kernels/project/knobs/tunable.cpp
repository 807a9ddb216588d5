#include "kernels/project/knobs/tunable.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/project/knobs/usual.h"
#include "kernels/project/launch/subject.h"
#include "planner/user/planner.h"

namespace tiletune::project::tuning {
namespace {

class KnobGrid final : public Grid {
 public:
  KnobGrid(const Knobs& of_project, std::vector<GridKnob> searched,
           std::optional<std::int64_t> most_listed)
      : Grid(std::move(searched), "--knob"), of_project_(of_project) {
    if (!most_listed) return;
    effort.combinations_worth_listing = *most_listed;
    effort.variants_worth_listing = effort.variants_in_a_sample = 4;
  }

 private:
  [[nodiscard]] Realized build(const Fields& values) const override {
    return of_project_.realize(values);
  }

  const Knobs& of_project_;
};

class KnobPlanner final : public OpPlanner {
 public:
  KnobPlanner(const Knobs& knobs, const OpPlanner& own, std::vector<GridKnob> grid,
              std::optional<std::int64_t> most_listed)
      : OpPlanner(own.info()),
        knobs_(knobs),
        own_(own),
        grid_(std::move(grid)),
        most_listed_(most_listed) {
    info_.knobs = parameters_of(grid_);
  }

  void complete(Problem& /*problem*/) const override {}

  [[nodiscard]] Baseline baseline(const Problem& problem, const Device& device,
                                  Budget budget) const override {
    Baseline baseline = own_.baseline(problem, device, budget);
    baseline.candidate = knobs_.own_candidate();
    for (const GridKnob& knob : grid_) baseline.candidate->knobs.set(knob.name, *knob.baseline);
    return baseline;
  }

  [[nodiscard]] std::unique_ptr<Space> space(const Problem&, const Device&) const override {
    return std::make_unique<KnobGrid>(knobs_, grid_, most_listed_);
  }
  [[nodiscard]] double floor_us(const Problem& problem, const Device& device) const override {
    return own_.floor_us(problem, device);
  }
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    return own_.tiling_fields(candidate);
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return own_.ub_map(candidate);
  }

 private:
  const Knobs& knobs_;
  const OpPlanner& own_;
  std::vector<GridKnob> grid_;
  std::optional<std::int64_t> most_listed_;
};

// The runner's names the copy.
Problem users_problem(const Knobs& knobs, Problem problem) {
  problem.spec = knobs.original_of(problem.spec);
  for (auto& [flag, text] : problem.flags) {
    if (flag == "--include") text = knobs.original_of(text);
  }
  return problem;
}

std::string launch_key(const Candidate& candidate) {
  const user::Instance& instance = user::instance_of(candidate);
  return fmt::format("{} {} {} {}{}", candidate.block_dim, candidate.tiling_key,
                     candidate.workspace_bytes, instance.defines, instance.tiling_bytes);
}

template <class Result, class Work>
Result remembered(std::mutex& mutex, std::map<std::string, Result>& memo, const std::string& key,
                  const Work& work) {
  std::unique_lock lock(mutex);
  if (const auto known = memo.find(key); known != memo.end()) return known->second;
  lock.unlock();
  Result result = work();
  lock.lock();
  return memo.insert_or_assign(key, std::move(result)).first->second;
}

}  // namespace

std::unique_ptr<Tunable> Tunable::open(std::shared_ptr<const Project> project, Call call,
                                       L2State l2,
                                       const std::optional<std::vector<std::string>>& asked) {
  auto knobs = std::make_unique<const Knobs>(std::move(project), call, asked);
  std::vector<GridKnob> grid;
  for (const std::string& name : asked.value_or(std::vector<std::string>())) {
    const Knob& knob = knobs->named(name);
    const auto namesake = std::ranges::find(
        grid, canonical(knob.name), [](const GridKnob& one) { return canonical(one.name); });
    if (namesake == grid.end()) {
      grid.push_back(
          {knob.name, {knob.own_value}, knob.own_value, knob.kind == Knob::Kind::kKernel});
    } else if (namesake->name != knob.name) {
      throw InputError(fmt::format("knob '{}'", name),
                       fmt::format("it cannot be searched together with {}", namesake->name),
                       "Give one of them");
    }
  }
  std::unique_ptr<Subject> runner =
      make_subject(knobs->adjustable(), std::move(call), Aim::kTune, l2);
  auto tunable = std::make_unique<Tunable>(std::move(knobs), std::move(runner));
  tunable->set_grid(std::move(grid), std::nullopt);
  return tunable;
}

Tunable::Tunable(std::unique_ptr<const Knobs> knobs, std::unique_ptr<const Subject> runner)
    : Subject(users_problem(*knobs, runner->problem), knobs->project().setting().device),
      knobs_(std::move(knobs)),
      runner_(std::move(runner)) {}

void Tunable::set_grid(std::vector<GridKnob> grid, std::optional<std::int64_t> most_listed) {
  grid_ = std::move(grid);
  planner_ = std::make_unique<KnobPlanner>(*knobs_, runner_->planner(), grid_, most_listed);
}

void Tunable::search_the_usual() {
  set_grid(usual_knobs(*knobs_, *this, own_outcome()), affordable_runs());
}

void Tunable::leave_the_kernel_alone() {
  std::vector<GridKnob> rest = grid_;
  std::erase_if(rest, [](const GridKnob& knob) { return knob.is_costly; });
  set_grid(std::move(rest), affordable_runs());
}

const Outcome& Tunable::own_outcome() const {
  const std::lock_guard lock(own_mutex_);
  if (own_) return *own_;
  Outcome outcome = time(knobs_->own_candidate());
  outcome.verdict = runner_->verify(outcome.candidate);
  scrutiny_.emplace(*knobs_, *this, own_.emplace(std::move(outcome)));
  return *own_;
}

std::int64_t Tunable::affordable_runs() const {
  constexpr std::int64_t kInstructionsInAll = 16'000'000;
  return std::clamp<std::int64_t>(kInstructionsInAll / (own_outcome().run.instructions + 1), 40,
                                  200);
}

Outcome Tunable::time_with(Candidate candidate, const Device& costs, Cores cores) const {
  if (&costs != &device) return runner_->time_with(std::move(candidate), costs, cores);
  Outcome outcome = remembered(memo_mutex_, timed_, launch_key(candidate),
                               [&] { return runner_->time(candidate); });
  outcome.candidate.knobs = std::move(candidate.knobs);
  return outcome;
}

bool Tunable::watch(const Candidate& candidate, std::optional<std::int64_t> core,
                    emu::Observer& observer) const {
  return runner_->watch(candidate, core, observer);
}

emu::Journal Tunable::journal(const Candidate& candidate, std::int64_t core) const {
  return runner_->journal(candidate, core);
}

Verdict Tunable::verify(const Candidate& candidate) const {
  const Outcome& own = own_outcome();
  if (knobs_->changed_in(candidate.knobs).empty()) return own.verdict;
  return remembered(memo_mutex_, verdicts_, to_string(candidate.knobs), [&] {
    Verdict verdict = runner_->verify(candidate);
    if (verdict.rules_out()) return verdict;
    verdict.failure = scrutiny_->objection_to(candidate, verdict);
    if (verdict.rules_out()) verdict.verified = Verified::kFailed;
    return verdict;
  });
}

bool Tunable::starts_timing_with_values() const {
  if (!runner_->starts_timing_with_values()) return false;
  timed_.clear();
  verdicts_.clear();
  own_.reset();
  return true;
}

Deployment Tunable::deployment(const Candidate& candidate) const {
  return runner_->deployment(candidate);
}

std::string Tunable::hash() const {
  return fmt::format("{:016x}", knobs_->project().kernel()->sources->hash());
}

std::vector<std::filesystem::path> Tunable::files() const {
  std::set<std::filesystem::path> all;
  for (const std::filesystem::path& file : runner_->files()) all.insert(knobs_->original_of(file));
  return {all.begin(), all.end()};
}

}  // namespace tiletune::project::tuning
