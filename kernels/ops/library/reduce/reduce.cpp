#include "kernels/ascendc/host/reduce.h"

#include <algorithm>
#include <cmath>

#include "kernels/ascendc/host/sums.h"
#include "kernels/ascendc/lib/reduce/cumsum.h"
#include "kernels/ascendc/lib/reduce/reduce.h"
#include "kernels/ascendc/lib/reduce/sum.h"
#include "kernels/ascendc/lib/reduce/xor_sum.h"
#include "kernels/ops/library/reduce/reduce.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

constexpr const char* kReduceHeader = "kernels/ops/library/reduce/reduce.asc.h";

using Terms = std::vector<double>;

bool is_along_rows(const Setting& s) { return s.word("pattern") == "ar"; }

std::int64_t reduced_length(const Setting& s) {
  return s.problem.shape()[is_along_rows(s) ? 1 : 0];
}

Expected sum_of_terms(const Terms& terms) {
  Expected sum;
  for (const double term : terms) sum = {sum.value + term, sum.term + std::abs(term)};
  return sum;
}

Expected mean_of_terms(const Terms& terms) {
  const Expected sum = sum_of_terms(terms);
  const auto count = static_cast<double>(terms.size());
  return {sum.value / count, sum.term / count};
}

Expected product_of_terms(const Terms& terms) {
  double product = 1;
  for (const double term : terms) product *= term;
  return product;
}

bool has_nan(const Terms& terms) {
  return std::ranges::any_of(terms, [](double term) { return std::isnan(term); });
}
Expected largest_term(const Terms& terms) { return has_nan(terms) ? NAN : std::ranges::max(terms); }
Expected least_term(const Terms& terms) { return has_nan(terms) ? NAN : std::ranges::min(terms); }

// Near 1 or -1, so that no partial product overflows.
float bounded_factor(const Datum& d) {
  if (!std::isfinite(d.drawn)) return d.drawn;
  return std::copysign(std::exp2(4 * d.drawn / static_cast<float>(reduced_length(d))), d.drawn);
}

// Two lines in three have one element that decides the result: the last, or any.
bool decides_its_line(const Datum& d) {
  const std::int64_t line = is_along_rows(d) ? d.row : d.column, length = reduced_length(d);
  const std::int64_t chosen = line % 3 == 0 ? length - 1 : i64(scrambled(2, line) % length);
  return line % 3 != 1 && (is_along_rows(d) ? d.column : d.row) == chosen;
}

struct PatternOp {
  const char* name;
  const char* summary;
  ascendc::Interface function;
  host::TempNeed (*need)(const host::Query&, bool along_rows);
  Expected (*define)(const Terms&);
  float (*make)(const Datum&) = nullptr;
};

Descriptor by_pattern(const PatternOp& op) {
  return {.name = op.name,
          .summary = op.summary,
          .function = op.function,
          .attributes = {choice_of("pattern", "axis that is reduced: ar the last, ra the first",
                                   {"ar", "ra"})},
          .rank = 2,
          .signature = {.split = kRows,
                        .inputs = {{.name = "x", .make = op.make}},
                        .outputs = {{"y", kPerRow}}},
          .adjust =
              [op](const Setting& s, Signature& signature) {
                if (!is_along_rows(s)) {
                  signature.split = kColumns;
                  signature.outputs[0].extent = kPerColumn;
                } else if (op.need == host::reduce_sum_need) {
                  signature.most_units =
                      host::most_summed_rows(reduced_length(s), s.is_set("reuse_source"));
                }
              },
          .need = [op](const Tile& tile) { return op.need(tile, is_along_rows(tile)); },
          .limit =
              [op](const Tile& tile) {
                const bool has_ragged_bytes = tile.in_registers() && is_along_rows(tile) &&
                                              tile.element_bytes == 1 &&
                                              tile.pitch() != tile.columns();
                return has_ragged_bytes && op.define == least_term
                           ? "on this chip rows of bytes must be multiples of 32 B"
                           : nullptr;
              },
          .define = [op](Line& line) { line.out[0][0] = op.define(line.in[0]); },
          .is_exact = op.define == largest_term || op.define == least_term};
}

std::vector<Op> pattern_ops() {
  return {TILETUNE_CALL_OP(kReduceHeader, ReduceSum, float)(
              by_pattern({"reduce_sum", "Sums a matrix along one axis", lib::kReduceSum,
                          host::reduce_sum_need, sum_of_terms})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceMean, float)(
              by_pattern({"reduce_mean", "Averages a matrix along one axis", lib::kReduceMean,
                          host::reduce_sum_need, mean_of_terms})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceProd, float)(
              by_pattern({"reduce_prod", "Multiplies a matrix along one axis", lib::kReduceProd,
                          host::reduce_prod_need, product_of_terms, bounded_factor})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceMax, half, float)(
              by_pattern({"reduce_max", "Takes the largest value along one axis", lib::kReduceMax,
                          host::reduce_max_need, largest_term})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceMin, half,
                           float)(by_pattern({"reduce_min", "Takes the least value along one axis",
                                              lib::kReduceMin, host::reduce_max_need, least_term})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceAny, float, uint8_t)(
              by_pattern({"reduce_any", "Tells whether any flag along one axis is 1",
                          lib::kReduceAny, host::reduce_any_need, largest_term,
                          [](const Datum& d) { return decides_its_line(d) ? 1.0F : 0.0F; }})),
          TILETUNE_CALL_OP(kReduceHeader, ReduceAll, float, uint8_t)(
              by_pattern({"reduce_all", "Tells whether all flags along one axis are 1",
                          lib::kReduceAll, host::reduce_any_need, least_term,
                          [](const Datum& d) { return decides_its_line(d) ? 0.0F : 1.0F; }}))};
}

// The plain sum is within i16, and the hard one mostly is not.
Tensor xor_operand(const char* name) {
  return {.name = name, .usual = {-32768, 32767}, .make = [](const Datum& d) {
            return d.kind == DataKind::kHard ? d.drawn : d.drawn / 512;
          }};
}

void define_xor_sum(Line& line) {
  double sum = 0;
  for (std::size_t i = 0; i < line.in[0].size(); ++i)
    sum += static_cast<int>(line.in[0][i]) ^ static_cast<int>(line.in[1][i]);
  line.out[0][0] = std::clamp(sum, -32768.0, 32767.0);
}

void define_cumsum(Line& line) {
  Expected sum;
  for (std::size_t i = 0; i < line.in[0].size(); ++i)
    line.out[0][i] = sum = {sum.value + line.in[0][i], sum.term + std::abs(line.in[0][i])};
}

}  // namespace

std::vector<Op> reduce_ops() {
  std::vector<Op> ops = pattern_ops();
  ops.push_back(TILETUNE_CALL_OP(kReduceHeader, Sum, half, float)(
      {.name = "sum",
       .summary = "Sums each row",
       .function = lib::kSum,
       .signature = {.split = kRows,
                     .inputs = {{.name = "x", .usual = {-1, 1}}},
                     .outputs = {{"y", kPerRow}}},
       // A chip that saturates turns a partial f16 sum that is NaN into 0, and goes on.
       .adjust =
           [](const Setting& s, Signature& signature) {
             signature.inputs[0].is_finite = s.dtype() == DType::kF16;
           },
       .need = host::sum_need,
       .is_sized_by_elements = true,
       .define = [](Line& line) { line.out[0][0] = sum_of_terms(line.in[0]); },
       .narrow_roundings = 2}));
  ops.push_back(TILETUNE_CALL_OP(kReduceHeader, ReduceXorSum, int16_t)(
      {.name = "reduce_xor_sum",
       .summary = "Sums the exclusive or of two tensors",
       .function = lib::kReduceXorSum,
       .signature = {.split = kWhole,
                     .inputs = {xor_operand("x1"), xor_operand("x2")},
                     .outputs = {{"y", kSingle}}},
       .need = host::reduce_xor_sum_need,
       .define = define_xor_sum}));
  ops.push_back(TILETUNE_CALL_OP(kReduceHeader, CumSum, half, float)(
      {.name = "cumsum",
       .summary = "Takes running sums along one axis",
       .function = lib::kCumSum,
       .attributes = {switch_of("last_axis", "sums along rows, rather than down columns", 1)},
       .rank = 2,
       .signature = {.split = kRows, .inputs = {{.name = "x", .usual = {-1, 1}}}},
       .adjust =
           [](const Setting& s, Signature& signature) {
             signature.split = s.is_set("last_axis") ? kRows : kColumns;
           },
       .need = [](const Tile& tile) { return host::cumsum_need(tile, tile.is_set("last_axis")); },
       .has_rounds_in_registers = true,
       .define = define_cumsum,
       .examples = {"37x80", "128x32", "1x16"}}));
  return ops;
}

}  // namespace tiletune::call
