#include "planner/rows/stock_rule.h"

#include <fmt/core.h>

#include "base/text.h"
#include "planner/size_table.h"

namespace tiletune::rows {
namespace {

// In the letters of the vendor's rules.
struct Letters {
  explicit Letters(const Call& call)
      : M(i64(call.dims.rows)),
        H(i64(call.dims.length)),
        K(i64(padded_length(call.dims))),
        E(i64(block_elements(call.dims))),
        narrow(E == 16),
        areas(call.kind == kRmsNorm           ? (narrow ? 2 : 1)
              : !narrow && call.reuses_source ? 2
                                              : 3),
        base(call.kind == kLayerNorm && narrow ? 2 * round_up(M, 8) : 0) {}

  std::int64_t M, H, K, E;
  bool narrow;
  std::int64_t areas;  // of a round's size, in the temp buffer of a norm
  std::int64_t base;   // floats before them
};

std::int64_t softmax_round_rows(const Letters& v, std::int64_t floats) {
  std::int64_t r = std::min(v.M, floats / (v.E + v.K + 64));
  if (r > 8 && r < v.M) r = round_down(r, 8);
  if (r <= 8 || v.M % 8 != 0 || v.K % 64 != 0) return r;
  while (v.M % r != 0) r -= 8;
  while (r * v.K >= 16384) r /= 2;
  return r;
}

Fields layernorm_fields(const Letters& v, std::int64_t r, std::int64_t floats) {
  const std::int64_t m = round_up(v.M, 8), n = r * v.K, t = v.M % r;
  return {{"inputXSize", v.M * v.K},
          {"meanVarSize", v.M},
          {"numberOfTmpBuf", v.areas},
          {"meanTmpTensorPos", 0},
          {"meanTmpTensorSize", m},
          {"varianceTmpTensorPos", m},
          {"varianceTmpTensorSize", m},
          {"tmpBufSize", floats},
          {"oneTmpSize", n},
          {"firstTmpStartPos", v.base},
          {"secondTmpStartPos", v.base + n},
          {"thirdTmpStartPos", v.base + 2 * n},
          {"loopRound", v.M / r},
          {"inputRoundSize", n},
          {"inputTailSize", t * v.K},
          {"inputTailPos", (v.M - t) * v.K},
          {"meanVarRoundSize", r},
          {"meanVarTailSize", t},
          {"meanVarTailPos", v.M - t},
          {"bshCurLength", n},
          {"bsCurLength", r},
          {"lastDimValueBack", to_decimal(1.0F / static_cast<float>(v.H))}};
}

Fields rmsnorm_fields(const Letters& v, std::int64_t r) {
  const std::int64_t t = v.M % r;
  return {{"reciprocalOfHLength", to_decimal(1.0F / static_cast<float>(v.H))},
          {"mainBshLength", r * v.K},
          {"mainBsLength", r},
          {"mainBsLengthAlign", round_up(r, 8)},
          {"loopRound", v.M / r},
          {"inputTailPos", (v.M - t) * v.K},
          {"tailBshLength", t * v.K},
          {"tailBsLength", t}};
}

Fields softmax_fields(const Letters& v, std::int64_t r) {
  const std::int64_t t = r == 0 ? 0 : v.M % r;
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
          {"rangeM", r == 0 ? 0 : v.M / r},
          {"tailM", t},
          {"tailSplitSize", t * v.K},
          {"tailReduceSize", t * v.E}};
}

std::optional<Defect> tiling_defect(const Call& call, std::int64_t budget_bytes) {
  const std::int64_t least = stock_sizes(call).min_bytes;
  if (call.basic_block && !allows_basic_block(call))
    return Defect{
        "refused",
        "basic_block needs rows in multiples of 64 and under 2048, and a multiple of 8 of them"};
  if (budget_bytes / 4 < Letters(call).base)
    return Defect{
        "underflow",
        fmt::format("the budget does not hold the means and variances, the vendor's subtraction "
                    "wraps, and its layout lies outside the buffer; give at least {} B",
                    with_commas(least))};
  if (stock_round_rows(call, budget_bytes) != 0) return std::nullopt;
  if (call.kind == kRmsNorm)
    return Defect{"refused",
                  fmt::format("the vendor refuses a budget under {} B", with_commas(least))};
  return Defect{
      "empty",
      budget_bytes < least
          ? fmt::format("not one row fits, and the vendor says nothing; give at least {} B",
                        with_commas(least))
          : "the vendor halves the rows of a round down to none, and says nothing; call it on at "
            "most 8 rows"};
}

}  // namespace

Call call_of(const Problem& problem) {
  const Kind kind = kind_of(problem);
  return {kind, dims_of(problem), problem.attrs.integer("reuse_source") != 0,
          kind == kRmsNorm && problem.attrs.integer("basic_block") != 0};
}

SizeRange stock_sizes(const Call& call) {
  const Letters v(call);
  if (call.kind == kSoftmax) return {4 * (v.E + v.K + 64), 4 * v.M * (v.E + v.K + 64)};
  if (call.kind == kRmsNorm)
    return {4 * (v.areas * v.K + 8), 4 * (v.areas * v.M * v.K + round_up(v.M, v.E))};
  return {4 * v.areas * v.K + 8 * round_up(v.M, 8), 4 * v.areas * v.M * v.K + 8 * round_up(v.M, 8)};
}

bool allows_basic_block(const Call& call) {
  const Letters v(call);
  return call.kind == kRmsNorm && v.K % 64 == 0 && v.K < 2048 && v.M % 8 == 0;
}

std::int64_t stock_round_rows(const Call& call, std::int64_t budget_bytes) {
  const Letters v(call);
  const std::int64_t floats = budget_bytes / 4;
  if (call.kind == kSoftmax) return softmax_round_rows(v, floats);
  if (call.kind == kLayerNorm)
    return floats < v.base ? v.M : std::min(v.M, (floats - v.base) / v.areas / v.K);
  const std::int64_t r = largest_passing(
      v.M, [&](std::int64_t rows) { return v.areas * rows * v.K + round_up(rows, 8) <= floats; });
  return !call.basic_block ? std::min<std::int64_t>(r, 255) : r >= 8 ? round_down(r, 8) : r;
}

std::optional<Defect> kernel_defect(const Call& call, std::int64_t round_rows) {
  const Letters v(call);
  if (call.kind == kLayerNorm && v.K != v.H)
    return Defect{
        "unsafe_padding",
        fmt::format("the {} padding lanes of each row enter the variance, even if they are zero",
                    v.K - v.H)};
  if (call.kind == kRmsNorm && v.H == 1)
    return Defect{"unsafe_length", "the sum of a row of one element is never written"};
  if (call.kind == kSoftmax && (v.H >= 16896 || (round_rows > 255 && v.H >= 128 && v.H < 512)))
    return Defect{"unsafe_repeat", "a repeat count passes 255 and is cut to 8 bits"};
  return std::nullopt;
}

Fields stock_fields(const Call& call, std::int64_t sequence, std::int64_t round_rows,
                    std::int64_t budget_bytes) {
  const Letters v(call);
  if (call.kind == kSoftmax) return softmax_fields(v, round_rows);
  Fields fields{{"bLength", v.M / sequence},
                {"sLength", sequence},
                {"hLength", v.K},
                {"originalHLength", v.H}};
  for (const Field& field : call.kind == kRmsNorm
                                ? rmsnorm_fields(v, round_rows)
                                : layernorm_fields(v, round_rows, budget_bytes / 4))
    fields.set(field.name, field.value);
  return fields;
}

StockPlan plan_call(const Problem& problem, Budget budget) {
  const Call call = call_of(problem);
  const SizeRange sizes = stock_sizes(call);
  const std::int64_t bytes = budget.value_or(sizes.max_bytes);
  StockPlan plan{std::nullopt, "ok", {}};
  warn_if_wrapped(sizes, plan.warnings);
  std::optional<Defect> defect = tiling_defect(call, bytes);
  if (!defect) {
    const Shape& shape = problem.shape();
    const bool is_plain = shape.size() >= 2 && shape.back() == i64(call.dims.length);
    plan.tiling = {{"min_bytes", sizes.min_bytes}, {"max_bytes", sizes.max_bytes}};
    const std::int64_t round_rows = stock_round_rows(call, bytes);
    for (const Field& field : stock_fields(
             call, is_plain ? shape[shape.size() - 2] : i64(call.dims.rows), round_rows, bytes))
      plan.tiling->set(field.name, field.value);
    defect = kernel_defect(call, round_rows);
    if (!defect && call.dims.rows * padded_length(call.dims) > UINT32_MAX)
      defect = {"overflow", "the vendor's fields have 32 bits"};
  }
  if (defect) {
    plan.status = defect->status;
    plan.warnings.push_back(fmt::format("stock is {}: {}", defect->status, defect->cause));
  }
  return plan;
}

}  // namespace tiletune::rows
