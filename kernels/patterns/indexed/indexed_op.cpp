#include "kernels/patterns/indexed/indexed_op.h"

#include <utility>

#include "planner/npu/stock_loops.h"
#include "planner/search/axes.h"

namespace tiletune::indexed {
namespace {

using Schedule = Tiler::Schedule;

class DealtRows final : public Space {
 public:
  DealtRows(const OpPlanner& op, std::unique_ptr<Tiler> tiler, const Device& device)
      : op_(op), tiler_(std::move(tiler)), device_(device) {
    for (const Schedule& schedule : tiler_->schedules) {
      std::vector<Axis> axes{cores_axis(device, busy_work(schedule), items(schedule))};
      if (schedule.has_tiles) {
        axes.push_back(buffers_axis({2, 3}));
        axes.push_back(size_axis("tile", std::bind_front(&DealtRows::tiles, this, schedule),
                                 [schedule](const Fields&) { return cuts(schedule); }));
        axes.back().makes_items = tiler_->cores_share_rows;
      }
      families.push_back({choosing(schedule), std::move(axes)});
    }
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    Candidate sketch = tiler_->sketch(knobs);
    return {std::move(sketch.knobs), sketch.stack_bytes,
            sketch.ub_bytes <=
                std::min(device_.usable_ub_bytes(), device_.ub_bytes - tiler_->reserved_bytes)};
  }

  [[nodiscard]] Baseline stock() const {
    const auto in_loops = [&](const Schedule& schedule) {
      return in_each_loop(device_, busy_work(schedule),
                          std::bind_front(&DealtRows::even_split, this, schedule));
    };
    Baseline first = in_loops(tiler_->schedules[0]);
    for (const Schedule& schedule : std::span(tiler_->schedules).subspan(1)) {
      if (!schedule.is_stock) continue;
      Baseline other = in_loops(schedule);
      for (Baseline& rival : std::exchange(other.rivals, {})) first.add_rival(std::move(rival));
      first.add_rival(std::move(other));
    }
    return first;
  }

 private:
  static Fields choosing(const Schedule& schedule) {
    return schedule.name.empty() ? Fields() : Fields{{"schedule", schedule.name}};
  }

  [[nodiscard]] Realized build(const Fields& knobs) const override {
    Candidate candidate = tiler_->sketch(knobs);
    if (auto overflow =
            beyond_ub(candidate.knobs, op_.ub_map(candidate), device_, tiler_->reserved_bytes))
      return *overflow;
    tiler_->appraise(candidate);
    return candidate;
  }

  // What decides how many cores pay.
  [[nodiscard]] Work busy_work(const Schedule& schedule) const {
    Work work = tiler_->unavoidable;
    work.loaded_bytes = std::max(work.loaded_bytes, work.stored_bytes / 2);
    work.vector_cycles = schedule.busy_cycles;
    return work;
  }

  [[nodiscard]] std::int64_t items(const Schedule& schedule) const {
    const bool is_cut = tiler_->cores_share_rows && schedule.piece_grain != 0;
    return schedule.rows * (is_cut ? ceil_div(schedule.row_elements, schedule.piece_grain) : 1);
  }

  static std::vector<Cut> cuts(const Schedule& schedule) {
    const std::int64_t row = schedule.row_elements;
    std::vector<Cut> all{{schedule.rows * row, {row}}};
    if (schedule.piece_grain != 0) all.insert(all.begin(), {row, {schedule.piece_grain}});
    return all;
  }

  // The largest of the equal tiles of which a core gets at least so many.
  [[nodiscard]] std::int64_t even_tile(const Schedule& schedule, const Fields& knobs,
                                       std::int64_t least_tiles) const {
    const std::int64_t row = schedule.row_elements, cores = knobs.integer("cores");
    std::int64_t fitting = 1;
    for (const Cut& cut : cuts(schedule))
      fitting = std::max(fitting, largest_size(*this, knobs, "tile", cut));
    std::int64_t wish = ceil_div(schedule.rows * row, cores * least_tiles);
    if (!tiler_->cores_share_rows) wish = std::max(wish, row);
    wish = std::min(wish, fitting);
    if (wish >= row) return row * even_size(ceil_div(schedule.rows, cores), wish / row);
    if (schedule.piece_grain == 0) return row;
    return std::min(fitting, even_size(row, wish, schedule.piece_grain));
  }

  [[nodiscard]] Values tiles(const Schedule& schedule, const Fields& knobs) const {
    const std::int64_t share =
        ceil_div(schedule.rows * schedule.row_elements, knobs.integer("cores"));
    const std::int64_t fewest = ceil_div(share, even_tile(schedule, knobs, 1));
    Values sizes;
    for (const std::int64_t times : {8, 4, 2, 1}) {
      const std::int64_t size = even_tile(schedule, knobs, times * fewest);
      if (sizes.empty() || sizes.back() != size) sizes.push_back(size);
    }
    return sizes;
  }

  [[nodiscard]] Baseline even_split(const Schedule& schedule, const StockLoop& loop) const {
    Baseline way{"an even split of the rows" + loop.name, std::nullopt, true, {}};
    Fields knobs = choosing(schedule);
    knobs.set("cores", loop.cores);
    if (schedule.has_tiles) {
      knobs.set("buffers", 2);
      knobs.set("tile", even_tile(schedule, knobs, loop.least_tiles));
    }
    Candidate candidate = tiler_->sketch(knobs);
    tiler_->appraise(candidate);
    const std::vector<UbRegion> regions = op_.ub_map(candidate);
    adopt(way, std::move(candidate), regions, device_);
    return way;
  }

  const OpPlanner& op_;
  std::unique_ptr<Tiler> tiler_;
  const Device& device_;
};

operators::Element element_named(std::string_view name) {
  using namespace operators;
  constexpr std::array kAll{kF32, kF16, kBf16, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kBool};
  const auto* const found = std::ranges::find(kAll, name, &name_of);
  return found == kAll.end() ? kUndefined : *found;
}

}  // namespace

Baseline IndexedOp::stock(const Problem& problem, const Device& device, Budget /*budget*/) const {
  return DealtRows(*this, tiler(problem, device), device).stock();
}

std::unique_ptr<Space> IndexedOp::tilings(const Problem& problem, const Device& device) const {
  return std::make_unique<DealtRows>(*this, tiler(problem, device), device);
}

Work IndexedOp::work(const Problem& problem, const Device& device) const {
  return tiler(problem, device)->unavoidable;
}

void IndexedOp::check_call(const Problem& problem, const std::function<void()>& check) const {
  if (problem.scope == Scope::kCall)
    throw InputError("scope", name() + " is a whole operator", "Leave it at operator");
  try {
    for (const operators::Operand& input : operands(problem))
      operators::require_size(input.name, input.shape);
    check();
  } catch (const operators::Refusal& refusal) {
    throw InputError(shape_field(problem), refusal.what(),
                     fmt::format("Give shapes such as {}; `list {}` has more",
                                 info().examples.at(0).shape, name()));
  }
}

operators::Operands IndexedOp::operands(const Problem& problem) const {
  operators::Operands all;
  for (const TensorType& input : problem.inputs) {
    operators::Operand& one = all.emplace_back(operators::required("an input"));
    one.is_given = true;
    one.type = element_named(tiletune::name(input.dtype));
    one.shape = input.shape;
  }
  return all;
}

KernelSources IndexedOp::sources_with(const Problem& problem, KernelSources::Kernel kernel,
                                      KernelSources::Lookup lookup, KernelSources::Host host,
                                      const std::vector<std::string>& fixed) const {
  OperatorInterface interface(info());
  for (const std::string& attribute : fixed) {
    OperatorAttribute& one = interface.attribute(attribute);
    one.fallback = *problem.attrs.find(attribute);
    host.checks += fmt::format("    require({0} == \"{1}\", \"it was exported for {0} = {1}\");\n",
                               attribute, to_string(*one.fallback));
  }
  std::vector<DType>& types = interface.combinations.emplace_back();
  std::vector<std::string> distinct;
  for (const TensorSpec& tensor : tensors(problem, {})) {
    if (tensor.role == TensorSpec::Role::kInput) {
      interface.inputs.push_back({tensor.name});
    } else {
      interface.outputs.push_back(tensor.name);
    }
    if (std::ranges::count(types, tensor.dtype) == 0)
      distinct.emplace_back(tiletune::name(tensor.dtype));
    types.push_back(tensor.dtype);
  }
  return {interface, std::move(kernel), std::move(lookup), std::move(host),
          fmt::to_string(fmt::join(distinct, "_"))};
}

const char* device_type(DType type) {
  return type == DType::kF16 ? "half" : type == DType::kBf16 ? "bfloat16_t" : "float";
}

void require_plain_formats(const Reading& reading) {
  for (const auto* side : {&reading.inputs, &reading.outputs}) {
    const auto blocked = std::ranges::find_if(*side, &Task::Operand::is_blocked);
    if (blocked != side->end())
      throw inexact("Formats", blocked->format + " is blocked, so its rows are not in one piece");
  }
}

}  // namespace tiletune::indexed
