// The candidates of a kernel spec: every combination of its knobs that its restrictions admit.
#pragma once

#include <set>
#include "planner/op_planner.h"
#include "planner/user/spec.h"

namespace tiletune::user {

inline constexpr std::string_view kOpName = "kernel";

// A spec with its knobs set: a candidate's tiling.
struct Instance {
  std::string defines;             // as lines of source; equal ones share a build
  Fields numbers;                  // every field of the arguments, in order
  std::vector<UbRegion> ub_map{};  // known once it has run

  // Of a project, whose host code fills the struct. Then the numbers only show what it holds.
  std::string tiling_bytes{};
  std::any host_answer{};
};

inline const Instance& instance_of(const Candidate& candidate) {
  return std::any_cast<const Instance&>(candidate.tiling);
}

class Planner final : public OpPlanner {
 public:
  explicit Planner(const Spec& spec);

  [[nodiscard]] Problem problem() const;

  // The defines of each build that a candidate needs, or of some if they are too many. Throws
  // InputError.
  [[nodiscard]] std::set<std::string> builds() const;
  // Those of the baseline, or else of each knob's first value. Throws InputError.
  [[nodiscard]] std::string first_build() const;

  void complete(Problem& /*problem*/) const override {}

  [[nodiscard]] Baseline baseline(const Problem&, const Device&, Budget) const override;
  [[nodiscard]] std::unique_ptr<Space> space(const Problem&, const Device&) const override;
  [[nodiscard]] double floor_us(const Problem&, const Device&) const override;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    return instance_of(candidate).numbers;
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return instance_of(candidate).ub_map;
  }

 private:
  class Combinations;

  [[nodiscard]] Fields named(Expression::Values values) const;
  [[nodiscard]] std::vector<std::int64_t> values_at(const Fields& knobs) const;
  [[nodiscard]] Candidate candidate_at(Expression::Values values) const;
  // The index of the first that does not hold, or their number.
  [[nodiscard]] std::size_t broken_restriction(Expression::Values values) const;
  [[nodiscard]] Realized realize_at(Expression::Values values) const;
  [[nodiscard]] Realized realize(const Fields& knobs) const;

  const Spec& spec_;
};

}  // namespace tiletune::user
