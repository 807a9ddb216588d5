#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "kernels/user/source/rewriter.h"
#include "readers/npy.h"
#include "tests/support/cases.h"
#include "tests/support/schema.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

std::vector<float> floats_in(const std::string& path) {
  const NpyArray array = parse_npy(contents(path), path, DType::kF32);
  std::vector<float> values(array.bytes.size() / sizeof(float));
  std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return values;
}

TEST(UserKernels, TheExamplesRaiseNothingAndGain) {
  for (const char* spec : {"add/add", "row_sum/row_sum", "center/center"}) {
    const Json report =
        json_of(fmt::format("tune --kernel {}/configs/kernels/{}.yaml", kSourceDir.string(), spec));
    EXPECT_EQ(schema_errors("report", report), "");
    const Json& result = report["results"][0];
    EXPECT_GT(result["best"]["speedup"], 2) << spec;
    EXPECT_THAT(result["warnings"].dump(), testing::Not(testing::HasSubstr("failed")));
    for (const Json& entry : result["ranking"]) EXPECT_EQ(entry["faults"], Json::array());
  }
}

TEST(UserKernels, TheRowSumExampleSumsRows) {
  const ScratchFolder folder;
  ASSERT_EQ(command(fmt::format("run --kernel {}/configs/kernels/row_sum/row_sum.yaml --save {}",
                                kSourceDir.string(), folder.path.string()))
                .code,
            0);
  const std::vector<float> x = floats_in(folder / "input_x.npy");
  const std::vector<float> sums = floats_in(folder / "sums.npy");
  for (std::size_t row = 0, length = x.size() / sums.size(); row < sums.size(); ++row)
    EXPECT_NEAR(sums[row], std::accumulate(&x[row * length], &x[row * length] + length, 0.0), 0.01);
}

TEST(UserKernels, InitWritesASpecThatRunsAndItsReportExports) {
  const ScratchFolder folder;
  const Finished done = shell(folder.path, fmt::format(R"(
      tiletune init '{}/configs/kernels/add/op_kernel/add_custom.cpp' --out add.yaml
      tiletune tune --kernel add.yaml --out out
      for form in json t4 header; do tiletune export out --as $form --out .; done
      echo 'static_assert(tiletune::tuned::add_custom::tiling::totalLength == 16384, "");' >>tiletune_tuned.h
      c++ -std=c++11 -fsyntax-only -x c++ tiletune_tuned.h
      tiletune measure out --command 'echo 5 #')",
                                                       kSourceDir.string()));
  EXPECT_EQ(done.code, 0) << done.err;
}

TEST(UserKernels, TimingThatDependsOnDataIsSearchedWithValues) {
  const UsersFolder user(R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void k(__gm__ int32_t* x, __gm__ int32_t* y, int way) {
  GlobalTensor<int32_t> xGm;
  xGm.SetGlobalBuffer(x);
  auto a = LocalMemAllocator<>().Alloc<int32_t, 8>();
  DataCopy(a, xGm, 8);
  const int turns = way == 0 ? a.GetValue(0) : 10;
  y[0] = a.GetValue(1);
  for (int i = 0; i < turns; ++i) Adds(a, a, 1, 8);
})",
                         R"(arguments:
  - {name: x, role: input, dtype: i32, shape: [8], range: [50, 60]}
  - {name: y, role: output, dtype: i32, shape: [1]}
  - {name: way, role: scalar, value: way}
knobs: {way: [0, 1]}
block_dim: 1)");
  const Json result = json_of(user.line("tune"))["results"][0];
  EXPECT_EQ(result["best"]["knobs"]["way"], 1);
  EXPECT_THAT(result["warnings"].dump(), testing::HasSubstr("depends on the data"));
}

// What no instruction case covers of the second tier.
TEST(UserKernels, TheRestOfTheInterfaceComputes) {
  const UsersFolder user(R"(#include <algorithm>
#include <cstdio>
#include "kernel_operator.h"
using namespace AscendC;
using namespace std;
#if ORIG_DTYPE_Y != DT_FLOAT || __CCE_AICORE__ != 220
#error
#endif
struct Pair { float slope; int16_t counts[2]; };
template <int kOne> __global__ __vector__ void k(GM_ADDR y, GM_ADDR workspace, Pair pair, GM_ADDR tiling) {
  InitSocState();
  GET_TILING_DATA(t, tiling);
  const MyTilingData& named = t;
  LocalMemAllocator<> ub;
  auto a = ub.Alloc<float, 64>(), b = ub.Alloc<float>(64), c = ub.Alloc<TPosition::VECOUT, float>(64);
  auto h = ub.Alloc<half, 256>();
  GlobalTensor<float> shared;
  shared.SetGlobalBuffer((__gm__ float*)GetUserWorkspace(workspace));
  GlobalTensor<int32_t> flags;
  flags.SetGlobalBuffer((__gm__ int32_t*)workspace + 8);
  CreateVecIndex(a, -3.0F, 64);
  if (GetBlockIdx() == 1) {
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0); wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    DataCopy(shared, a, 8);
    return IBSet(flags, b.ReinterpretCast<int32_t>(), 1, 0);
  }
  float* out = (__gm__ float*)y;
  LeakyRelu(b, a, pair.slope, 64);                           *out++ = b(1);
  AddRelu(c, a, b, 64);                                      *out++ = c(0); *out++ = c(5);
  SubRelu(c, b, a, 64);                                      *out++ = c(1);
  MulAddRelu(c, a, a, 64);                                   *out++ = c(1) + c(6);
  c = a * b;                                                 *out++ = c(0);
  ReduceRepeat<ReduceType::MAX>(c, a, 10, 1, 1, 1, 8);       *out++ = c(0);
  ReduceDataBlock<ReduceType::SUM>(c, a, 16, 1, 1, 1, 8);    *out++ = c(1);
  ReduceSum(c, a, b, 8);                                     *out++ = GetAccVal<float>();
  CreateVecIndex(h, half(0), 256); Transpose(h, h);          *out++ = h(1);
  uint64_t kept = 0;
  Duplicate(b.ReinterpretCast<uint32_t>(), 0x11U, 8);
  GatherMask(c, a, b.ReinterpretCast<uint32_t>(), true, 40, {1, 1, 8, 1}, kept);
  *out++ = kept; *out++ = c(2);
  IBWait(flags, b.ReinterpretCast<int32_t>(), 1, 0);
  SetPadValue(7.0F);
  DataCopyPad(c, shared, {1, 8, 0, 0, 0}, {false, 0, 1, 0}); *out++ = c(1) + c(2);
  *out++ = min(kOne, 2U) + max(named.wide, 1) + pair.counts[1] + TILING_KEY_IS(7) + t.ratio;
  printf("%f\n", half(1));
}
int main() { k<1><<<2, nullptr, nullptr>>>(no, such, names); })",
                         "");
  std::ofstream(user.folder / "k.yaml") << R"(kernel: k.cpp
entry: k<1>
arguments:
  - {name: y, role: output, dtype: f32, shape: [14]}
  - {name: w, role: workspace, bytes: 96, zeroed: true}
  - {name: pair, role: struct, fields: {slope: 0.5, counts: [1, 20]}}
  - {name: tiling, role: tiling}
tiling: [{name: small, type: uint8, value: 1}, {name: wide, type: int64, value: 300}, {name: ratio, type: float, value: 1 / 4}]
tiling_key: 7
block_dim: 2)";
  const Finished done = command(user.line("run", "--save " + user.folder.path.string()));
  ASSERT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.out, testing::HasSubstr("a 0+256, b 256+256, c 512+256"));
  EXPECT_THAT(floats_in(user.folder / "y.npy"),
              testing::ElementsAre(-1, 0, 4, 1, 3, 4.5, 6, 68, 4, 16, 4, 29, 5, 322.25));
}

// As in framework extensions: the kernel and its launch in a header, and an entry for each dtype.
TEST(UserKernels, HeadersAreRewrittenAndMacrosStampEntries) {
  const UsersFolder user("#include \"impl/scale.h\"\n#include \"impl/sizes.h\"\n", "");
  write_atomically(
      {{user.folder / "impl/sizes.h", "#pragma once\n#define STEP 1\nconst int kBias = 0;\n"},
       {user.folder / "impl/scale.h", R"(#include "kernel_tensor_impl.h"
#include "sizes.h"
#define ENTRY(T) extern "C" __global__ __aicore__ void scale_##T(__gm__ int64_t* n, __gm__ T* y, T by) { \
  for (uint i = 0; i < 2; ++i) { assert(n[i] > 0); y[i] = AscendC::max(n[i], 1) * abs(-(float)by) * STEP + kBias; } }
ENTRY(float)
ENTRY(half)
inline void launch() { scale_float<<<1, nullptr, nullptr>>>(0, 0, 1); })"}});
  const auto run_with = [&](std::string_view values) {
    std::ofstream(user.folder / "k.yaml") << R"(kernel: k.cpp
entry: scale_float
constants: {width: 6}
defines: {STEP: 10, kBias: 100}
block_dim: 1
arguments:
  - {name: n, role: input, dtype: i64, shape: [2], values: )"
                                          << values << R"(}
  - {name: y, role: output, dtype: f32, shape: [2]}
  - {name: by, role: scalar, value: 1 / 4})";
    return command(user.line("run", "--save " + user.folder.path.string()));
  };
  const Finished done = run_with("[2, width + 2]");
  ASSERT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(floats_in(user.folder / "y.npy"), testing::ElementsAre(105, 120));
  const std::string stopped = run_with("[2, 0]").out;
  EXPECT_THAT(stopped, testing::HasSubstr("scale.h:5"));
  EXPECT_THAT(stopped, testing::ContainsRegex("time_us +-"));
  EXPECT_THAT(stopped, testing::Not(testing::HasSubstr("wrong: ASSERT")));  // it is listed already
  EXPECT_THAT(run_with("[2]").err, testing::HasSubstr("values: there are 1 for 2 elements"));
  EXPECT_THAT(command("init " + user.folder / "k.cpp" + " --entry scale_half").out,
              testing::HasSubstr("role: output, dtype: f16"));
}

TEST(UserKernels, TheRewriterKeepsLinesStringsAndComments) {
  const auto rewritten = [](std::string_view text) {
    return user::rewritten(user::Tokens(text), {"N"});
  };
  EXPECT_EQ(rewritten("a::k<T<U>, 2><<<8,\n0, s>>>(x);"), " \n  TILETUNE_LAUNCH(x);");
  EXPECT_EQ(rewritten("#define GO(t) k_##t<<<1, \\\n0>>>(x)"),
            "#define GO(t)  \\\n TILETUNE_LAUNCH(x)");
  EXPECT_EQ(rewritten("constexpr int N = 2; int m = N;"),
            "constexpr int TILETUNE_OVERRIDDEN_N = 2; int m = N;");
  for (const char* same :
       {"// k<<<1>>>(x)", "\"k<<<1>>>(x)\"", "R\"(\"k<<<1>>>(x))\"", "int a = 1'000, b = '\"';"})
    EXPECT_EQ(rewritten(same), same);
}

// The round trip has every op on a 910B.
class ExportedKernel : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(UserKernels, ExportedKernel,
                         testing::Values("mean --shape 3x70001 --dtype f32 --device ascend310p3",
                                         "power --shape 5001 --dtype i32 --device 310B"));

TEST_P(ExportedKernel, HasTheSameCyclesAndOutputFromAnInstalledCopy) {
  const ScratchFolder folder;
  const Finished done = shell(folder.path, fmt::format(R"(
      cmake --install '{0}' --prefix installed >/dev/null
      PATH=installed/bin:$PATH
      tiletune tune {1} --out out >/dev/null
      tiletune export out --as ascendc --out project >/dev/null
      tiletune run {1} --save built_in --format json >built_in.json
      inputs=$(for f in built_in/input_*; do name=${{f#*input_}}; echo --input ${{name%.npy}}=$f; done)
      tiletune run --kernel project/specs/*_1.yaml $inputs --save exported --format json
      cmp built_in/out.npy exported/[yz].npy)",
                                                       TILETUNE_BINARY_DIR, GetParam()));
  ASSERT_EQ(done.code, 0) << done.err << done.out;
  EXPECT_EQ(Json::parse(done.out)["cycles"],
            Json::parse(contents(folder / "built_in.json"))["cycles"]);
}

}  // namespace
}  // namespace tiletune::test
