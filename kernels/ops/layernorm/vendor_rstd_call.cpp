#include "kernels/ascendc/host/norm/layernorm_rstd.h"
#include "kernels/ops/common/norm_calls.h"
#include "kernels/ops/layernorm/vendor_calls.h"
#include "planner/search/axes.h"

namespace tiletune::vendor {
namespace {

using namespace norm_calls;
using rows::Call;

// The caller keeps the f32 means and 1/σ before the vendor's part of the temp buffer.
class LayerNormRstdRule final : public rows::VendorCall {
 public:
  LayerNormRstdRule() {
    function = "LayerNorm (rstd form)";
    knob = "rstd";
    needs_finite_padding = true;
  }

  bool works_in_place(const Call&) const override { return false; }
  SizeRange sizes(const Call& v) const override { return {used_bytes(v, 1), used_bytes(v, v.M)}; }
  std::int64_t used_bytes(const Call& v, std::int64_t r) const override {
    if (v.has_registers)
      return 8 * rows_of(v).statistic_floats() +
             round_up(host::layernorm_register_need({{v.M, v.H}, 32 / v.E}, true).min_bytes, 32);
    return 12 * rows_of(v).statistic_floats() + host::normalize_used_bytes(rows_of(v), v.narrow, r);
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    return largest_passing(v.M, [&](std::int64_t rows) { return used_bytes(v, rows) <= bytes; });
  }
  std::int64_t row_steps(const Call&) const override { return 20; }

  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    if (v.has_registers) return fields_of(host::layernorm_register_tiling(v.H));
    const std::int64_t own_bytes = 8 * rows_of(v).statistic_floats();
    return fields_of(host::layernorm_rstd_tiling(rows_of(v), rounds.rows,
                                                 used_bytes(v, rounds.rows) - own_bytes));
  }
};

}  // namespace

const rows::VendorCall& layernorm_rstd_rule() {
  static const LayerNormRstdRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
