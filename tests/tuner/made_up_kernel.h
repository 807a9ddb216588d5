// A subject whose times come from a formula, so that thousands of searches cost nothing. Like an
// operator project, it shows only when it runs whether a tiling fits, and only when it is verified
// whether it is right.
#pragma once

#include <atomic>
#include <functional>
#include <set>

#include "kernels/subject.h"
#include "planner/search/grid.h"
#include "readers/device_file.h"

namespace tiletune::test {

struct Behaviour {
  double time_us;
  bool fits = true;
  bool is_right = true;
};

class MadeUpKernel final : public Subject {
 public:
  using Formula = std::function<Behaviour(const Fields&)>;

  // Knobs whose names start with "idle" do not reach the tiling.
  MadeUpKernel(std::vector<GridKnob> knobs, Formula formula)
      : Subject({}, std::make_shared<Device>(builtin_device("ascend910b1"))),
        planner_(std::move(knobs)),
        formula_(std::move(formula)) {}

  [[nodiscard]] const OpPlanner& planner() const override { return planner_; }
  [[nodiscard]] Outcome time_with(Candidate candidate, const Device&, Cores) const override {
    ++runs;
    const Behaviour behaviour = formula_(candidate.knobs);
    Outcome outcome{std::move(candidate)};
    outcome.run.time_us = behaviour.time_us;
    if (!behaviour.fits)
      outcome.run.faults.push_back({emu::FaultCode::kUbFull, emu::Severity::kError, {}, "full"});
    return outcome;
  }
  [[nodiscard]] Verdict verify(const Candidate& candidate) const override {
    Verdict verdict;
    const bool is_right = formula_(candidate.knobs).is_right;
    verdict.verified = is_right ? Verified::kFull : Verified::kFailed;
    if (!is_right) verdict.failure = "it drops a tail";
    return verdict;
  }
  [[nodiscard]] VerifyScope least_verified() const override { return verified_ranks; }
  [[nodiscard]] std::vector<Array> arrays() const override { return {}; }
  [[nodiscard]] Deployment deployment(const Candidate&) const override { return {}; }

  [[nodiscard]] std::size_t builds() const { return planner_.builds; }
  [[nodiscard]] std::size_t compilations() const { return planner_.variants.size(); }

  VerifyScope verified_ranks = VerifyScope::kTop;
  mutable std::atomic<int> runs = 0;

 private:
  struct Planner final : OpPlanner {
    struct Knobs final : Grid {
      explicit Knobs(const Planner& of) : Grid(of.knobs, "knobs"), planner(of) {}

      [[nodiscard]] Realized build(const Fields& wish) const override {
        ++planner.builds;
        planner.variants.insert(variant(point_of(wish)));
        Candidate candidate;
        candidate.knobs = wish;
        return candidate;
      }

      const Planner& planner;
    };

    explicit Planner(std::vector<GridKnob> given)
        : OpPlanner({.name = "made_up", .summary = "", .knobs = parameters_of(given)}),
          knobs(std::move(given)) {}

    void complete(Problem&) const override {}
    [[nodiscard]] Baseline baseline(const Problem&, const Device&, Budget) const override {
      const Knobs grid(*this);
      return {
          "its own", std::get<Candidate>(grid.realize(grid.named(grid.point_of({})))), true, {}};
    }
    [[nodiscard]] std::unique_ptr<Space> space(const Problem&, const Device&) const override {
      return std::make_unique<Knobs>(*this);
    }
    [[nodiscard]] double floor_us(const Problem&, const Device&) const override { return 0; }
    [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
      Fields fields;
      for (const auto& [name, value] : candidate.knobs) {
        if (!name.starts_with("idle")) fields.set(name, value);
      }
      return fields;
    }
    [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate&) const override { return {}; }

    std::vector<GridKnob> knobs;
    mutable std::size_t builds = 0;
    mutable std::set<std::string> variants;
  };

  Planner planner_;
  Formula formula_;
};

}  // namespace tiletune::test
