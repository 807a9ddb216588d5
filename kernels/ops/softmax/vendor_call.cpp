#include "kernels/ops/softmax/vendor_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "kernels/ascendc/host/softmax.h"

namespace tiletune::vendor {
namespace {

namespace host = ascendc::host;
using rows::Call;

host::Extents extents_of(const Call& v) { return {v.M, v.K, 32 / v.E, 32 / v.E, v.has_registers}; }

class SoftMaxRule : public rows::VendorCall {
 public:
  SoftMaxRule() {
    function = "SoftMax";
    longest_row = ascendc::lib::softmax::kLongestRow;
  }

  SizeRange sizes(const Call& v) const override {
    return {used_bytes(v, 1), host::softmax_sizes(extents_of(v)).max_bytes};
  }
  TempNeed answer(const Call& v) const override { return host::softmax_need(extents_of(v)); }
  std::int64_t used_bytes(const Call& v, std::int64_t r) const override {
    // In registers it takes all rows at once, whatever the rounds of its tiling.
    if (v.has_registers) return host::softmax_sizes(extents_of(v)).min_bytes;
    return host::softmax_sizes(extents_of(v.on(r))).max_bytes;
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    const std::int64_t rows = host::softmax_split(extents_of(v), bytes).rows();
    if (!v.has_registers) return rows;
    return bytes < used_bytes(v, v.M) ? 0 : std::max<std::int64_t>(rows, 1);
  }
  std::int64_t row_steps(const Call& v) const override { return v.K >= 192 ? 6 : 0; }

  Fields fields(const Call& v, const rows::Rounds& rounds) const override {
    constexpr std::array kNames{"srcM",      "srcK",       "srcSize",       "outMaxM",
                                "outMaxK",   "outMaxSize", "splitM",        "splitK",
                                "splitSize", "reduceM",    "reduceK",       "reduceSize",
                                "rangeM",    "tailM",      "tailSplitSize", "tailReduceSize"};
    const auto values = host::Split(extents_of(v), rounds.rows)
                            .tiling<std::array<std::int64_t, kNames.size()>, std::int64_t>();
    Fields fields;
    for (std::size_t i = 0; i < kNames.size(); ++i) fields.set(kNames[i], values[i]);
    return fields;
  }

  std::optional<Defect> tiling_defect(const Call& v, std::int64_t bytes) const override {
    if (v.has_registers && bytes < used_bytes(v, v.M))
      return Defect{
          "undersized",
          fmt::format(
              "on this chip it keeps all rows in the temp buffer at once; give at least {} B",
              with_commas(used_bytes(v, v.M)))};
    if (bytes < used_bytes(v, 1) || round_rows(v, bytes) != 0)
      return VendorCall::tiling_defect(v, bytes);
    return Defect{
        "empty",
        "the vendor halves the rows of a round down to none, and says nothing; call it on at "
        "most 8 rows"};
  }

  std::optional<Defect> kernel_defect(const Call& v, std::int64_t r) const override {
    if (v.has_registers || !ascendc::lib::softmax::cuts_repeats(r, v.H)) return std::nullopt;
    return Defect{"unsafe_repeat", "a repeat count passes 255 and is cut to 8 bits"};
  }
};

// The form with sums and maxima, which the caller keeps before the vendor's part of the temp
// buffer. A call is one round.
class SoftMaxBlockRule final : public SoftMaxRule {
 public:
  SoftMaxBlockRule() {
    function = "SoftMax (basic block)";
    knob = "basic_block";
  }

  // In registers it is the plain form again.
  bool exists_on(const Device& device) const override {
    return device.features().vector_registers == 0;
  }
  // Its repeat counts have 8 bits.
  std::int64_t most_rows(const Call& v) const override {
    if (v.H % 64 != 0 || v.H >= 2048 || v.H < 8 * v.E) return 0;
    return round_down(std::min(v.M, 255 * 64 / v.K), 8);
  }
  std::optional<Defect> kernel_defect(const Call& v, std::int64_t r) const override {
    if (most_rows(v) == v.M && r == v.M) return std::nullopt;
    return Defect{"refused",
                  "a basic block is one round of under 16,384 elements, in a multiple of 8 rows "
                  "that are multiples of 64, at least 256 B and under 2048 long"};
  }
  SizeRange sizes(const Call& v) const override { return {used_bytes(v, 0), used_bytes(v, 0)}; }
  std::int64_t used_bytes(const Call& v, std::int64_t) const override {
    return 4 * v.M * (16 + v.K + 64 + 1);
  }
  std::int64_t round_rows(const Call& v, std::int64_t bytes) const override {
    return bytes >= used_bytes(v, 0) ? v.M : 0;
  }
  std::int64_t row_steps(const Call& v) const override { return v.K >= 512 ? 6 : 0; }
};

}  // namespace

const rows::VendorCall& softmax_rule() {
  static const SoftMaxRule kRule;
  return kRule;
}

const rows::VendorCall& softmax_block_rule() {
  static const SoftMaxBlockRule kRule;
  return kRule;
}

}  // namespace tiletune::vendor
