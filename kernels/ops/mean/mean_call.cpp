#include <fmt/core.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/ascendc/host/sums.h"
#include "kernels/ops/mean/vendor_calls.h"
#include "planner/search/axes.h"

namespace tiletune::vendor {
namespace {

using rows::Call;

// Its option is to sum in f16. It works row by row, and has no tiling struct.
class MeanRule final : public rows::VendorCall {
 public:
  MeanRule() {
    function = "Mean";
    option_name = "f16 sums";
    has_rounds = false;
    sums_by_row = true;
  }

  bool option(const Problem& problem) const override {
    if (problem.attrs.text("acc_dtype") != "f16") return false;
    if (problem.dtype() == DType::kF16) return true;
    throw InputError("attribute 'acc_dtype'",
                     fmt::format("{} data cannot be summed in f16", name(problem.dtype())),
                     "Leave it at f32");
  }
  std::optional<Flaw> flaw(const Problem& problem) const override {
    if (!option(problem)) return std::nullopt;
    return Flaw{
        "an f16 sum overflows on the row (40000, 40000), and 2049 ones average to 0.99951; "
        "every candidate sums in f32",
        Field{"acc_dtype", "f16"}};
  }
  SizeRange sizes(const Call& v) const override { return {needed(v), needed(v)}; }
  std::int64_t used_bytes(const Call& v, std::int64_t) const override {
    return v.has_registers ? round_up(std::max(stated(v), needed(v)), 32) : needed(v);
  }
  std::int64_t round_rows(const Call& v, std::int64_t) const override { return v.M; }
  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    return {{"outter", v.M}, {"inner", v.K}, {"n", v.H}, {"temp_bytes", rounds.budget_bytes}};
  }
  std::int64_t row_steps(const Call&) const override { return 12; }

  Cycles row_drain_cycles(const Call& v, const Device& device) const override {
    if (v.has_registers) return 0;
    const auto drain = [&](CostClass which) { return device.cost(which).drain_cycles; };
    const Cycles sum = drain(CostClass::kRepeatSum);
    if (!widens(v)) return v.narrow || v.H <= 64 ? 0 : 2 * sum;
    return (v.H > 64 ? 2 : 1) * sum + 2 * drain(CostClass::kCast) + drain(CostClass::kMul);
  }

  TempSizes temp_sizes(const Problem& problem, const Call& v, const Device& device,
                       Budget budget) const override {
    const std::int64_t safe = std::max(stated(v), needed(v));
    TempSizes answer{{safe, safe}, {stated(v), stated(v)}, 1, 0, {}, {}};
    answer.warnings = warnings(problem, v, device, budget);
    if (!budget) return answer;
    // The vendor's live_nodes is no guide here, and the number of rows plays no part.
    const std::uint64_t element_bytes = size_bytes(problem.dtype());
    answer.max_tile_elements =
        largest_passing(device.ub_bytes / i64(element_bytes), [&](std::uint64_t length) {
          return needed({{1, length, 1, element_bytes, 0}, v.option, v.has_registers}) <= *budget;
        });
    return answer;
  }

  StockPlan plan(const Problem& problem, const Call& v, const Device& device,
                 Budget budget) const override {
    const char* status = budget.value_or(stated(v)) < needed(v) ? "undersized" : "ok";
    return {Fields{{"min_bytes", stated(v)},
                   {"max_bytes", stated(v)},
                   {"outter", v.M},
                   {"inner", v.K},
                   {"n", v.H},
                   {"maxLiveNodeCount", 1},
                   {"extraBuffer", 0},
                   {"needed_bytes", needed(v)}},
            wraps(v) ? "overflow" : status, warnings(problem, v, device, budget)};
  }

 private:
  static bool widens(const Call& v) { return v.narrow && !v.option; }
  static std::int64_t lanes(const Call& v) { return v.option ? 128 : 64; }
  static ascendc::host::TempNeed need(const Call& v) {
    const ascendc::host::Query query({v.has_registers ? v.M : 1, v.H}, v.narrow ? 2 : 4);
    return ascendc::host::mean_need(query.with_registers(v.has_registers), v.option ? 2 : 4);
  }
  static std::int64_t stated(const Call& v) { return need(v).min_bytes; }
  static std::int64_t needed(const Call& v) { return need(v).really_min_bytes; }
  static bool wraps(const Call& v) { return std::max(v.H + lanes(v) - 1, stated(v)) > UINT32_MAX; }

  static std::vector<std::string> warnings(const Problem& problem, const Call& v,
                                           const Device& device, Budget budget) {
    std::vector<std::string> all;
    if (wraps(v))
      all.emplace_back("the vendor computes in 32 bits, and its size overflows for rows this long");
    if (stated(v) < needed(v))
      all.push_back(fmt::format(
          "the vendor's size of {} B is undersized: it counts {}, and the kernel uses {} B",
          with_commas(stated(v)),
          v.has_registers ? "the partial sums of one row" : "partial sums, not their bytes",
          with_commas(needed(v))));
    if (budget && *budget < needed(v))
      all.push_back(
          fmt::format("the budget is too small: the kernel uses {} B", with_commas(needed(v))));
    if (v.option) all.emplace_back("f16 sums are coarse, and overflow once a row adds up to 65504");
    if (problem.attrs.integer("reuse_source") != 0)
      all.emplace_back("reuse_source saves nothing for mean");
    const std::int64_t elements = v.M * v.K + round_up(v.M, v.E);
    warn_if_beyond_ub(device, elements * size_bytes(problem.dtype()), needed(v), all);
    return all;
  }
};

}  // namespace

const rows::VendorCall& mean_rule() {
  static const MeanRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
