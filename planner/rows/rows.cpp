#include "planner/rows/rows.h"

#include "base/errors.h"
#include "base/text.h"
#include "planner/npu/areas.h"
#include "planner/npu/columns.h"
#include "planner/npu/npu_planner.h"
#include "planner/problem/axes.h"
#include "planner/rows/candidates.h"
#include "planner/rows/stock_rule.h"
#include "planner/size_table.h"

namespace tiletune::rows {
namespace {

constexpr std::array<std::string_view, 3> kNames{"layernorm", "rmsnorm", "softmax"};

// As in ONNX, a norm takes all axes from its axis on.
Range reduced_axes(const Problem& problem) {
  const Range axes = axes_of(problem, "axis");
  return kind_of(problem) == kSoftmax ? axes : Range{axes.begin, std::ssize(problem.shape())};
}

void add_call_warnings(const Problem& problem, std::vector<std::string>& warnings) {
  if (problem.dtype() == DType::kBf16)
    warnings.emplace_back("the vendor's call has no bf16 form; these figures follow its f16 rule");
}

std::vector<Parameter> attributes(Kind kind) {
  std::vector<Parameter> all{{.name = "axis",
                              .meaning = kind == kSoftmax
                                             ? "axis to work along"
                                             : "first of the trailing axes to normalise over",
                              .kind = Parameter::Kind::kText,
                              .fallback = "-1",
                              .alias = "axes"}};
  if (kind != kSoftmax)
    all.push_back({.name = "eps",
                   .meaning = "term added under the root",
                   .kind = Parameter::Kind::kPositiveReal,
                   .fallback = 1e-5,
                   .alias = "epsilon"});
  all.push_back(switch_of("reuse_source", "permission for a call to destroy x"));
  if (kind == kRmsNorm)
    all.push_back(switch_of("basic_block", "vendor's isBasicBlock, for one call"));
  return all;
}

std::vector<Parameter> knobs(Kind kind) {
  std::vector<Parameter> all{
      choice_of("schedule",
                "kernel: ours for whole rows, long rows or a middle axis, or the vendor's call",
                {"batch", "stream", "columns", "api"}),
      cores_knob(),
      tile_knob(),
      buffers_knob(),
      {.name = "parts",
       .meaning = "parts of a row, for several cores (stream)",
       .most = 1024,
       .fallback = 1},
      {.name = "round",
       .meaning = "rows that the vendor's call takes at a time (api)",
       .most = 1 << 16},
      switch_of("pack", "packing of ragged rows in UB before they are stored (batch)"),
      bypass_knob()};
  if (kind == kSoftmax) all.push_back(width_knob());
  return all;
}

class Planner final : public NpuPlanner {
 public:
  explicit Planner(Kind kind)
      : NpuPlanner({.name = std::string(kNames[kind]),
                    .summary = std::array{"Normalises each row by its mean and variance",
                                          "Normalises each row by its root mean square",
                                          "Exponentials that add up to one along an axis"}[kind],
                    .attributes = attributes(kind),
                    .knobs = knobs(kind)}),
        kind_(kind) {}

  void complete(Problem& problem) const override {
    require_one_shape(problem, "4096x768");
    const Dims dims = dims_of(problem);
    if (dims.inner > 1 && problem.scope == Scope::kCall) refuse_call_over_columns(problem);
    check_stride(problem, dims.inner);
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Dims dims = dims_of(problem);
    if (dims.inner > 1) refuse_call_over_columns(problem);
    Problem call = problem;
    call.inputs = {{{i64(dims.rows), i64(dims.length)},
                    problem.dtype() == DType::kBf16 ? DType::kF16 : problem.dtype()}};
    TempSizes sizes = tabled_op(name())->temp_sizes(call, device, budget);
    if (const auto defect = kernel_defect(call_of(problem), 1))
      sizes.warnings.push_back("the vendor's kernel is wrong for this shape: " + defect->cause);
    add_call_warnings(problem, sizes.warnings);
    return sizes;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const Dims dims = dims_of(problem);
    if (dims.inner > 1)
      return {std::nullopt, "refused", {"the vendor's call works only on the last axis"}};
    StockPlan plan = plan_call(problem, budget);
    add_call_warnings(problem, plan.warnings);
    warn_if_beyond_ub(device, i64(dims.rows * padded_length(dims) * dims.element_bytes),
                      budget.value_or(stock_sizes(call_of(problem)).min_bytes), plan.warnings);
    return plan;
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.schedule == kColumns) return column_fields(t.columns, t.deal);
    if (!is_vendors(t.schedule)) {
      return {{"rows", i64(t.dims.rows)},
              {"length", i64(t.dims.length)},
              {"items_per_core", i64(t.deal.per_core)},
              {"parts", t.parts},
              {"tile_rows", t.tile_rows},
              {"pitch", t.pitch},
              {"input_slots", t.input_slots},
              {"output_slots", t.output_slots}};
    }
    Call tile{kind_, t.dims, t.reuses_source != 0, t.basic_block != 0};
    tile.dims.rows = t.tile_rows;
    Fields fields = stock_fields(tile, t.tile_rows, t.round_rows, candidate.stack_bytes);
    if (t.schedule == kApi) fields.set("rows_per_core", i64(t.deal.per_core));
    if (t.schedule == kApi && kind_ == kRmsNorm) fields.set("basic_block", t.basic_block);
    return fields;
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    Members all(t);
    TILETUNE_ADD_MEMBERS(all, t.dims.rows, t.dims.length, t.dims.inner, t.dims.element_bytes,
                         t.dims.eps, t.deal, t.kind, t.schedule, t.tile_rows, t.pitch,
                         t.input_slots, t.output_slots, t.parts, t.part_chunks, t.pack, t.bypass,
                         t.flush_rows, t.round_rows, t.last_round_rows, t.reuses_source,
                         t.basic_block, t.areas);
    add_column_members(all, t.columns);
    return all;
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.schedule == kColumns) return outer_range_of(t.columns, t.deal, core);
    return {i64(first_item(t.deal, core) / t.parts), i64(div_up(end_item(t.deal, core), t.parts))};
  }

 private:
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget budget) const override {
    return problem.scope == Scope::kCall ? stock_call(problem, device, budget)
                                         : stock_operator(problem, device);
  }
  [[nodiscard]] std::unique_ptr<Space> tilings(const Problem& problem,
                                               const Device& device) const override {
    return make_space(problem, device);
  }
  [[nodiscard]] Work work(const Problem& problem, const Device& device) const override {
    return whole_work(problem, device);
  }

  Kind kind_;
};

}  // namespace

const OpPlanner& planner(Kind kind) {
  static const std::array kPlanners{Planner(kLayerNorm), Planner(kRmsNorm), Planner(kSoftmax)};
  return kPlanners.at(kind);
}

Kind kind_of(const Problem& problem) {
  return static_cast<Kind>(std::ranges::find(kNames, problem.op) - kNames.begin());
}

Dims dims_of(const Problem& problem) {
  const Slabs slabs = slabs_of(problem.shape(), reduced_axes(problem));
  return {slabs.outer, slabs.length, slabs.inner,
          static_cast<std::uint64_t>(size_bytes(problem.dtype())),
          kind_of(problem) == kSoftmax ? 1e-5F : static_cast<float>(problem.attrs.real("eps"))};
}

}  // namespace tiletune::rows
