// The planner of any row op.
#include <fmt/core.h>

#include "base/errors.h"
#include "planner/npu/npu_planner.h"
#include "planner/patterns/rows/tiler.h"
#include "planner/problem/axes.h"

namespace tiletune::rows {
namespace {

OpInfo with_knobs(const Descriptor& op) {
  std::vector<std::string> schedules{"batch", "stream"};
  std::string meaning = "kernel: ours for whole rows or long rows";
  const auto offer = [&](const char* schedule, const char* use) {
    schedules.emplace_back(schedule);
    meaning += use;
  };
  if (!op.applies) offer("split", " or few rows");
  if (op.takes_columns) offer("columns", " or a middle axis");
  if (op.call != nullptr) offer("api", ", or the vendor's call");
  OpInfo info = op.info;
  info.knobs = {choice_of("schedule", meaning, schedules),
                cores_knob(),
                tile_knob(),
                buffers_knob(),
                {.name = "parts",
                 .meaning = fmt::format("parts of a row, for several cores ({})",
                                        op.applies ? "stream" : "split"),
                 .most = 1024,
                 .fallback = 1}};
  if (op.call != nullptr && op.call->has_rounds)
    info.knobs.push_back({.name = "round",
                          .meaning = "rows that the vendor's call takes at a time (api)",
                          .most = 1 << 16});
  if (op.second_call != nullptr)
    info.knobs.push_back(switch_of(op.second_call->knob, fmt::format("use of the vendor's {} (api)",
                                                                     op.second_call->function)));
  if (op.applies || op.call != nullptr || op.fuses) {
    info.knobs.push_back(switch_of(
        "pack", op.applies ? "packing of ragged rows in UB before they are stored (batch, api)"
                           : "loading of ragged rows in one run, to be padded in UB (api)"));
    info.knobs.push_back(bypass_knob());
  }
  if (op.applies && op.merges_early)
    info.knobs.push_back(
        {.name = "list",
         .meaning = "chunks whose statistics are merged at a time, if not all (stream)",
         .least = 2,
         .most = 1024});
  if (op.takes_columns)
    info.knobs.push_back({.name = "width",
                          .meaning = "columns worked on at a time (over a middle axis)",
                          .most = 1 << 20});
  if (op.fuses) {
    Parameter gather =
        switch_of("gather", "gathering of short rows, one to a lane, if fused (batch)");
    gather.needs_registers = true;
    info.knobs.insert(info.knobs.end(), {fuse_knob(), unroll_knob(kMostUnroll), gather});
  }
  return info;
}

void require_trailing_axes(const Problem& problem, const Dims& dims) {
  if (dims.inner == 1) return;
  throw InputError("axis", fmt::format("a call of {} works only on trailing axes", problem.op),
                   "Include the last axis, or use tune or run with --scope operator");
}

void warn_of_bf16(const Problem& problem, std::vector<std::string>& warnings) {
  if (problem.dtype() == DType::kBf16)
    warnings.emplace_back("the vendor's call has no bf16 form; these figures follow its f16 rule");
}

class Planner final : public NpuPlanner {
 public:
  explicit Planner(const Descriptor& op) : NpuPlanner(with_knobs(op)), op_(op) {}

  void complete(Problem& problem) const override {
    require_one_shape(problem, "4096x768");
    const Dims dims = dims_of(op_, problem);
    if (problem.scope == Scope::kCall) require_trailing_axes(problem, dims);
    check_stride(problem, dims.inner);
    if (op_.call != nullptr) std::ignore = op_.call->option(problem);
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    if (op_.call == nullptr) return NpuPlanner::temp_sizes(problem, device, budget);
    require_trailing_axes(problem, dims_of(op_, problem));
    TempSizes sizes = op_.call->temp_sizes(problem, asked_call(problem, device), device, budget);
    warn_of_bf16(problem, sizes.warnings);
    return sizes;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    if (op_.call == nullptr) return NpuPlanner::stock_plan(problem, device, budget);
    const Dims dims = dims_of(op_, problem);
    if (dims.inner > 1)
      return {std::nullopt, "refused", {"the vendor's call works only on trailing axes"}};
    StockPlan plan = op_.call->plan(problem, asked_call(problem, device), device, budget);
    warn_of_bf16(problem, plan.warnings);
    return plan;
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    const std::int64_t per_core = i64(t.deal.per_core);
    if (t.schedule == kColumns) {
      return {{"outer", i64(t.dims.rows)},  {"length", i64(t.dims.length)},
              {"inner", i64(t.dims.inner)}, {"width", t.pitch},
              {"tile_rows", t.tile_rows},   {"strips_per_core", per_core}};
    }
    if (t.schedule == kApi || t.schedule == kApiCall) {
      Fields fields = function_of(op_, t).fields(
          call_of(t), {t.round_rows, i64(t.areas[kWork].bytes), t.tile_rows});
      if (t.schedule == kApiCall) return fields;
      fields.set("rows_per_core", per_core);
      if (!op_.call->option_field.empty()) fields.set(op_.call->option_field, t.api_option);
      return fields;
    }
    Fields fields{{"rows", i64(t.dims.rows)},
                  {"length", i64(t.dims.length)},
                  {"items_per_core", per_core},
                  {"parts", t.parts}};
    if (!op_.applies) fields.set("part_elements", i64(t.part_elements));
    fields.set("tile_rows", t.tile_rows);
    op_.applies ? fields.set("pitch", t.pitch) : fields.set("tile_elements", i64(tile_elements(t)));
    fields.set("input_slots", t.input_slots);
    op_.applies ? fields.set("output_slots", t.output_slots)
                : fields.set("flush_rows", t.flush_rows);
    return fields;
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(op_, tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    return TILETUNE_MEMBERS(t, t.dims.rows, t.dims.length, t.dims.inner, t.dims.element_bytes,
                            t.dims.eps, t.needs.applies, t.needs.parameters, t.needs.results,
                            t.needs.spare_tiles, t.needs.takes_columns, t.needs.merges_early,
                            t.needs.has_registers, t.needs.fuses, t.list, t.deal, t.part_elements,
                            t.schedule, t.tile_rows, t.pitch, t.input_slots, t.output_slots,
                            t.parts, t.pack, t.bypass, t.unroll, t.gather, t.flush_rows,
                            t.round_rows, t.api_option, t.api_second, t.api_widens, t.areas, t.api);
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.schedule == kSplit && core == 0) return {0, i64(t.dims.rows)};
    const std::uint64_t items = t.schedule == kColumns ? strips_of(t) : t.parts;
    return {i64(first_item(t.deal, core) / items), i64(div_up(end_item(t.deal, core), items))};
  }

 private:
  [[nodiscard]] Call asked_call(const Problem& problem, const Device& device) const {
    return {dims_of(op_, problem), op_.call->option(problem),
            device.features().vector_registers > 0};
  }
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget budget) const override {
    return make_baseline({op_, problem, device}, budget);
  }
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    return make_space({op_, problem, device});
  }
  [[nodiscard]] Work work(const Problem& problem, const Device& device) const override {
    return Tiler(op_, problem, device).whole_work();
  }

  const Descriptor& op_;
};

}  // namespace

Parameter axis_attribute(std::string meaning) {
  return {.name = "axis",
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kText,
          .fallback = "-1",
          .alias = "axes"};
}

Parameter eps_attribute() {
  return {.name = "eps",
          .meaning = "term added under the root",
          .kind = Parameter::Kind::kPositiveReal,
          .fallback = 1e-5,
          .alias = "epsilon"};
}

Parameter reuse_attribute() {
  return switch_of("reuse_source", "permission for a call to destroy x");
}

Range reduced_axes(const Descriptor& op, const Problem& problem) {
  const Range named = axes_of(problem, op.info.attributes[0].name);
  return op.takes_columns ? named : Range{named.begin, std::ssize(problem.shape())};
}

Dims dims_of(const Descriptor& op, const Problem& problem) {
  const Slabs slabs = slabs_of(problem.shape(), reduced_axes(op, problem));
  const bool has_eps = problem.attrs.find("eps") != nullptr;
  return {slabs.outer, slabs.length, slabs.inner,
          static_cast<std::uint64_t>(size_bytes(problem.dtype())),
          has_eps ? static_cast<float>(problem.attrs.real("eps")) : op.absent_eps};
}

std::unique_ptr<OpPlanner> make_planner(const Descriptor& op) {
  return std::make_unique<Planner>(op);
}

}  // namespace tiletune::rows
