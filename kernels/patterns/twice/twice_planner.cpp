#include "kernels/patterns/twice/twice_planner.h"

#include "kernels/patterns/twice/twice_lookup.h"
#include "planner/patterns/fused/candidates.h"

namespace tiletune::twice {
namespace {

// Each core's place in a list of the distinct keys.
std::vector<std::int64_t> kinds_of_cores(const fused::Tiling& t, std::int64_t cores) {
  std::map<CoreKey, std::int64_t> known;
  std::vector<std::int64_t> kinds(cores, -1);
  for (std::uint64_t core = 0; core < t.deal.cores; ++core)
    kinds[core] = known.try_emplace(fused::core_key(t, core), std::ssize(known)).first->second;
  return kinds;
}

class TwiceTilings final : public Space {
 public:
  TwiceTilings(const fused::Planner& single, const Problem& problem, const Device& device)
      : first_(problem_for(problem, 0)),
        second_(problem_for(problem, 1)),
        second_plan_(single.plan(second_)),
        device_(device),
        of_first_(single.space(first_, device)) {
    check_emulable(second_, device);
    families = of_first_->families;
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    return of_first_->outline(knobs);
  }

  // The first's bound holds for both.
  [[nodiscard]] std::optional<Candidate> for_both(Candidate candidate) const {
    const fused::PlannedTiling first = fused::tiling_of(candidate);
    const Tiling t = with_second(first, second_plan_->dims, target_of(device_));
    if (!second_fits(t, target_of(device_))) return std::nullopt;
    const Candidate second = fused::candidate_of(second_, device_, {t.second, second_plan_});
    candidate.tiling = PlannedTiling{t, {first.plan, second_plan_}};
    candidate.steps += second.steps;
    candidate.ub_bytes = std::max(candidate.ub_bytes, second.ub_bytes);
    const auto a = kinds_of_cores(t.first, candidate.block_dim);
    const auto b = kinds_of_cores(t.second, candidate.block_dim);
    candidate.classes = classify_cores(candidate.block_dim, [&](std::int64_t core) {
      return CoreKey{a[core], b[core]};
    });
    return candidate;
  }

 private:
  [[nodiscard]] Realized build(const Fields& knobs) const override {
    Realized first = of_first_->realize(knobs);
    const Candidate* candidate = std::get_if<Candidate>(&first);
    if (candidate == nullptr) return first;
    if (auto both = for_both(*candidate)) return *both;
    return Rejection{"the second tensor needs more room", candidate->knobs, ""};
  }

  Problem first_;
  Problem second_;
  std::shared_ptr<const fused::Plan> second_plan_;
  const Device& device_;
  std::unique_ptr<Space> of_first_;
};

Candidate first_alone(Candidate candidate) {
  const PlannedTiling t = planned(candidate);
  candidate.tiling = fused::PlannedTiling{t.first, t.plans[0]};
  return candidate;
}

}  // namespace

Problem problem_for(const Problem& problem, std::size_t which) {
  Problem alone = problem;
  alone.inputs.erase(alone.inputs.begin() + (which == 0 ? 1 : 0));
  return alone;
}

TwicePlanner::TwicePlanner(OpInfo info, Both both)
    : NpuPlanner(info),
      both_(std::move(both)),
      single_(std::move(info), false,
              [this](const Fields& attrs) { return both_.meaning_for(attrs).recipe; }) {
  info_ = single_.info();
}

std::vector<std::string> TwicePlanner::input_names(const Fields& attrs) const {
  std::vector<std::string> names = single_.input_names(attrs);
  names[0] = both_.second;
  names.insert(names.begin(), both_.first);
  return names;
}

void TwicePlanner::complete(Problem& problem) const {
  if (problem.inputs.size() == 1) problem.inputs.push_back(problem.inputs[0]);
  const TensorType second = problem.inputs[1];
  if (second.dtype != problem.inputs[0].dtype) {
    throw InputError("dtype", fmt::format("{} and {} differ in type", both_.first, both_.second),
                     "Give them the same");
  }
  Problem first = problem_for(problem, 0);
  both_.prepare(first);
  single_.complete(first);
  problem = first;
  problem.inputs.insert(problem.inputs.begin() + 1, second);
  Problem other = problem_for(problem, 1);
  single_.complete(other);
}

Fields TwicePlanner::tiling_fields(const Candidate& candidate) const {
  Fields fields = single_.tiling_fields(first_alone(candidate));
  const fused::Tiling& second = planned(candidate).second;
  fields.set("second_cores", i64(second.deal.cores));
  fields.set("second_tile", i64(tile_elements(second)));
  return fields;
}

std::vector<UbRegion> TwicePlanner::ub_map(const Candidate& candidate) const {
  return fused::regions_of(planned(candidate).first);
}

std::optional<Members> TwicePlanner::members(const Candidate& candidate) const {
  const Tiling& t = planned(candidate);
  return TILETUNE_MEMBERS(t, t.dims.first, t.dims.second, t.first, t.second);
}

Baseline TwicePlanner::stock(const Problem& problem, const Device& device, Budget budget) const {
  const TwiceTilings all(single_, problem, device);
  const auto extend = [&](Baseline& way) {
    if (way.candidate) way.candidate = all.for_both(*way.candidate);
  };
  Baseline baseline = single_.baseline(problem_for(problem, 0), device, budget);
  extend(baseline);
  std::ranges::for_each(baseline.rivals, extend);
  std::erase_if(baseline.rivals, [](const Baseline& way) { return !way.candidate; });
  return baseline;
}

std::unique_ptr<Space> TwicePlanner::tilings(const Problem& problem, const Device& device) const {
  return std::make_unique<TwiceTilings>(single_, problem, device);
}

// The inputs that both share need be loaded only once.
Work TwicePlanner::work(const Problem& problem, const Device& device) const {
  const auto work_for = [&](std::size_t which) {
    const Problem alone = problem_for(problem, which);
    return fused::whole_work(*single_.plan(alone), alone, device);
  };
  Work both = work_for(0);
  const Work second = work_for(1);
  both.loaded_bytes += static_cast<double>(problem.inputs[1].bytes());
  both.stored_bytes += second.stored_bytes;
  both.vector_cycles += second.vector_cycles;
  return both;
}

}  // namespace tiletune::twice
