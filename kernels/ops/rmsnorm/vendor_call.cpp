#include "kernels/ops/rmsnorm/vendor_call.h"

#include <fmt/core.h>

#include "base/text.h"
#include "kernels/ascendc/host/norm/rmsnorm.h"
#include "kernels/ops/common/norm_calls.h"

namespace tiletune::vendor {
namespace {

using namespace norm_calls;
using rows::Call;

// Its option is isBasicBlock.
class RmsNormRule final : public rows::VendorCall {
 public:
  RmsNormRule() {
    function = "RmsNorm";
    option_name = "isBasicBlock";
    option_kind = Option::kWhereItApplies;
    option_field = "basic_block";
  }

  bool option(const Problem& problem) const override {
    return problem.attrs.integer("basic_block") != 0;
  }
  // The basic block sums the padding too.
  bool option_for(const Call& v, bool pads_with_zeros) const override {
    return allows_basic_block(v) && (pads_with_zeros || v.K == v.H);
  }
  std::optional<Flaw> flaw(const Problem& problem) const override { return lost_eps(problem); }
  std::int64_t most_rows(const Call& v) const override {
    if (!v.option) return v.M;
    return allows_basic_block(v.on(8)) ? round_down(v.M, 8) : 0;
  }
  SizeRange sizes(const Call& v) const override {
    return range_of(host::rmsnorm_need(rows_of(v), false));
  }
  TempNeed answer(const Call& v) const override { return host::rmsnorm_need(rows_of(v), v.option); }
  std::int64_t used_bytes(const Call& v, std::int64_t r) const override {
    return host::rmsnorm_used_bytes(rows_of(v), r);
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    return host::rmsnorm_round_rows(rows_of(v), v.option, bytes);
  }
  std::int64_t row_steps(const Call& v) const override { return v.option ? 2 : 12; }

  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    return fields_of(host::rmsnorm_tiling(rows_of(v, rounds.sequence), rounds.rows));
  }

  std::optional<Defect> tiling_defect(const Call& v, std::int64_t bytes) const override {
    if (v.option && !allows_basic_block(v)) return kernel_defect(v, 0);
    if (round_rows(v, bytes) != 0) return std::nullopt;
    return Defect{"refused", fmt::format("the vendor refuses a budget under {} B",
                                         with_commas(sizes(v).min_bytes))};
  }

  std::optional<Defect> kernel_defect(const Call& v, std::int64_t) const override {
    if (const char* why = host::rmsnorm_need(rows_of(v), v.option).refusal)
      return Defect{"refused", why};
    if (v.H != 1 || v.has_registers) return std::nullopt;
    return Defect{"unsafe_length", "the sum of a row of one element is never written"};
  }

 private:
  static bool allows_basic_block(const Call& v) { return host::is_rmsnorm_basic_block(rows_of(v)); }
};

}  // namespace

const rows::VendorCall& rmsnorm_rule() {
  static const RmsNormRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
