#include <algorithm>

#include "kernels/ascendc/host/reduce.h"
#include "kernels/ops/mean/vendor_calls.h"

namespace tiletune::vendor {
namespace {

using rows::Call;

// Pattern AR. Its option is isReuseSource, and it has no tiling struct.
class ReduceMeanRule final : public rows::VendorCall {
 public:
  ReduceMeanRule() {
    function = "ReduceMean";
    option_name = "isReuseSource";
    option_kind = Option::kIfXMayBeDestroyed;
    knob = "reduce_mean";
    has_rounds = takes_f16 = false;
  }

  bool exists_on(const Device& device) const override {
    return device.features().library_reductions;
  }
  std::int64_t most_rows(const Call& v) const override {
    // In registers it knows of no padding.
    if (v.has_registers) return v.K == v.H ? v.M : 0;
    return std::min(v.M, ascendc::host::most_summed_rows(v.H, v.option));
  }
  std::optional<Defect> kernel_defect(const Call& v, std::int64_t) const override {
    if (most_rows(v) == v.M) return std::nullopt;
    return Defect{"unsafe_rows", "an offset or a stride is wrong for this many rows"};
  }

  SizeRange sizes(const Call& v) const override { return {used_bytes(v, 0), used_bytes(v, 0)}; }
  std::int64_t used_bytes(const Call& v, std::int64_t) const override {
    const std::int64_t stated = ascendc::host::summed_rows_bytes(v.M, v.H, v.option);
    return v.has_registers ? std::max(stated, ascendc::folded_bytes(v.M, v.H, 4, true, v.option))
                           : stated;
  }
  std::int64_t round_rows(const Call& v, std::int64_t) const override { return v.M; }
  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    return {{"first", v.M},
            {"last", v.H},
            {"isReuseSource", v.option ? 1 : 0},
            {"temp_bytes", rounds.budget_bytes}};
  }
  std::int64_t row_steps(const Call& v) const override { return v.H > 128 ? 1 : 0; }
};

}  // namespace

const rows::VendorCall& reduce_mean_rule() {
  static const ReduceMeanRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
