#include "kernels/patterns/lists/list_planner.h"

#include "planner/patterns/fused/candidates.h"
#include "planner/patterns/fused/planner.h"
#include "planner/search/axes.h"

namespace tiletune::lists {
namespace {

Dims dims_of(const Problem& problem) {
  Dims d{};
  for (const TensorType& member : problem.inputs)
    d.sizes[d.members++] = static_cast<std::uint64_t>(element_count(member.shape));
  return d;
}

Fields knobs_of(const Tiling& t) {
  Fields knobs{{"cores", i64(t.deal.cores)},
               {"tile", t.flat.pitch},
               {"buffers", t.flat.input_slots},
               {"bypass_l2", t.flat.bypass}};
  fused::add_fusion_knobs(t.flat, knobs);
  return knobs;
}

std::vector<UbRegion> regions_of(const Tiling& t) {
  std::vector<UbRegion> all = fused::regions_of(t.flat);
  const std::array<std::string, 2> names{"other cores' sums", "flags"};
  for (UbRegion& region : named_regions(std::span(t.areas).subspan(kPartials), names))
    all.push_back(std::move(region));
  return all;
}

struct Share {
  std::int64_t elements = 0;
  std::int64_t tiles = 0;
  std::int64_t runs = 0;
  bool ends_member = false;
};

Share share_of(const Tiling& t, std::uint64_t core) {
  Share share;
  for (Walk walk(t, core); !walk.is_over(); walk.next_run(), ++share.runs) {
    share.elements += i64(walk.end - walk.first);
    share.tiles += i64(div_up(walk.end - walk.first, t.flat.pitch));
    share.ends_member = share.ends_member || walk.end == walk.member_size();
  }
  return share;
}

class ListTilings final : public Space {
 public:
  ListTilings(const ListPlanner& planner, const Problem& problem, const Device& device)
      : plan_(fused::plan_on(device.features(), planner.plan(problem))),
        problem_(problem),
        device_(device),
        dims_(dims_of(problem)),
        form_{plan_->program.form, planner.op().scalars == Scalars::kScalarForEach},
        target_(target_of(device)),
        whole_(fused::whole_work(*plan_, problem, device)) {
    check_emulable({problem.op, {plan_->tensors[0]}, {}}, device);
    std::vector<Axis> axes{cores_axis(device, traffic(), i64(deal_of(dims_, 1).items)),
                           buffers_axis({2, 3}), bypass_axis(device, whole_)};
    std::ranges::move(fused::fusion_axes(plan_->dims, form_.steps), std::back_inserter(axes));
    axes.push_back(size_axis("tile", std::bind_front(&ListTilings::tiles, this),
                             [this](const Fields& knobs) { return std::vector{cut(knobs)}; }));
    families = {{{}, std::move(axes)}};
  }

  // An op that only stores needs cores as one that loads does.
  [[nodiscard]] Work traffic() const {
    Work work = whole_;
    work.loaded_bytes = std::max(work.loaded_bytes, work.stored_bytes / 2);
    return work;
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(t), device_, fused::reserved_bytes(t.flat, target_));
  }

  [[nodiscard]] Baseline stock() const {
    return fused::in_each_fusion(plan_->dims, form_.steps, device_, traffic(),
                                 std::bind_front(&ListTilings::even_split, this));
  }

 private:
  // The vendor's Foreach kernels share out all elements evenly too, and fill UB with two buffers.
  [[nodiscard]] Baseline even_split(const StockLoop& loop, fused::Fuse fuse) const {
    Baseline way{"an even, double-buffered split of all tensors' elements" + loop.name,
                 std::nullopt,
                 true,
                 {}};
    Fields knobs{
        {"cores", loop.cores}, {"buffers", 2}, {"bypass_l2", loop.bypass_l2}, {"fuse", fuse}};
    knobs.set("tile", std::min(largest_tile(knobs), ceil_div(cut(knobs).total, loop.least_tiles)));
    const Tiling t = tiling(knobs);
    adopt(way, candidate_of(t), regions_of(t), device_);
    return way;
  }

  [[nodiscard]] Tiling tiling(const Fields& knobs) const {
    return make_tiling(
        dims_, form_,
        {knob_or(knobs, "cores", 1), knob_or(knobs, "tile", 1), knob_or(knobs, "buffers", 1),
         knob_or(knobs, "bypass_l2", 0), device_.features().any_sync_all ? 1U : 0U,
         knob_or(knobs, "fuse", fused::kOnMemory), knob_or(knobs, "unroll", 1)},
        target_);
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    if (auto overflow = beyond_ub(knobs_of(t), regions_of(t), device_,
                                  i64(fused::reserved_bytes(t.flat, target_))))
      return *overflow;
    return candidate_of(t);
  }

  [[nodiscard]] Candidate candidate_of(const Tiling& t) const {
    Candidate candidate = candidate_with(PlannedTiling{t, plan_}, crosses_cores(t) ? 1 : 0,
                                         t.deal.cores, knobs_of(t));
    candidate.crosses_cores = crosses_cores(t);
    flag_side_effects(candidate, t.flat.bypass != 0, t.areas[kFlags].bytes != 0);
    // Cores are alike only while they are within one member.
    candidate.classes = classify_cores(candidate.block_dim, [&](std::int64_t core) {
      const Share share = share_of(t, core);
      candidate.steps =
          std::max(candidate.steps, share.tiles * (12 + 2 * std::ssize(plan_->program.steps)));
      return CoreKey{share.elements, share.runs > 1 || share.ends_member ? core + 1 : 0};
    });
    const Share first = share_of(t, 0);
    const double part =
        static_cast<double>(first.elements) / static_cast<double>(elements_of(dims_));
    const double in_blocks = device_.features().padded_copies ? part : 0;
    candidate.lower_bound_us =
        bound_of(problem_, device_, candidate.block_dim,
                 {(first.runs == 1 ? part : in_blocks) * whole_.loaded_bytes,
                  in_blocks * whole_.stored_bytes, part * whole_.vector_cycles,
                  static_cast<double>(first.tiles * device_.scalar.call_cycles)});
    return candidate;
  }

  [[nodiscard]] Cut cut(const Fields& knobs) const {
    return {i64(longest_run(dims_, tiling(knobs).deal)),
            {i64(kTileGrainElements), i64(kGranuleElements)}};
  }
  [[nodiscard]] std::int64_t largest_tile(const Fields& knobs) const {
    return std::max<std::int64_t>(1, largest_size(*this, knobs, "tile", cut(knobs)));
  }

  // With many tiles to a run, the smaller ones have nothing to gain.
  [[nodiscard]] Values tiles(const Fields& knobs) const {
    constexpr std::int64_t kManyTiles = 32;
    const std::int64_t run = cut(knobs).total, most = largest_tile(knobs);
    Values sizes = ladder(ceil_div(most, run > kManyTiles * most ? 2 : 6), most);
    for (std::int64_t& size : sizes) {
      const std::int64_t grain = i64(size >= 1024 ? kGranuleElements : kTileGrainElements);
      size = std::max(round_down(size, grain), i64(kTileGrainElements));
    }
    return sizes;
  }

  std::shared_ptr<const fused::Plan> plan_;
  const Problem& problem_;
  const Device& device_;
  Dims dims_;
  Form form_;
  Target target_;
  Work whole_;
};

}  // namespace

ListPlanner::ListPlanner(OpInfo info, Foreach op)
    : NpuPlanner(std::move(info)), op_(std::move(op)) {
  info_.knobs = {cores_knob(), tile_knob(), buffers_knob(), bypass_knob()};
  std::ranges::move(fused::fusion_knobs(), std::back_inserter(info_.knobs));
  for (ProfilerType& type : info_.profiler_types) {
    type.inputs = "*";
    type.read = std::bind_front(&ListPlanner::read, this);
  }
}

// The vendor's one reduction has its order as a last input.
void ListPlanner::read(const Task& /*task*/, Reading& reading) const {
  std::vector<Task::Operand>& inputs = reading.inputs;
  const std::size_t others = op_.scalars != Scalars::kNoScalar || reduces() ? 1 : 0;
  if (inputs.size() <= others || (inputs.size() - others) % op_.lists.size() != 0)
    throw inexact("Input Shapes", "its lists differ in length");
  const std::size_t count = (inputs.size() - others) / op_.lists.size();
  for (std::size_t i = count; i < inputs.size() - others; ++i) {
    const Task::Operand &one = inputs[i], &first = inputs[i % count];
    if (one.elements() != first.elements() || one.type != first.type ||
        ((one.is_blocked() || first.is_blocked()) && one.format != first.format))
      throw inexact("Input Shapes", "its lists differ in a tensor's size, type or format");
  }
  if (others != 0 &&
      inputs.back().elements() != (op_.scalars == Scalars::kScalarForEach ? i64(count) : 1))
    throw inexact("Input Shapes", "its last input has another number of scalars than it should");
  if (reduces()) reading.assumed.emplace_back("order 2");
  inputs.resize(count);
}

std::shared_ptr<const fused::Plan> ListPlanner::plan(DType type, std::int64_t elements) const {
  fused::Recipe recipe{.inputs = op_.lists,
                       .outputs = {{"y", reduces() ? fused::kPerGroup : fused::kWhole}},
                       .formula = op_.formula,
                       .axes = reduces() ? fused::UsualAxes::kAll : fused::UsualAxes::kNoGroups};
  for (fused::Tensor& list : recipe.inputs) list.role = fused::kWhole;
  Problem flat{name(), std::vector(op_.lists.size(), TensorType{{elements}, type}), {}};
  if (op_.scalars != Scalars::kNoScalar) {
    recipe.inputs.push_back({.name = "scalar", .role = fused::kOne, .data = fused::kPositive});
    flat.inputs.push_back({{1}, DType::kF32});
  }
  return fused::plan_of(std::move(recipe), flat);
}

std::shared_ptr<const fused::Plan> ListPlanner::plan(const Problem& problem) const {
  return plan(problem.dtype(), i64(elements_of(dims_of(problem))));
}

void ListPlanner::complete(Problem& problem) const {
  if (problem.scope == Scope::kCall)
    throw InputError("scope", name() + " is a whole operator", "Leave it at operator");
  if (problem.inputs.size() > kMostMembers) {
    throw InputError(
        "shape",
        fmt::format("it lists {} tensors; the limit is {}", problem.inputs.size(), kMostMembers),
        "Give the shapes of one list only, and split a longer one");
  }
  if (i64(elements_of(dims_of(problem))) > kMaxElements)
    throw InputError("shape", "the list has over 2^48 elements", "Check the dimensions");
}

Fields ListPlanner::tiling_fields(const Candidate& candidate) const {
  const Tiling& t = planned(candidate);
  return {{"tensors", i64(t.dims.members)},
          {"elements", i64(elements_of(t.dims))},
          {"elements_per_core", i64(t.deal.per_core * kGranuleElements)},
          {"pitch", t.flat.pitch},
          {"input_slots", t.flat.input_slots},
          {"output_slots", t.flat.output_slots}};
}

std::vector<UbRegion> ListPlanner::ub_map(const Candidate& candidate) const {
  return regions_of(planned(candidate));
}

Members members_of(const Dims& t) { return TILETUNE_MEMBERS(t, t.members, t.sizes); }

std::optional<Members> ListPlanner::members(const Candidate& candidate) const {
  const Tiling& t = planned(candidate);
  return TILETUNE_MEMBERS(t, t.dims, t.flat, t.deal, t.has_scalar_for_each, t.areas);
}

Baseline ListPlanner::stock(const Problem& problem, const Device& device, Budget /*budget*/) const {
  return ListTilings(*this, problem, device).stock();
}

std::unique_ptr<Space> ListPlanner::tilings(const Problem& problem, const Device& device) const {
  return std::make_unique<ListTilings>(*this, problem, device);
}

Work ListPlanner::work(const Problem& problem, const Device& device) const {
  return fused::whole_work(*plan(problem), problem, device);
}

}  // namespace tiletune::lists
