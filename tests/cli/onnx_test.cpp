// Models are written in the ONNX project's text form. A weight lists one value, whatever its shape.
#define ONNX_ML 1
#define ONNX_NAMESPACE onnx
#include <gmock/gmock.h>
#include <onnx/defs/parser.h>

#include <fstream>
#include <random>

#include "base/files.h"
#include "readers/models/model_files.h"
#include "readers/models/onnx/model_file.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

onnx::ModelProto parsed(const std::string& graph, int opset = 17) {
  const std::string text = fmt::format(
      R"(<ir_version: 8, opset_import: ["" : {}, "com.microsoft" : 1]> model {})", opset, graph);
  onnx::ModelProto model;
  const auto status = onnx::OnnxParser::Parse(model, text.c_str());
  EXPECT_TRUE(status.IsOK()) << status.ErrorMessage();
  return model;
}

class Onnx : public testing::Test {
 protected:
  const std::string& saved(const std::string& bytes) {
    std::ofstream(path_, std::ios::binary) << bytes;
    return path_;
  }

  Workload read(const onnx::ModelProto& model, const ModelOptions& options = {}) {
    return read_onnx_model(saved(model.SerializeAsString()), options).value();
  }

  // "2 x add 4x8:8 f32". Nothing may be skipped but cube work.
  Lines problems(const std::string& graph, int opset = 17, const ModelOptions& options = {}) {
    const Workload workload = read(parsed(graph, opset), options);
    for (const Json& row : workload.skipped) EXPECT_THAT(text_of(row["reason"]), HasSubstr("cube"));
    Lines lines;
    for (const WorkloadRow& row : workload.rows) lines.push_back(row.count + " x " + row.title());
    return lines;
  }

  Lines skipped(const std::string& graph, int opset = 17) {
    Lines lines;
    for (const Json& row : read(parsed(graph, opset)).skipped)
      lines.push_back(text_of(row["problem"]) + ": " + text_of(row["reason"]));
    return lines;
  }

  std::string refusal(const std::string& bytes, const std::string& flags = "") {
    const Finished run = command("import " + saved(bytes) + flags);
    EXPECT_EQ(run.code, 2) << run.out;
    return run.err;
  }

 private:
  ScratchFolder folder_;
  std::string path_ = folder_ / "model.onnx";
};

// As PyTorch writes a block of an encoder before opset 17.
constexpr const char* kEncoderBlock = R"(
  (float[batch, sequence, 32] x) => (float[] y)
  <float[32] gamma = {1}, float[32] beta = {0}, float[32, 32] w = {0}, float two = {2},
   float eps = {0.00001}, float root = {1.4142135}, float one = {1}, float half = {0.5},
   int64[1] first = {0}, int64[1] third = {2}, int64[2] heads = {4, 8}> {
    mean = ReduceMean <axes = [-1]> (x)
    centered = Sub(x, mean)
    squares = Pow(centered, two)
    variance = ReduceMean <axes = [-1]> (squares)
    shifted = Add(variance, eps)
    deviation = Sqrt(shifted)
    standard = Div(centered, deviation)
    scaled = Mul(standard, gamma)
    normed = Add(scaled, beta)
    product = MatMul(normed, w)
    biased = Add(beta, product)
    quotient = Div(biased, root)
    error = Erf(quotient)
    raised = Add(error, one)
    doubled = Mul(biased, raised)
    active = Mul(doubled, half)
    extents = Shape(active)
    leading = Slice(extents, first, third)
    target = Concat <axis = 0> (leading, heads)
    split = Reshape(active, target)
    turned = Transpose <perm = [0, 2, 1, 3]> (split)
    y = Softmax <axis = 3> (turned)
  })";

TEST_F(Onnx, AnEncoderBlockBecomesItsFusedOps) {
  EXPECT_THAT(problems(kEncoderBlock, 11, {{{"batch", 2}, {"sequence", 9}}, DType::kF16}),
              ElementsAre("1 x layernorm 2x9x32 f16 eps=1e-05;axis=-1", "1 x add 32:2x9x32 f16",
                          "1 x gelu_op 2x9x32 f16", "1 x transpose 2x9x4x8 f16 perm=0:2:1:3",
                          "1 x softmax 2x4x9x8 f16 axis=-1"));
}

TEST_F(Onnx, AModelTunesToVerifiedWinners) {
  const Json report = json_of("tune " + saved(parsed(kEncoderBlock, 11).SerializeAsString()) +
                              " --dim batch=2 --dim sequence=9 --jobs 1");
  ASSERT_EQ(report["results"].size(), 5U);
  for (const Json& result : report["results"]) EXPECT_EQ(result["best"]["verified"], "full");
  ASSERT_EQ(report["skipped"].size(), 1U);
  EXPECT_EQ(report["skipped"][0]["problem"], "MatMul (1 call)");
}

TEST_F(Onnx, OpenDimensionsAreAskedForByName) {
  const std::string model = parsed(kEncoderBlock, 11).SerializeAsString();
  EXPECT_THAT(refusal(model, " --dim batch=1"),
              AllOf(HasSubstr("x is [batch, sequence, 32]"), HasSubstr("Add --dim sequence=N.")));
  EXPECT_THAT(refusal(model, " --dim batch=1 --dim length=3"),
              HasSubstr("--dim batch=N --dim sequence=N"));
  EXPECT_THAT(refusal(model, " --dim batch=1 --dim sequence=3 --dtype i8"), HasSubstr("--dtype"));
}

TEST_F(Onnx, ACacheMayBeEmptyAndADimensionASum) {
  onnx::ModelProto model = parsed(R"(
    (float[past, 8] cache, float[fresh, 8] x, float[all, 1] mask) => (float[] y) {
      joined = Concat <axis = 0> (cache, x)
      y = Mul(joined, mask)
    })");
  auto& mask = *model.mutable_graph()->mutable_input(2)->mutable_type()->mutable_tensor_type();
  mask.mutable_shape()->mutable_dim(0)->set_dim_param("past + fresh");
  const std::string line =
      "import " + saved(model.SerializeAsString()) + " --dim fresh=3 --dim past=";
  const Json first = json_of(line + "0")["problems"];
  ASSERT_EQ(first.size(), 1U);
  EXPECT_EQ(first[0]["shape"], "3x8:3x1");
  EXPECT_EQ(json_of(line + "4")["problems"][1]["shape"], "7x8:7x1");
}

constexpr const char* kRmsNorm = R"(
  (float16[5, 64] x, float16[64] gamma) => (float16[] y{})
  <float two = {{2}}, float one = {{1}}, float eps = {{0.000001}}> {{
    wide = Cast <to = 1> (x)
    squares = Pow(wide, two)
    power = ReduceMean <axes = [-1]> (squares)
    shifted = Add(power, eps)
    root = Sqrt(shifted)
    factor = Div(one, root)
    unit = Mul(wide, factor)
    narrow = Cast <to = 10> (unit)
    y = Mul(gamma, narrow)
  }})";

TEST_F(Onnx, AChainIsFusedOnlyIfNothingElseReadsWithinIt) {
  EXPECT_THAT(problems(fmt::format(kRmsNorm, "")),
              ElementsAre("1 x rmsnorm 5x64 f16 eps=1e-06;axis=-1"));
  EXPECT_THAT(
      problems(fmt::format(kRmsNorm, ", float[] power")),
      AllOf(Contains("1 x mean 5x64 f32 axes=1;keepdims=1"), Contains("1 x rsqrt 5x1 f32")));
}

TEST_F(Onnx, GroupNormAndSiluAreFoundAsPyTorchWritesThem) {
  EXPECT_THAT(
      problems(R"(
    (float[2, 12, 5, 5] x) => (float[] y)
    <int64[3] by_groups = {0, 3, -1}, float[3] ones = {1, 1, 1}, float[3] zeros = {0, 0, 0},
     float[12, 1, 1] gamma = {1}, float[12, 1, 1] beta = {0}> {
      groups = Reshape(x, by_groups)
      normed = InstanceNormalization <epsilon = 0.001> (groups, ones, zeros)
      extents = Shape(x)
      back = Reshape(normed, extents)
      scaled = Mul(back, gamma)
      shifted = Add(scaled, beta)
      gate = Sigmoid(shifted)
      y = Mul(shifted, gate)
    })"),
      ElementsAre("1 x groupnorm 2x12x5x5 f32 eps=0.001;groups=3", "1 x silu_op 2x12x5x5 f32"));
}

TEST_F(Onnx, RotaryEmbeddingAndSwiGluAreFound) {
  EXPECT_THAT(problems(R"(
    (float[1, 4, 9, 16] x, float[1, 1, 9, 16] cos, float[1, 1, 9, 16] sin) => (float[] y)
    <int64[1] start = {0}, int64[1] middle = {8}, int64[1] end = {9223372036854775807},
     int64[1] last = {-1}> {
      first = Slice(x, start, middle, last)
      second = Slice(x, middle, end, last)
      negated = Neg(second)
      turned = Concat <axis = -1> (negated, first)
      a = Mul(x, cos)
      b = Mul(turned, sin)
      rotated = Add(a, b)
      gate, value = Split <axis = -1> (rotated)
      share = Sigmoid(gate)
      active = Mul(gate, share)
      y = Mul(active, value)
    })"),
              ElementsAre("1 x rotary 1x4x9x16:1x1x9x16:1x1x9x16 f32 mode=halves",
                          "1 x swiglu_op 1x4x9x16 f32"));
}

TEST_F(Onnx, RankingByCosineTakesANormATopKAndACastOfItsIndices) {
  EXPECT_THAT(problems(R"(
    (float[5, 40] x) => (int64[] places) <float least = {0.001}, int64[1] k = {3}> {
      length = ReduceL2 <axes = [1]> (x)
      bounded = Clip(length, least)
      unit = Div(x, bounded)
      values, places = TopK(unit, k)
    })"),
              ElementsAre("1 x l2norm 5x40 f32 axis=-1;eps=0.001",
                          "1 x top_k_op 5x40 f32 k=3;largest=1", "1 x cast 5x3 i32 to=i64"));
}

TEST_F(Onnx, ACurveThatOnlyResemblesAnActivationStaysAsItsNodes) {
  EXPECT_THAT(
      problems(R"(
    (float[40] x) => (float[] y) <float steep = {1.2}> {
      scaled = Mul(steep, x)
      share = Sigmoid(scaled)
      y = Mul(x, share)
    })"),
      ElementsAre("1 x mul 40 f32 scalar=1.2", "1 x sigmoid_op 40 f32", "1 x mul 40:40 f32"));
}

TEST_F(Onnx, TheOpsetDecidesWhatASoftmaxAndAReductionMean) {
  const std::string softmax = "(float[2, 3, 8] x) => (float[] y) { y = Softmax(x) }";
  EXPECT_THAT(problems(softmax, 12), ElementsAre("1 x softmax 2x24 f32 axis=-1"));
  EXPECT_THAT(problems(softmax, 13), ElementsAre("1 x softmax 2x3x8 f32 axis=-1"));
  EXPECT_THAT(problems(R"((float[2, 3, 8] x) => (float[] y) <int64[2] axes = {-1, 0}> {
                            y = ReduceMean <keepdims = 0> (x, axes) })",
                       18),
              ElementsAre("1 x reduce_mean_op 2x3x8 f32 axes=0:2;keepdims=0"));
}

TEST_F(Onnx, SingleNodesKeepTheirAttributes) {
  const std::pair<const char*, const char*> cases[]{
      {"Less(three, x)", "greater 1x4x6x6 f32 scalar=3"},
      {"Sub(three, x)", "sub 1:1x4x6x6 f32"},
      {"Clip(x, three)", "maximum 1x4x6x6 f32 scalar=3"},
      {"LeakyRelu <alpha = 0.1> (x)", "leaky_relu 1x4x6x6 f32 slope=0.1"},
      {"Gelu <approximate = \"tanh\"> (x)", "gelu_op 1x4x6x6 f32 approximate=tanh"},
      {"com.microsoft.BiasGelu(x, row)",
       "formula 1x4x6x6:6 f32 stock=fused;expr=y = gelu(x + bias)"},
      {"Cast <to = 6> (x)", "cast 1x4x6x6 f32 to=i32"},
      {"Gather <axis = 1> (x, last)", "slice 1x4x6x6 f32 begin=0:3:0:0;size=1:1:6:6;step=1:1:1:1"},
      {"DepthToSpace <blocksize = 2> (x)", "depth_to_space 1x4x6x6 f32 block=2;mode=dcr"},
      {"LayerNormalization(x, row)",
       "layer_norm 1x4x6x6:6 f32 has_beta=0;eps=1e-05;axes=3;saves=none"},
      {"QuantizeLinear <axis = 2> (x, row)", "quantize 1x4x6x6:6x1 f32 has_offset=0;to=u8"},
      {"ArgMax <axis = -1> (x)", "arg_max 1x4x6x6 f32 axes=3;keepdims=1;to=i64"},
      {"AveragePool <kernel_shape = [3, 2], auto_pad = \"SAME_UPPER\"> (x)",
       "avg_pool 1x4x6x6 f32 kernel=3:2;stride=1:1;pads=1:0:1:1;ceil_mode=0;count_include_pad=0"},
      {"Resize(x, , scales)", "resize 1x4x6x6 f32 size=12:18;mode=nearest"},
      {"Resize <mode = \"linear\", coordinate_transformation_mode = \"align_corners\"> (x, , "
       "scales)",
       "resize 1x4x6x6 f32 size=12:18;mode=linear;align_corners=1"}};
  for (const auto& [node, problem] : cases) {
    EXPECT_THAT(problems(fmt::format(R"((float[1, 4, 6, 6] x) => (float[] y)
                                        <float three = {{3}}, float[6] row = {{0}}, int64 last = {{-1}},
                                         float[4] scales = {{1, 1, 2, 3}}> {{ y = {} }})",
                                     node),
                         20),
                ElementsAre(std::string("1 x ") + problem));
  }
}

TEST_F(Onnx, ANodeThatNoOpDoesExactlyIsSkippedWithItsReason) {
  const std::pair<const char*, const char*> cases[]{
      {"y = MaxPool <kernel_shape = [2, 2], dilations = [2, 2]> (x)", "dilated"},
      {"y = Resize <mode = \"cubic\"> (x, , scales)", "no mode cubic"},
      {"y = Resize <nearest_mode = \"ceil\"> (x, , scales)", "other places"},

      {"unused, mean, y = LayerNormalization(x, row, row)", "reads its output 2"},
      {"y = Cast <to = 11> (x)", "'f64' is not one of its values"},
      {"y = Conv(x, x)", "Conv (1 call): a convolution is cube work"},
      {"y = acme.Relu(x)", "acme::Relu 1x4x6x6 f32 (1 call): tiletune has no such op"}};
  for (const auto& [node, reason] : cases) {
    EXPECT_THAT(skipped(fmt::format(R"((float[1, 4, 6, 6] x) => (float[] y)
                                       <float[6] row = {{0}}, float[4] scales = {{1, 1, 2, 3}}> {{ {} }})",
                                    node)),
                ElementsAre(HasSubstr(reason)));
  }
}

TEST_F(Onnx, ShapesThatDataDecidesAreNotGuessed) {
  EXPECT_THAT(skipped("(float[9] x) => (int64[] y) { found = NonZero(x) y = Add(found, found) }"),
              ElementsAre(HasSubstr("depends on the values"), HasSubstr("an earlier NonZero")));
}

TEST_F(Onnx, LoopsBranchesAndFunctionsAreCounted) {
  EXPECT_THAT(problems(R"(
    (float[40] x) => (float[] y) <int64 trips = {1000}, int64 forty = {40}, bool going = {1}> {
      size = Size(x)
      fits = Equal(size, forty)
      chosen = If <then_branch = a () => (float[] z) { z = local.Twice(x) },
                   else_branch = b () => (float[] z) { z = Softmax(x) }> (fits)
      y = Loop <body = c (int64 i, bool on, float[40] old) => (bool still, float[40] new) {
        still = Identity(on)
        new = Mul(old, x)
      }> (trips, going, chosen)
    }
    <domain: "local", opset_import: ["" : 17]>
    Twice (a) => (c) { b = Add(a, a) c = Add(b, b) })"),
              ElementsAre("2 x add 40:40 f32", "256 x mul 40:40 f32", "744 x mul 40:40 f32"));
}

TEST_F(Onnx, WeightsAreNeitherKeptNorLookedFor) {
  onnx::ModelProto model = parsed(R"(
    (float[3, 100000] x) => (float[] y) <float[100000] a = {0}, float[100000] b = {0}> {
      both = Mul(a, b)
      y = Add(x, both)
    })");
  model.mutable_graph()->mutable_initializer(0)->set_raw_data(std::string(400'000, '\1'));
  onnx::TensorProto& external = *model.mutable_graph()->mutable_initializer(1);
  external.set_data_location(onnx::TensorProto::EXTERNAL);
  external.add_external_data()->set_key("location");
  external.mutable_external_data(0)->set_value("absent.bin");
  EXPECT_LT(net::without_weights(saved(model.SerializeAsString())).size(), 1000U);
  const Workload workload = read(model);
  ASSERT_EQ(workload.rows.size(), 1U);
  EXPECT_EQ(workload.rows[0].title(), "add 3x100000:100000 f32");
  EXPECT_THAT(workload.skipped, IsEmpty());
}

TEST_F(Onnx, TruncatedAndForeignFilesAreRefused) {
  const std::string model = parsed(kEncoderBlock, 11).SerializeAsString();
  EXPECT_THAT(refusal(model.substr(0, model.size() / 2)), HasSubstr("it is truncated"));
  EXPECT_THAT(refusal(model.substr(0, 2)), HasSubstr("no whole ONNX model"));
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal("PK\3\4 archive/data.pkl"), HasSubstr("as PyTorch saves them"));
  EXPECT_THAT(refusal("problems: []"), HasSubstr("does not start as an ONNX model"));
  EXPECT_THAT(
      refusal(
          parsed("(float[4] x) => (float[] y) { a = Add(x, y) y = Relu(a) }").SerializeAsString()),
      HasSubstr("cycle"));
}

TEST_F(Onnx, ADamagedModelIsReadOrRefused) {
  const std::string model = parsed(kEncoderBlock, 11).SerializeAsString();
  std::mt19937 random(18);
  int refused = 0;
  constexpr int kTrials = 100;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string bytes = model;
    bytes[random() % bytes.size()] = static_cast<char>(random() % 16);
    const Finished run = command("import " + saved(bytes) + " --dim batch=2 --dim sequence=9");
    ASSERT_THAT(run.code, testing::AnyOf(0, 2)) << trial << run.err;
    refused += run.code == 2 ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kTrials);
}

}  // namespace
}  // namespace tiletune::test
