#include <fmt/core.h>

#include "base/text.h"
#include "kernels/ascendc/host/norm/layernorm.h"
#include "kernels/ops/common/norm_calls.h"
#include "kernels/ops/layernorm/vendor_calls.h"

namespace tiletune::vendor {
namespace {

using namespace norm_calls;
using rows::Call;

// Its option is isReuseSource.
class LayerNormRule final : public rows::VendorCall {
 public:
  LayerNormRule() {
    function = "LayerNorm";
    option_name = "isReuseSource";
    option_kind = Option::kIfXMayBeDestroyed;
    uses_select = true;
  }

  bool option(const Problem& problem) const override {
    return problem.attrs.integer("reuse_source") != 0;
  }
  std::optional<Flaw> flaw(const Problem& problem) const override { return lost_eps(problem); }
  SizeRange sizes(const Call& v) const override { return range_of(layout(v).need()); }
  TempNeed answer(const Call& v) const override {
    return host::layernorm_need(
        host::Query({v.M, v.H}, 32 / v.E, v.option).with_registers(v.has_registers));
  }
  std::int64_t used_bytes(const Call& v, std::int64_t r) const override {
    return 4 * layout(v).used_floats(r);
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    return layout(v).units_in(bytes / 4 - layout(v).first_area());
  }
  std::int64_t row_steps(const Call&) const override { return 16; }

  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    return fields_of(host::layernorm_tiling(rows_of(v, rounds.sequence), v.option, rounds.rows,
                                            rounds.budget_bytes));
  }

  std::optional<Defect> tiling_defect(const Call& v, std::int64_t bytes) const override {
    if (bytes / 4 >= layout(v).first_area()) return VendorCall::tiling_defect(v, bytes);
    return Defect{
        "underflow",
        fmt::format("the budget does not hold the means and variances, the vendor's subtraction "
                    "wraps, and its layout lies outside the buffer; give at least {} B",
                    with_commas(sizes(v).min_bytes))};
  }

  std::optional<Defect> kernel_defect(const Call& v, std::int64_t) const override {
    if (v.K == v.H) return std::nullopt;
    return Defect{
        "unsafe_padding",
        fmt::format("the {} padding lanes of each row enter the variance, even if they are zero",
                    v.K - v.H)};
  }

 private:
  static host::MomentsLayout layout(const Call& v) {
    return host::layernorm_layout(rows_of(v), v.option);
  }
};

}  // namespace

const rows::VendorCall& layernorm_rule() {
  static const LayerNormRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
