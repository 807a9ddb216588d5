#include "planner/user/planner.h"

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/bounds.h"

namespace tiletune::user {
namespace {

constexpr const char* kBroken = "it does not hold";
constexpr std::size_t kMostAdmitted = 100'000;
constexpr std::size_t kMostBuilds = 256;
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

std::set<std::string> builds_of(const Listing& listing) {
  std::set<std::string> builds;
  for (const Candidate& candidate : listing.candidates)
    builds.insert(instance_of(candidate).defines);
  return builds;
}

InputError too_large(const Spec& spec, std::string_view what, std::int64_t most,
                     std::string_view remedy) {
  return {spec.path.string() + ": knobs",
          fmt::format("they give more than {} {}", with_commas(most), what), remedy};
}

}  // namespace

Planner::Planner(const Spec& spec)
    : OpPlanner({.name = std::string(kOpName), .summary = spec.entry}), spec_(spec) {
  for (const Knob& knob : spec_.knobs) {
    info_.knobs.push_back({.name = knob.name,
                           .meaning = "value",
                           .least = -INT64_MAX,
                           .most = INT64_MAX,
                           .alias = canonical(knob.name)});
  }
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

class Planner::Combinations final : public Space {
 public:
  explicit Combinations(const Planner& planner) : planner_(planner) {
    Family& only = families.emplace_back();
    for (const Knob& knob : planner.spec_.knobs) only.axes.push_back({knob.name, nullptr});
  }

  [[nodiscard]] std::optional<Listing> whole(const Fields& pinned) const override {
    return planner_.every_combination(pinned);
  }

 private:
  [[nodiscard]] Realized build(const Fields& knobs) const override {
    return planner_.realize(knobs);
  }

  const Planner& planner_;
};

std::unique_ptr<Space> Planner::space(const Problem& /*problem*/, const Device& /*device*/) const {
  return std::make_unique<Combinations>(*this);
}

// Restrictions are tried on bare numbers, since there may be millions that break one.
Listing Planner::every_combination(const Fields& pinned) const {
  Listing listing;
  std::vector<std::vector<std::int64_t>> axes;
  std::int64_t combinations = 1;
  for (const Knob& knob : spec_.knobs) {
    axes.push_back(pinned.find(knob.name) != nullptr ? std::vector{pinned.integer(knob.name)}
                                                     : knob.values);
    combinations *= std::ssize(axes.back());
    if (combinations > kMostCombinations)
      throw too_large(spec_, "combinations", kMostCombinations, "Take larger steps");
  }
  std::vector<Rejection> broken(spec_.restrictions.size(), {{}, {}, kBroken, 0});
  std::vector<std::int64_t> values = spec_.constants;
  values.resize(values.size() + axes.size());
  for (std::int64_t index = 0; index < combinations; ++index) {
    for (std::int64_t rest = index, axis = std::ssize(axes); axis-- > 0;
         rest /= std::ssize(axes[axis]))
      values[spec_.constants.size() + axis] = axes[axis][rest % std::ssize(axes[axis])];
    try {
      const std::size_t which = broken_restriction(values);
      if (which == broken.size()) {
        listing.add(realize_at(values));
      } else if (broken[which].count++ == 0) {
        broken[which].reason = spec_.restrictions[which].text;
        broken[which].knobs = named(values);
      }
    } catch (const InputError& error) {
      throw error.noting(fmt::format("The knobs were {}", to_string(named(values))));
    }
    if (listing.candidates.size() + listing.rejections.size() > kMostAdmitted)
      throw too_large(spec_, "candidates", kMostAdmitted, "Take larger steps, or add restrictions");
  }
  std::ranges::copy_if(broken, std::back_inserter(listing.rejections), &Rejection::count);
  if (builds_of(listing).size() > kMostBuilds)
    throw too_large(spec_, "builds", kMostBuilds, "Pass some through the tiling, not as defines");
  return listing;
}

std::set<std::string> Planner::builds() const { return builds_of(every_combination({})); }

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
