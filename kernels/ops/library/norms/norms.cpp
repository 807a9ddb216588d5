#include "kernels/ascendc/host/norm/batchnorm.h"
#include "kernels/ascendc/host/norm/deepnorm.h"
#include "kernels/ascendc/host/norm/layernorm_grad.h"
#include "kernels/ascendc/host/norm/layernorm_grad_beta.h"
#include "kernels/ascendc/host/norm/layernorm_rstd.h"
#include "kernels/ascendc/host/norm/welford.h"
#include "kernels/ascendc/lib/norm/batchnorm.h"
#include "kernels/ascendc/lib/norm/deepnorm.h"
#include "kernels/ascendc/lib/norm/layernorm_grad.h"
#include "kernels/ascendc/lib/norm/layernorm_grad_beta.h"
#include "kernels/ascendc/lib/norm/layernorm_rstd.h"
#include "kernels/ascendc/lib/norm/welford_finalize.h"
#include "kernels/ascendc/lib/norm/welford_update.h"
#include "kernels/ops/library/norms/definitions.h"
#include "kernels/ops/library/norms/norms.asc.h"
#include "planner/patterns/rows/descriptor.h"

namespace tiletune::call::norms {
namespace {

constexpr const char* kHeader = "kernels/ops/library/norms/norms.asc.h";
constexpr DType kWide = DType::kF32;
constexpr Interval kVariances{0.1, 4};

Tensor gamma_of(Extent extent) { return {.name = "gamma", .extent = extent, .neutral = 1}; }
Tensor beta_of(Extent extent) { return {.name = "beta", .extent = extent, .neutral = 0}; }

Parameter basic_block() { return switch_of("basic_block", "vendor's isBasicBlock"); }
Parameter samples(const char* meaning) {
  return {.name = "samples", .meaning = meaning, .most = 1 << 24, .fallback = 8};
}

const char* lost_eps(const Tile& tile) {
  return in_tensor_type(tile, "eps") > 0 ? nullptr
                                         : "it takes eps in the type of x, which makes it 0";
}

Op deepnorm() {
  return TILETUNE_CALL_OP(kHeader, DeepNorm, half, float)(
      {.name = "deepnorm",
       .summary = "Normalises each row of alpha * x + gx",
       .function = lib::norm::kDeepNorm,
       .attributes = {basic_block(),
                      {.name = "alpha",
                       .meaning = "weight of x",
                       .kind = Parameter::Kind::kPositiveReal,
                       .fallback = 1.0},
                      rows::eps_attribute()},
       .signature = {.split = kRows,
                     .inputs = {{"x"}, {"gx"}, gamma_of(kPerColumn), beta_of(kPerColumn)},
                     .outputs = {{"y"}, {"mean", kPerRow}, {"variance", kPerRow}}},
       .adjust = [](const Setting& s,
                    Signature& signature) { signature.grain = s.is_set("basic_block") ? 8 : 1; },
       .need = [](const Tile& t) { return host::deepnorm_need(t, t.is_set("basic_block")); },
       .limit =
           [](const Tile& t) {
             if (t.columns() == 1) return "a row of one element is never summed";
             if (t.is_set("basic_block") && t.columns() != t.pitch())
               return "basic_block takes no padded rows";
             return lost_eps(t);
           },
       .tiling =
           [](const Tile& t, std::uint32_t bytes) {
             DeepNormTiling tiling;
             AscendC::GetDeepNormTilingInfo(
                 ge::Shape({1, t.rows(), t.pitch()}), ge::Shape({1, t.rows(), t.columns()}), bytes,
                 t.element_bytes, t.reuses_source, t.is_set("basic_block"), tiling);
             return tiling;
           },
       .define = define_deepnorm,
       .examples = {"37x83", "48x128", "1x5"}});
}

bool has_narrow_gamma(const Setting& s) {
  return s.word("gamma_dtype") == "same" ? s.dtype() == DType::kF16
                                         : s.word("gamma_dtype") == "f16";
}

Op normalize() {
  return TILETUNE_CALL_OP(kHeader, Normalize, half, float)(
      {.name = "normalize",
       .summary = "Normalises each row by a given mean and variance",
       .function = lib::norm::kNormalize,
       .attributes = {choice_of("gamma_dtype", "type of gamma and beta", {"same", "f16", "f32"}),
                      rows::eps_attribute()},
       .rank = 2,
       .signature = {.split = kRows,
                     .inputs = {{"x"},
                                {"mean", kPerRow, kWide},
                                {"variance", kPerRow, kWide, kVariances},
                                gamma_of(kPerColumn),
                                beta_of(kPerColumn)},
                     .outputs = {{"y"}, {"rstd", kPerRow, kWide}}},
       .adjust =
           [](const Setting& s, Signature& signature) {
             if (!has_narrow_gamma(s))
               signature.inputs[3].dtype = signature.inputs[4].dtype = kWide;
           },
       .need = [](const Tile& t) { return host::normalize_need(t, has_narrow_gamma(t)); },
       .define = define_normalize,
       .examples = {"37x83", "16x128", "2x5"}});
}

Op layernorm_rstd() {
  return TILETUNE_CALL_OP(kHeader, LayerNormRstd, half, float)(
      {.name = "layernorm_rstd",
       .summary = "Normalises each row; also gives its mean and 1 / deviation",
       .function = lib::norm::kLayerNorm,
       .attributes = {rows::eps_attribute()},
       .rank = 2,
       .signature = {.split = kRows,
                     .inputs = {{"x"}, gamma_of(kPerColumn), beta_of(kPerColumn)},
                     .outputs = {{"y"}, {"mean", kPerRow, kWide}, {"rstd", kPerRow, kWide}}},
       .adjust =
           [](const Setting& s, Signature& signature) {
             // It multiplies padded rows in f16, where a chip that saturates loses NaN and
             // infinity.
             signature.inputs[0].is_finite =
                 s.dtype() == DType::kF16 && s.problem.shape().back() % 16 != 0;
           },
       .need = host::layernorm_rstd_need,
       .tiling =
           [](const Tile& t, std::uint32_t bytes) {
             LayerNormSeparateTiling tiling;
             AscendC::GetLayerNormNDTilingInfo(ge::Shape(t.dims), bytes, t.element_bytes, false,
                                               true, tiling);
             return tiling;
           },
       .define = define_layernorm_rstd,
       .examples = {"37x83", "16x128", "2x5"}});
}

// The vendor's would round the rows of a round up, beyond the temp buffer.
LayerNormGradTiling gradient_tiling(const Tile& t, std::int64_t bytes) {
  const host::NormRows rows = host::NormRows::of(t);
  if (t.in_registers()) return host::layernorm_grad_register_tiling(rows, t.reuses_source, bytes);
  const host::TempNeed need = host::layernorm_grad_need(t);
  const std::int64_t used = std::min(bytes, std::max(need.max_bytes, need.really_min_bytes));
  const std::int64_t fitting = host::layernorm_grad_rows_in(rows, t.reuses_source, used);
  const std::int64_t grain = host::layernorm_grad_grain(rows);
  const std::int64_t round_rows = fitting >= t.rows() ? t.rows()
                                  : fitting >= grain  ? round_down(fitting, grain)
                                                      : fitting;
  return host::layernorm_grad_tiling(rows, t.reuses_source, round_rows, used);
}

Op layernorm_grad() {
  return TILETUNE_CALL_OP(kHeader, LayerNormGrad, half, float)(
      {.name = "layernorm_grad",
       .summary = "Takes layernorm's gradient by x; also gives x normalised",
       .function = lib::norm::kLayerNormGrad,
       .attributes = {rows::eps_attribute()},
       .signature = {.split = kRows,
                     .inputs = {{"x"},
                                {"dy"},
                                {"mean", kPerRow, {}, {-1, 1}},
                                {"variance", kPerRow, {}, kVariances},
                                gamma_of(kPerColumn)},
                     .outputs = {{"dx"}, {"normalised"}}},
       .need = [](const Tile& t) { return host::layernorm_grad_need(t); },
       .limit = lost_eps,
       .tiling = gradient_tiling,
       .define = define_layernorm_grad,
       .examples = {"37x43", "136x16", "3x5"}});
}

Op layernorm_grad_beta() {
  return TILETUNE_CALL_OP(kHeader, LayerNormGradBeta, half, float)(
      {.name = "layernorm_grad_beta",
       .summary = "Takes layernorm's gradients by gamma and beta",
       .function = lib::norm::kLayerNormGradBeta,
       .signature = {.split = kColumns,
                     .inputs = {{"normalised"}, {"dy"}},
                     .outputs = {{"dgamma", kPerColumn}, {"dbeta", kPerColumn}}},
       .need = [](const Tile& t) { return host::layernorm_grad_beta_need(t); },
       .tiling =
           [](const Tile& t, std::uint32_t bytes) {
             return host::layernorm_grad_beta_tiling(host::NormRows::of(t), bytes);
           },
       .define = define_layernorm_grad_beta});
}

Op batchnorm() {
  return TILETUNE_CALL_OP(kHeader, BatchNorm, half, float)(
      {.name = "batchnorm",
       .summary = "Normalises a B x S x H tensor along B",
       .function = lib::norm::kBatchNorm,
       .attributes = {basic_block(), rows::eps_attribute()},
       .rank = 3,
       .signature = {.split = kColumns,
                     .inputs = {{"x"}, gamma_of(kPerRow), beta_of(kPerRow)},
                     .outputs = {{"y"}, {"mean", kPerColumn}, {"variance", kPerColumn}},
                     .only_first_axis_is_rows = true},
       .adjust =
           [](const Setting& s, Signature& signature) {
             if (!s.is_set("basic_block")) return;
             signature.grain = 64;
             signature.most_units = 2048 - 64;
           },
       .need = [](const Tile& t) { return host::batchnorm_need(t, t.is_set("basic_block")); },
       .limit =
           [](const Tile& t) {
             return t.is_set("basic_block") && t.rows() >= 256
                        ? "with basic_block it is wrong for a batch of 256 or more"
                        : lost_eps(t);
           },
       .tiling =
           [](const Tile& t, std::uint32_t bytes) {
             return host::batchnorm_tiling(host::Batch::of(t, t.is_set("basic_block")), bytes);
           },
       .define = define_batchnorm,
       .examples = {"13x7x16", "16x5x64", "1x1x16"}});
}

Op welford_update() {
  // Beyond this the squares overflow.
  constexpr Interval kDomain{-1e18, 1e18};
  return TILETUNE_CALL_OP(kHeader, WelfordUpdate, half, float)(
      {.name = "welford_update",
       .summary = "Takes a sample into each running mean and sum of squared deviations",
       .function = lib::norm::kWelfordUpdate,
       .attributes = {samples("samples that each mean then has")},
       .rank = 2,
       .signature = {.inputs = {{.name = "x", .domain = kDomain},
                                {.name = "mean", .dtype = kWide, .domain = kDomain, .neutral = 0},
                                {.name = "squares",
                                 .dtype = kWide,
                                 .usual = kVariances,
                                 .domain = {0, 1e36},
                                 .neutral = 0}},
                     .outputs = {{"new_mean", kMatrix, kWide}, {"new_squares", kMatrix, kWide}}},
       .need = host::welford_update_need,
       .define = define_welford_update,
       .examples = {"1x1003", "2x256", "1x3"}});
}

Op welford_finalize() {
  return TILETUNE_CALL_OP(kHeader, WelfordFinalize, float)(
      {.name = "welford_finalize",
       .summary = "Merges running means and squared deviations into one mean and variance",
       .function = lib::norm::kWelfordFinalize,
       .attributes = {samples("samples that each mean has")},
       .rank = 1,
       .signature = {.split = kWhole,
                     .inputs = {{"means"}, {.name = "squares", .usual = kVariances}},
                     .outputs = {{"mean", kSingle}, {"variance", kSingle}}},
       .need = host::welford_finalize_need,
       .define = define_welford_finalize,
       .examples = {"1000", "4232", "8"}});
}

}  // namespace
}  // namespace tiletune::call::norms

namespace tiletune::call {

std::vector<Op> norm_ops() {
  using namespace norms;
  return {deepnorm(),  normalize(),      layernorm_rstd(),  layernorm_grad(), layernorm_grad_beta(),
          batchnorm(), welford_update(), welford_finalize()};
}

}  // namespace tiletune::call
