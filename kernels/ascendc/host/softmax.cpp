#include <algorithm>

#include "kernels/ascendc/host/row_calls.h"

namespace tiletune::vendor {
namespace {

using rows::Call;

class SoftMaxRule final : public rows::VendorCall {
 public:
  SoftMaxRule() { longest_row = 16895; }

  SizeRange sizes(const Call& v) const override { return {used_bytes(v, 1), used_bytes(v, v.M)}; }
  std::int64_t used_bytes(const Call& v, std::int64_t r) const override {
    return 4 * r * (v.E + v.K + 64);
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    std::int64_t r = std::min(v.M, bytes / used_bytes(v, 1));
    if (r > 8 && r < v.M) r = round_down(r, 8);
    if (r <= 8 || v.M % 8 != 0 || v.K % 64 != 0) return r;
    while (v.M % r != 0) r -= 8;
    while (r * v.K >= 16384) r /= 2;
    return r;
  }
  std::int64_t row_steps(const Call& v) const override { return v.K >= 192 ? 6 : 0; }

  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    const std::int64_t r = rounds.rows, t = v.M % r;
    return {{"srcM", v.M},
            {"srcK", v.K},
            {"srcSize", v.M * v.K},
            {"outMaxM", v.M},
            {"outMaxK", v.E},
            {"outMaxSize", v.M * v.E},
            {"splitM", r},
            {"splitK", v.K},
            {"splitSize", r * v.K},
            {"reduceM", r},
            {"reduceK", v.E},
            {"reduceSize", r * v.E},
            {"rangeM", v.M / r},
            {"tailM", t},
            {"tailSplitSize", t * v.K},
            {"tailReduceSize", t * v.E}};
  }

  std::optional<Defect> tiling_defect(const Call& v, std::int64_t bytes) const override {
    if (bytes < used_bytes(v, 1) || round_rows(v, bytes) != 0)
      return VendorCall::tiling_defect(v, bytes);
    return Defect{
        "empty",
        "the vendor halves the rows of a round down to none, and says nothing; call it on at "
        "most 8 rows"};
  }

  std::optional<Defect> kernel_defect(const Call& v, std::int64_t r) const override {
    if (v.H <= longest_row && (r <= 255 || v.H < 128 || v.H >= 512)) return std::nullopt;
    return Defect{"unsafe_repeat", "a repeat count passes 255 and is cut to 8 bits"};
  }
};

}  // namespace

const rows::VendorCall& softmax_rule() {
  static const SoftMaxRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
