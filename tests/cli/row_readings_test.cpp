// The rows of reductions, norms and language models become just the problem that they describe.
#include <gmock/gmock.h>

#include "base/text.h"
#include "readers/profiles/task_problem.h"

namespace tiletune::test {
namespace {

// Each is "SHAPE[/TYPE[/FORMAT]]", of FLOAT and ND unless it says otherwise, or "-" if absent.
std::vector<Task::Operand> operands_in(std::string_view text) {
  std::vector<Task::Operand> all;
  for (const std::string_view one : split(trim(text), " ")) {
    const std::vector<std::string_view> parts = split(one, "/");
    const bool has_extents = one != "-" && parts[0] != "scalar";
    all.push_back({has_extents ? parse_shapes(parts[0], true)[0] : Shape{},
                   one == "-" ? "DT_UNDEFINED" : std::string(parts.size() > 1 ? parts[1] : "FLOAT"),
                   std::string(parts.size() > 2 ? parts[2] : "ND")});
  }
  return all;
}

// Of "TYPE: INPUTS > OUTPUTS": "op shape dtype attrs (assumed)", or the reason why there is none.
std::string problem_in(std::string_view row) {
  const std::vector<std::string_view> parts = split(row, ":>");
  try {
    const WorkloadRow made =
        problem_of({std::string(parts[0]), "", operands_in(parts[1]), operands_in(parts[2])});
    const ProblemText& text = made.problem;
    return fmt::format("{} {} {} {} ({})", text.op, text.shape, text.dtype,
                       fmt::join(text.attrs, " "), fmt::join(made.assumed, ", "));
  } catch (const InputError& error) {
    return error.what();
  }
}

void expect_problems(const std::vector<std::pair<const char*, const char*>>& rows) {
  for (const auto& [row, problem] : rows)
    EXPECT_THAT(problem_in(row), testing::HasSubstr(problem)) << row;
}

TEST(RowReadings, ReducedAxesAreThoseThatTheResultLacks) {
  expect_problems(
      {{"ReduceSum: 32x256x169 2/INT64 > 256", "reduce_sum_op 32x256x169 f32 axes=0:2 ()"},
       {"ReduceSum: 32x4096 1/INT64 > 1x4096", "axes=0 keepdims=1 ()"},
       {"ReduceSumD: 8x8x5 > 8x5", "axes=1 (axes)"},
       {"ReduceSumD: 8x8x5 > 1x8x5", "axes=0 keepdims=1 ()"},
       {"ReduceSumD: 9x1x7 > 9x7", "axes=1 ()"},
       {"ReduceSumD: 9x7 > scalar", "axes=0:1 ()"},
       {"ReduceSumD: 9x7x5 > 5x9", "no axes of its input reduce to it"},
       {"ReduceMeanD: 4x16x32 > 16", "reduce_mean_op 4x16x32 f32 axes=0:2 ()"},
       {"SquareSumV2: 9x7 > 1x1 9x7", "saves_squares=1"},
       {"LpNormReduceV2: 900 > scalar", "p=2 axes=0 root=0 (p)"},
       {"ArgMaxWithValue: 9x4x70 > 9x4/INT32 9x4", "axes=2 to=i32 saves_value=1 ()"},
       {"ReduceAll: 9x7/BOOL 1/INT64 > 9/BOOL", "reduce_all_op 9x7 bool axes=1"}});
}

TEST(RowReadings, ATypeMayStandForItsTwinWithAFinalD) {
  expect_problems({{"ApplyRMSProp: 9 9 9 1 9 > 9 9 9", "rms_prop 9:9:9:1:1:1:1:9 f32"},
                   {"ApplyRMSProp: 9 9 9 > 9 9 9", "an operand is missing"}});
}

TEST(RowReadings, BlockedFormatsGiveStoredAxes) {
  expect_problems(
      {{"ReduceSumD: 3x5x16x16/FLOAT/FRACTAL_NZ > 80", "axes=0:3 (no padding)"},
       {"ReduceSumD: 3x5x16x16/FLOAT/FRACTAL_NZ > 48", "axes=1:2 (no padding)"},
       {"BiasAddGrad: 3x5x16x16/FLOAT/FRACTAL_NZ > 48", "axes=1:2 ()"},
       {"BiasAddGrad: 3x5x16x16/FLOAT/FRACTAL_NZ > 40", "no axis holds just its 40 channels"},
       {"ReduceMaxD: 2x3x7x7x16/FLOAT/NC1HWC0 > 2x3x1x1x16/FLOAT/NC1HWC0", "axes=2:3 keepdims=1"},
       {"ReduceMaxD: 2x3x7x7x16/FLOAT/NC1HWC0 > 2x1x7x7x16/FLOAT/NC1HWC0", "blocked format"},
       {"SoftmaxV2: 2x3x5x16x16/FLOAT/FRACTAL_NZ > 2x3x5x16x16/FLOAT/FRACTAL_NZ",
        "softmax_op 2x3x5x16x16 f32 axes=1:4 (axes, no padding)"},
       {"LayerNorm: 3x5x16x16/FLOAT/FRACTAL_NZ 48 48 > 3x5x16x16/FLOAT/FRACTAL_NZ 80x1 80x1",
        "saves=variance saved_type=f32 axes=0:3"},
       {"LayerNorm: 3x5x16x16/FLOAT/FRACTAL_NZ 40 40 > 3x5x16x16/FLOAT/FRACTAL_NZ 80x1 80x1",
        "padded"},
       {"LayerNormV3: 3x5x16x16/FLOAT/FRACTAL_NZ 48 48 > 80x48 80x1 80x1", "it mixes"}});
}

TEST(RowReadings, ChannelsAreWhereTheFormatSays) {
  expect_problems(
      {{"BNInfer: 2x7x7x7/FLOAT/NCHW 7 7 7 7 > 2x7x7x7", "axes=0:2:3 (eps)"},
       {"BNInfer: 2x7x7x7/FLOAT/NHWC 7 7 7 7 > 2x7x7x7", "axes=0:1:2 (eps)"},
       {"BNInfer: 2x7x7x7 7 7 7 7 > 2x7x7x7", "axes=0:2:3 (eps, axes)"},
       {"BNTrainingReduce: 2x3x7x7x16/FLOAT/NC1HWC0 > 1x3x1x1x16 1x3x1x1x16", "axes=0:2:3 ()"},
       {"BNTrainingUpdateV2: 2x3x7 3 3 3 3 > 2x3x7 3 3", "running=none"},
       {"BNTrainingUpdateV3: 2x3x7 3 3 3 3 > 2x3x7 3 3 3 3", "running=started momentum=1"},
       {"FusionOp_BNTrainingUpdate_Add_ReLUV2: 2x3x8 3 3 3 3 3 3 2x3x8 > 3 3 3 3 2x3x8 6/UINT8",
        "activation=relu_with_mask has_residual=1"},
       {"BatchNormV3: 2x3x7/FLOAT16 3 3 3 3 > 2x3x7/FLOAT16 3 3 3 3", "batch_norm_train"},
       {"BatchNorm: 2x3x7 3 3 - - > 2x3x7 3 3 3 3 1", "running=started"},
       {"BatchNormGradV3: 2x3x7 2x3x7 3 3 3 3 3 > 2x3x7 3 3",
        "batch_norm_grad 2x3x7:2x3x7:3:3:3 "}});
}

TEST(RowReadings, ANormKeepsItsStatisticsAndItsTypes) {
  expect_problems({{"LayerNorm: 9x70 70 70 > 9x70 9x1 9x1", "layernorm 9x70"},
                   {"LayerNormV3: 9x70 70 70 > 9x70 9x1 9x1", "saves=rstd"},
                   {"LayerNormV4: 9x70 1/INT32 - - > 9x70 9x1 9x1", "has_gamma=0 has_beta=0"},
                   {"RmsNorm: 9x70/FLOAT16 70 > 9x70/FLOAT16 9x1", "rms_norm 9x70:70 f16:f32"},
                   {"GemmaRmsNorm: 9x70 70 > 9x70 9x1", "adds_one=1"},
                   {"LayerNormGradV3: 9x70 9x70 9x1 9x1 70 > 9x70 70 70", "given=rstd"},
                   {"LayerNormBetaGammaBackprop: 9x70 9x70 9x1 9x1 > 70 70", "gives_dx=0"},
                   {"GroupNormSilu: 2x16x8 16 16 > 2x16x8 2x4 2x4",
                    "groups=4 activation=silu (eps, activation)"},
                   {"GroupNormGrad: 2x16x8 2x4 2x4 2x16x8 16 > 2x16x8 16 16", "ours gives only dx"},
                   {"InstanceNorm: 2x5x8 5 5 > 2x5x8 2x5x1 2x5x1", "instance_norm"},
                   {"L2Normalize: 9x70 > 9x70", "l2norm 9x70"}});
}

TEST(RowReadings, LanguageOpsKeepTheirOptionalTensors) {
  expect_problems(
      {{"AddRmsNormBias: 9x70 9x70 70 - > 9x70 9x1 9x70", "has_beta=0"},
       {"AddRmsNormCast: 9x70/BF16 9x70/BF16 70/BF16 > 9x70 9x70/BF16 9x1 9x70/BF16",
        "saves_f32=1"},
       {"AddLayerNorm: 9x70 9x70 70 70 70 > 9x70 9x1 9x1 9x70", "has_bias=1"},
       {"AddRmsNormQuant: 9x70 9x70 70 70 - 70/INT32 - > 9x70/INT8 9x70/INT8 9x70",
        "has_x2=1 has_offset=1 has_beta=0"},
       {"AddRmsNormQuant: 9x70 9x70 70 70 70 > 9x70/INT8 9x70/INT8 9x70", "quantises twice"},
       {"AddRmsNormDynamicQuant: 9x70 9x70 70 70 - > 9x70/INT8 1/INT8 9x70 9 1", "has_smooth=1"},
       {"SwiGlu: 8x70 > 4x70", "axis=-2 ()"},
       {"SwiGluGrad: 8x35 8x70 > 8x70", "axis=-1 ()"},
       {"GeGluV2: 8x70 > 8x35 8x35", "saves_gelu=1"},
       {"ApplyRotaryPosEmb: 1x9x8x64 1x9x2x64 1x9x1x64 1x9x1x64 > 1x9x8x64 1x9x2x64",
        "apply_rotary 1x9x8x64:1x9x2x64:1x9x1x64:1x9x1x64"},
       {"RotaryPositionEmbeddingGrad: 9x4x8 9x1x8 9x1x8 9x4x8 > 9x4x8 9x1x8 9x1x8", "cos and sin"},
       {"Quantize: 2x5x7 5 5/INT32 > 2x5x7/UINT8", "quantize 2x5x7:5x1:5x1"},
       {"AscendQuant: 9x70/FLOAT16 > 9x70/INT8", "quantize 9x70:1:1"},
       {"AscendAntiQuantV2: 9x70/INT8 70 - > 9x70/FLOAT16", "has_offset=0 to=f16 subtracts=0"},
       {"DynamicQuant: 9x70/FLOAT16 - - > 9x70/INT8 9", "has_smooth=0"},
       {"DequantSwigluQuant: 9x70/INT32 70 9 - 1x35 - - > 9x35/INT8 9",
        "dequantizes=1 has_smooth=1"},
       {"DequantSwigluQuant: 9x70/INT32 4x70 9 - - - 4/INT64 > 9x35/INT8 9", "each expert"}});
}

}  // namespace
}  // namespace tiletune::test
