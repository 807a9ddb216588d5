#include "planner/mean/mean.h"

#include "base/errors.h"
#include "base/text.h"
#include "planner/mean/candidates.h"
#include "planner/npu/areas.h"
#include "planner/npu/columns.h"
#include "planner/npu/npu_planner.h"
#include "planner/problem/axes.h"
#include "planner/size_table.h"

namespace tiletune::mean {
namespace {

// The vendor's size counts partial sums rather than their bytes.
struct StockSizes {
  explicit StockSizes(const Problem& problem) : dims(dims_of(problem)) {
    if (dims.inner > 1) refuse_call_over_columns(problem);
    const bool half_sums = has_half_sums(problem);
    const std::int64_t per_repeat = half_sums ? 128 : 64;
    const bool widens = dims.element_bytes == 2 && !half_sums;
    bytes = round_up(ceil_div(i64(dims.length), per_repeat), 32) +
            (widens ? 4 * i64(padded_length(dims)) : 0);
    needed_bytes = i64(api_temp_bytes(dims, half_sums));
    wraps = i64(dims.length) + per_repeat - 1 > UINT32_MAX || bytes > UINT32_MAX;
  }

  Dims dims;
  std::int64_t bytes;
  std::int64_t needed_bytes;
  bool wraps;
};

std::vector<std::string> stock_warnings(const Problem& problem, const Device& device,
                                        Budget budget) {
  const StockSizes stock(problem);
  std::vector<std::string> warnings;
  if (stock.wraps)
    warnings.emplace_back(
        "the vendor computes in 32 bits, and its size overflows for rows this long");
  if (stock.bytes < stock.needed_bytes) {
    warnings.push_back(
        fmt::format("the vendor's size of {} B is undersized: it counts partial sums, not their "
                    "bytes, and the kernel uses {} B",
                    with_commas(stock.bytes), with_commas(stock.needed_bytes)));
  }
  if (budget && *budget < stock.needed_bytes) {
    warnings.push_back(fmt::format("the budget is too small: the kernel uses {} B",
                                   with_commas(stock.needed_bytes)));
  }
  if (has_half_sums(problem))
    warnings.emplace_back("f16 sums are coarse, and overflow once a row adds up to 65504");
  if (problem.attrs.integer("reuse_source") != 0)
    warnings.emplace_back("reuse_source saves nothing for mean");
  if (problem.dtype() == DType::kBf16)
    warnings.emplace_back("the vendor's call has no bf16 form; these figures follow its f16 rule");
  const std::uint64_t elements = stock.dims.rows * padded_length(stock.dims) +
                                 align_up(stock.dims.rows, block_elements(stock.dims));
  warn_if_beyond_ub(device, i64(elements * stock.dims.element_bytes), stock.needed_bytes, warnings);
  return warnings;
}

std::vector<Parameter> attributes() {
  return {{.name = "axes",
           .meaning = "axes to average over, such as 2:3",
           .kind = Parameter::Kind::kText,
           .fallback = "-1",
           .alias = "axis"},
          switch_of("keepdims", "keeping of those axes, with extent 1"),
          choice_of("acc_dtype", "type in which the vendor's call sums", {"f32", "f16"}),
          switch_of("reuse_source", "permission for a call to destroy x")};
}

std::vector<Parameter> knobs() {
  return {choice_of("schedule",
                    "kernel: ours for short rows, long rows, few rows or a middle axis, or the "
                    "vendor's call",
                    {"batch", "stream", "split", "columns", "api"}),
          cores_knob(),
          tile_knob(),
          buffers_knob(),
          {.name = "parts",
           .meaning = "parts of a row, for several cores (split)",
           .most = 1024,
           .fallback = 1},
          width_knob()};
}

class Planner final : public NpuPlanner {
 public:
  Planner()
      : NpuPlanner({.name = "mean",
                    .summary = "Averages over neighbouring axes",
                    .attributes = attributes(),
                    .knobs = knobs()}) {}

  void complete(Problem& problem) const override {
    require_one_shape(problem, "4096x768");
    if (dims_of(problem).inner > 1 && problem.scope == Scope::kCall)
      refuse_call_over_columns(problem);
    check_stride(problem, dims_of(problem).inner);
    if (has_half_sums(problem) && problem.dtype() != DType::kF16) {
      throw InputError(
          "attribute 'acc_dtype'",
          fmt::format("{} data cannot be summed in f16", tiletune::name(problem.dtype())),
          "Leave it at f32");
    }
  }

  [[nodiscard]] TempSizes temp_sizes(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    const StockSizes stock(problem);
    const std::int64_t safe = std::max(stock.bytes, stock.needed_bytes);
    TempSizes sizes{{safe, safe},
                    {stock.bytes, stock.bytes},
                    1,
                    0,
                    {},
                    stock_warnings(problem, device, budget)};
    if (!budget) return sizes;
    // The vendor's live_nodes is no guide here, and the number of rows plays no part.
    sizes.max_tile_elements =
        largest_passing(device.ub_bytes / size_bytes(problem.dtype()), [&](std::uint64_t length) {
          return i64(api_temp_bytes({1, length, stock.dims.element_bytes, 1},
                                    has_half_sums(problem))) <= *budget;
        });
    return sizes;
  }

  [[nodiscard]] StockPlan stock_plan(const Problem& problem, const Device& device,
                                     Budget budget) const override {
    if (dims_of(problem).inner > 1)
      return {std::nullopt, "refused", {"the vendor's call works only on trailing axes"}};
    const StockSizes stock(problem);
    const bool undersized = budget.value_or(stock.bytes) < stock.needed_bytes;
    return {Fields{{"min_bytes", stock.bytes},
                   {"max_bytes", stock.bytes},
                   {"outter", i64(stock.dims.rows)},
                   {"inner", i64(padded_length(stock.dims))},
                   {"n", i64(stock.dims.length)},
                   {"maxLiveNodeCount", 1},
                   {"extraBuffer", 0},
                   {"needed_bytes", stock.needed_bytes}},
            stock.wraps  ? "overflow"
            : undersized ? "undersized"
                         : "ok",
            stock_warnings(problem, device, budget)};
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.schedule == kColumns) return column_fields(t.columns, t.deal);
    if (t.schedule == kApi || t.schedule == kApiCall) {
      return {{"outter", t.tile_rows},
              {"inner", i64(padded_length(t.dims))},
              {"n", i64(t.dims.length)},
              {"rows_per_core", i64(t.deal.per_core)},
              {"temp_bytes", i64(t.areas[kWork].bytes)}};
    }
    return {{"rows", i64(t.dims.rows)},
            {"length", i64(t.dims.length)},
            {"items_per_core", i64(t.deal.per_core)},
            {"parts", t.parts},
            {"part_elements", i64(t.part_elements)},
            {"tile_rows", t.tile_rows},
            {"tile_elements", t.tile_elements},
            {"input_slots", t.input_slots},
            {"flush_rows", t.flush_rows}};
  }

  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return regions_of(tiling_of(candidate));
  }

  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    const Tiling& t = tiling_of(candidate);
    Members all(t);
    TILETUNE_ADD_MEMBERS(all, t.dims.rows, t.dims.length, t.dims.element_bytes, t.dims.inner,
                         t.deal, t.part_elements, t.schedule, t.parts, t.tile_rows, t.tile_elements,
                         t.input_slots, t.flush_rows, t.half_sums, t.areas);
    add_column_members(all, t.columns);
    return all;
  }

  [[nodiscard]] Range units_of_core(const Candidate& candidate, std::int64_t core) const override {
    const Tiling& t = tiling_of(candidate);
    if (t.schedule == kColumns) return outer_range_of(t.columns, t.deal, core);
    if (t.schedule == kSplit && core == 0) return {0, i64(t.dims.rows)};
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
};

}  // namespace

const OpPlanner& planner() {
  static const Planner kPlanner;
  return kPlanner;
}

Dims dims_of(const Problem& problem) {
  const Slabs slabs = slabs_of(problem.shape(), axes_of(problem, "axes"));
  return {slabs.outer, slabs.length, static_cast<std::uint64_t>(size_bytes(problem.dtype())),
          slabs.inner};
}

Shape output_shape(const Problem& problem) {
  const Range axes = axes_of(problem, "axes");
  Shape shape = problem.shape();
  const auto gap = shape.erase(shape.begin() + axes.begin, shape.begin() + axes.end);
  shape.insert(gap, problem.attrs.integer("keepdims") * axes.size(), 1);
  return shape;
}

}  // namespace tiletune::mean
