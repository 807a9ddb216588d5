#include "planner/user/planner.h"

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/bounds.h"
#include "planner/search/grid.h"
#include "planner/search/strategy.h"

namespace tiletune::user {
namespace {

constexpr const char* kBroken = "it does not hold";

constexpr std::int64_t kMostBlocks = 65535;
constexpr std::int64_t kMostWorkspaceBytes = std::int64_t{1} << 32;

Value evaluate(const StructField& field, Expression::Values values, const Spec& spec) {
  const Formula& formula = field.value;
  if (!formula.is_real) return std::get<Expression>(formula.dividend)(values);
  const auto real = [&](const Formula::Term& term) {
    const auto* whole = std::get_if<Expression>(&term);
    return whole != nullptr ? static_cast<double>((*whole)(values)) : std::get<double>(term);
  };
  const double divisor = formula.divisor ? real(*formula.divisor) : 1;
  if (divisor == 0)
    throw InputError(fmt::format("{}: {}", spec.path.string(), field.name), "it divides by zero",
                     "Change it, or rule such values out");
  return real(formula.dividend) / divisor;
}

std::string defines_at(Expression::Values values, const Spec& spec) {
  std::string lines;
  for (const Define& define : spec.defines) {
    const auto* number = std::get_if<Expression>(&define.value);
    lines += fmt::format("#undef {0}\n#define {0} {1}\n", define.name,
                         number != nullptr ? std::to_string((*number)(values))
                                           : std::get<std::string>(define.value));
  }
  return lines;
}

std::vector<GridKnob> grid_knobs(const Spec& spec) {
  std::vector<GridKnob> knobs;
  for (const Knob& knob : spec.knobs) {
    knobs.push_back({knob.name, knob.values});
    if (spec.baseline && spec.baseline->find(knob.name) != nullptr)
      knobs.back().baseline = spec.baseline->integer(knob.name);
  }
  return knobs;
}

}  // namespace

Planner::Planner(const Spec& spec)
    : OpPlanner({.name = std::string(kOpName), .summary = spec.entry}), spec_(spec) {
  info_.knobs = parameters_of(grid_knobs(spec_));
}

// Reports name it by its shapes and by the type of its first tensor.
Problem Planner::problem() const {
  Problem problem{.op = name(),
                  .inputs = {},
                  .attrs = {{"entry", spec_.entry}},
                  .spec = std::filesystem::absolute(spec_.path).lexically_normal()};
  if (!spec_.auto_sync) problem.attrs.set("auto_sync", "off");
  for (const Argument& argument : spec_.arguments) {
    if (!argument.is_tensor() || (!argument.is_read() && !problem.inputs.empty())) continue;
    problem.inputs.push_back(
        {argument.shape, problem.inputs.empty() ? argument.dtype : problem.dtype()});
  }
  return problem;
}

Fields Planner::named(Expression::Values values) const {
  Fields knobs;
  for (std::size_t i = 0; i < spec_.knobs.size(); ++i)
    knobs.set(spec_.knobs[i].name, values[spec_.constants.size() + i]);
  return knobs;
}

std::size_t Planner::broken_restriction(Expression::Values values) const {
  return std::ranges::find_if(spec_.restrictions,
                              [&](const Restriction& one) { return one.holds(values) == 0; }) -
         spec_.restrictions.begin();
}

Candidate Planner::candidate_at(Expression::Values values) const {
  Candidate candidate;
  Instance instance{defines_at(values, spec_), {}};
  for (const Argument& argument : spec_.arguments) {
    if (argument.workspace_bytes) candidate.workspace_bytes = (*argument.workspace_bytes)(values);
    for (const StructField& field : argument.fields) {
      const bool plain =
          argument.role != Argument::Role::kStruct && instance.numbers.find(field.name) == nullptr;
      instance.numbers.set(plain ? field.name : argument.name + '.' + field.name,
                           evaluate(field, values, spec_));
    }
  }
  candidate.knobs = named(values);
  candidate.tiling = std::move(instance);
  candidate.block_dim = (*spec_.block_dim)(values);
  candidate.tiling_key = spec_.tiling_key ? (*spec_.tiling_key)(values) : 0;
  candidate.stack_bytes = spec_.stack_bytes ? (*spec_.stack_bytes)(values) : 0;
  return candidate;
}

Realized Planner::realize_at(Expression::Values values) const {
  Candidate candidate = candidate_at(values);
  if (candidate.block_dim < 1 || candidate.block_dim > kMostBlocks) {
    return Rejection{"block_dim is out of range", candidate.knobs,
                     fmt::format("{} is not from 1 to {}", candidate.block_dim, kMostBlocks)};
  }
  if (std::min(candidate.workspace_bytes, candidate.stack_bytes) < 0 ||
      candidate.workspace_bytes > kMostWorkspaceBytes) {
    return Rejection{"a size is out of range", candidate.knobs,
                     fmt::format("{} B of workspace and {} B of stack", candidate.workspace_bytes,
                                 candidate.stack_bytes)};
  }
  return candidate;
}

// A knob that is not given takes its first value.
std::vector<std::int64_t> Planner::values_at(const Fields& knobs) const {
  std::vector<std::int64_t> values = spec_.constants;
  for (const Knob& knob : spec_.knobs)
    values.push_back(knobs.find(knob.name) != nullptr ? knobs.integer(knob.name) : knob.values[0]);
  return values;
}

Realized Planner::realize(const Fields& knobs) const {
  const std::vector<std::int64_t> values = values_at(knobs);
  if (const std::size_t which = broken_restriction(values); which != spec_.restrictions.size())
    return Rejection{spec_.restrictions[which].text, knobs, kBroken};
  return realize_at(values);
}

class Planner::Combinations final : public Grid {
 public:
  explicit Combinations(const Planner& planner)
      : Grid(grid_knobs(planner.spec_), planner.spec_.path.string() + ": knobs"),
        planner_(planner),
        values_(planner.values_at({})) {
    effort = {.combinations_worth_listing = kMostCombinations,
              .variants_in_a_sample = 32,
              .lists_twins = true};
    for (const Restriction& restriction : planner.spec_.restrictions)
      rules.push_back(restriction.text);
  }

  [[nodiscard]] std::optional<std::size_t> broken_rule(Point point) const override {
    const std::size_t which = at(point, [&] { return planner_.broken_restriction(values_); });
    return which == rules.size() ? std::nullopt : std::optional(which);
  }

  [[nodiscard]] std::string variant(Point point) const override {
    return at(point, [&] { return defines_at(values_, planner_.spec_); });
  }

 private:
  [[nodiscard]] Realized build(const Fields& knobs) const override {
    return at(point_of(knobs), [&] { return planner_.realize(knobs); });
  }

  template <class Task>
  std::invoke_result_t<Task> at(Point point, const Task& task) const {
    std::ranges::copy(point, values_.end() - std::ssize(point));
    try {
      return task();
    } catch (const InputError& error) {
      throw error.noting(fmt::format("The knobs were {}", to_string(named(point))));
    }
  }

  const Planner& planner_;
  mutable std::vector<std::int64_t> values_;  // kept, since millions of points may be tried
};

std::unique_ptr<Space> Planner::space(const Problem& /*problem*/, const Device& /*device*/) const {
  return std::make_unique<Combinations>(*this);
}

std::set<std::string> Planner::builds() const {
  std::set<std::string> builds;
  for (const Candidate& candidate : Strategy(*this, {}, {}, {}).list_or_spread())
    builds.insert(instance_of(candidate).defines);
  return builds;
}

std::string Planner::first_build() const {
  const std::vector<std::int64_t> values = values_at(spec_.baseline.value_or(Fields{}));
  // A define may be meaningless, or divide by zero, where a restriction does not hold.
  if (broken_restriction(values) == spec_.restrictions.size()) return defines_at(values, spec_);
  const std::set<std::string> all = builds();
  return all.empty() ? "" : *all.begin();
}

// It is what the user has today, so it need not be in the space.
Baseline Planner::baseline(const Problem& /*problem*/, const Device& /*device*/,
                           Budget /*budget*/) const {
  Baseline baseline{"the spec's baseline", std::nullopt, true, {}};
  if (!spec_.baseline) return baseline;
  const std::string field = spec_.path.string() + ": baseline";
  const Fields& knobs = *spec_.baseline;
  if (const std::size_t which = broken_restriction(values_at(knobs));
      which != spec_.restrictions.size()) {
    throw InputError(field,
                     fmt::format("{} breaks the restriction {}", to_string(knobs),
                                 spec_.restrictions[which].text),
                     "Change one of them");
  }
  Realized realized = realize(knobs);
  if (const auto* why = std::get_if<Rejection>(&realized))
    throw InputError(field, fmt::format("{}: {}", why->reason, why->arithmetic), "Change it");
  baseline.candidate = std::get<Candidate>(std::move(realized));
  return baseline;
}

double Planner::floor_us(const Problem& problem, const Device& device) const {
  Work work;
  for (const Argument& argument : spec_.arguments) {
    if (argument.is_read()) work.loaded_bytes += static_cast<double>(argument.bytes());
    if (argument.is_result()) work.stored_bytes += static_cast<double>(argument.bytes());
  }
  return floor_of(problem, device, work);
}

}  // namespace tiletune::user
