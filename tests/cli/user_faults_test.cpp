// Each planted bug must be caught at its own line, through `run --kernel`.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/support/cases.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

struct PlantedLine {
  const char* code;
  const char* source;
  const char* words = "";
  const char* device = "ascend910b1";
};

constexpr auto kPlantedLines = std::to_array<PlantedLine>({
    {"ALIGN", "Adds(b[1], a, 1.0F, 8);", "of spare"},
    {"BOUNDS", "DataCopy(yGm[128], a, 8);", "bytes 512..544 of y"},
    {"UB_FULL", "TBuf<> big; pipe.InitBuffer(big, 200000);"},
    {"RANGE", "SetFlag<HardEvent::V_MTE3>(9);"},
    {"MASK", "Adds(b, a, 1.0F, uint64_t{0}, 1, {});", "", "ascend310p3"},
    {"MASK_STATE", "SetAtomicAdd<float>();"},
    {"UNSUPPORTED", "DataCopyPad(yGm, a, DataCopyExtParams(1, 4, 0, 0, 0));", "DataCopyPad",
     "ascend310p3"},
    {"OVERLAP", "Adds(a[8], a, 1.0F, 32);", "of in"},
    {"TRUNCATED", "DataCopy(b, xGm, 9);"},
    {"UNINIT", "Add(a, a, b, 64);", "of spare"},
    {"DEAD_WRITE", "Adds(b, a, 1.0F, 64); Adds(b, a, 2.0F, 64);"},
    {"SCRATCH",
     "LocalTensor<float> top(TPosition::VECCALC, 188416, 64); Duplicate(top, 1.0F, 64); "
     "Select(b, a.ReinterpretCast<uint8_t>(), a, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); "
     "Add(a, top, b, 64);"},
    {"LIFETIME", "in.FreeTensor(a); Abs(b, a, 64);", "after FreeTensor"},
    {"LEAK", "out.AllocTensor<float>();", "of out"},
    {"QUEUE", "out.DeQue<float>();", "of out"},
    {"HAZARD", "DataCopy(b, xGm, 64); Add(a, a, b, 64);", "MTE2_V is missing"},
    {"EVENT", "WaitFlag<HardEvent::MTE2_V>(3);"},
    {"DEADLOCK", "if (block_idx == 0) SyncAll();", "core 1 has ended"},
    {"DEADLOCK",
     "GlobalTensor<int32_t> flags; flags.SetGlobalBuffer((__gm__ int32_t*)w); "
     "IBWait(flags, b.ReinterpretCast<int32_t>(), 1 - block_idx, 0);",
     "IBWait"},
    {"GM_RACE", "PipeBarrier<PIPE_ALL>(); DataCopy(shared, a, 8); PipeBarrier<PIPE_ALL>();",
     "bytes 0..32 of w"},
    {"CACHE_LINE", "shared.SetValue(block_idx, 1.0F);", "of w"},
    {"ASSERT", "ASSERT(block_idx == 0);"},
    {"CRASH", "*static_cast<volatile int*>(nullptr) = 1;", "Segmentation"},
    {"TIMEOUT", "for (volatile int i = 1; i != 0;) {}", "time_limit"},
    {"UNSUPPORTED", "SetMaskCount();", "no counter mode", "ascend310b4"},
    {"UNSUPPORTED", "Brcb(b, a, 1, {1, 8});", "Brcb", "ascend310b4"},
    {"UNSUPPORTED", "if (__CCE_AICORE__ == 300) SyncAll();", "no SyncAll", "ascend310b4"},
});

constexpr const char* kBeforeTheBugs = R"(#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR w, int bug) {
  GlobalTensor<float> xGm, yGm, shared;
  xGm.SetGlobalBuffer((__gm__ float*)x + 64 * block_idx);
  yGm.SetGlobalBuffer((__gm__ float*)y + 64 * block_idx);
  shared.SetGlobalBuffer((__gm__ float*)w);
  TPipe pipe; TQue<TPosition::VECIN, 1> in; TQue<TPosition::VECOUT, 1> out; TBuf<> spare;
  pipe.InitBuffer(in, 1, 256);
  pipe.InitBuffer(out, 2, 256);
  pipe.InitBuffer(spare, 512);
  auto a = in.AllocTensor<float>(), b = spare.Get<float>();
  DataCopy(a, xGm, 64); in.EnQue(a); a = in.DeQue<float>();
)";
constexpr int kFirstBugsLine = 14;

UsersFolder with_planted_lines(const std::string& knobs) {
  std::string kernel = kBeforeTheBugs;
  for (std::size_t i = 0; i < kPlantedLines.size(); ++i)
    kernel += fmt::format("if (bug == {}) {{ {} }}\n", i + 1, kPlantedLines[i].source);
  return {
      kernel +
          R"(auto c = out.AllocTensor<float>(); Muls(c, a, bug == -1 ? 3.0F : 2.0F, 64); in.FreeTensor(a);
  out.EnQue(c); c = out.DeQue<float>(); DataCopy(yGm, c, bug == -2 ? 56 : 64); out.FreeTensor(c);
})",
      fmt::format(R"(arguments:
  - {{name: x, role: input, dtype: f32, shape: [128]}}
  - {{name: y, role: output, dtype: f32, shape: [128]}}
  - {{name: w, role: workspace, bytes: 64}}
  - {{name: bug, role: scalar, value: bug}}
knobs: {{bug: {}}}
baseline: {{bug: 0}}
block_dim: 2
time_limit: 0.3
)",
                  knobs)};
}

TEST(UserFaults, EachCodeIsCaughtAtItsLine) {
  const UsersFolder user = with_planted_lines("[0]");
  EXPECT_EQ(json_of(user.line("run"))["faults"], Json::array());
  for (int bug = 1; const PlantedLine& planted : kPlantedLines) {
    const Json faults = json_of(
        user.line("run", fmt::format("--knob bug={} --device {}", bug, planted.device)))["faults"];
    const auto fault =
        std::ranges::find(faults, planted.code, [](const Json& one) { return one["code"]; });
    ASSERT_NE(fault, faults.end()) << planted.code << faults;
    EXPECT_THAT(
        text_of((*fault)["message"]),
        testing::AllOf(testing::StartsWith(fmt::format("k.cpp:{}: ", kFirstBugsLine + bug++ - 1)),
                       HasSubstr(planted.words)));
  }
}

TEST(UserFaults, AWrongCandidateCostsOnlyItself) {
  const UsersFolder user = with_planted_lines("[-2, -1, 0, 16, 23, 24]");
  const Json result = json_of(user.line("tune"))["results"][0];
  ASSERT_EQ(result["ranking"].size(), 1);
  EXPECT_EQ(result["best"]["knobs"]["bug"], 0);
  for (const char* cause : {"CRASH", "TIMEOUT", "HAZARD", "never written", "y[0] is"})
    EXPECT_THAT(result["warnings"].dump(), HasSubstr(cause));
}

TEST(UserFaults, CompileErrorsAndCallsOutOfScopeAreNamed) {
  const UsersFolder user(R"(#include "kernel_operator.h"
__global__ __aicore__ void k(GM_ADDR) {
  AscendC::LocalTensor<float> a;
#if VARIANT == 1
  AscendC::Neg(a, a, 8);
#elif VARIANT == 2
  a.NoSuchMember();
#endif
})",
                         "arguments: [{name: w, role: workspace}]\nblock_dim: 1\ndefines: "
                         "{VARIANT: v}\nknobs: {v: [0, 1, 2]}\n");
  const Json result = json_of(user.line("tune"))["results"][0];
  EXPECT_EQ(result["ranking"].size(), 1);
  EXPECT_THAT(result["warnings"].dump(),
              testing::AllOf(HasSubstr("UNSUPPORTED: k.cpp:5: Neg is not supported"),
                             HasSubstr("COMPILE: k.cpp:7: ")));
}

TEST(UserFaults, BadSpecsGetTheirCause) {
  for (const auto& [spec, words] : std::vector<std::pair<std::string, std::string>>{
           {"knobs: {a: [1]}\nrestrictions: [b > 0]", "'b'"},
           {"knobs: {a: [1, 0]}\nrestrictions: ['8 % a == 0']", "a=0"},
           {"knobs: {a: {from: 1, to: 9999}, b: {from: 1, to: 9999}}", "10,000,000 combinations"},
           {"knobs: {a: {from: 1, to: 999}, b: {from: 1, to: 999}}", "100,000 candidates"},
           {"knobs: {a: {from: 1, to: 9, step: 0}}", "never reach"},
           {"knobs: {a: [1]}\nrestrictions: ['2 ** 63 > a']", "64"},
           {"knob: {a: [1]}", "Did you mean 'knobs'"},
           {"defines: {A: \"x\\n#error\"}", "defines: A"},
           {"knobs: {a: [1, 2]}\nbaseline: {c: 1}", "it is no knob"}}) {
    const UsersFolder user("__global__ void k(GM_ADDR w) {}",
                           "arguments: [{name: w, role: workspace}]\nblock_dim: 1\n" + spec);
    const Finished done = command(user.line("tune") + " --strategy list");
    EXPECT_EQ(done.code, 2) << spec;
    EXPECT_THAT(done.err, testing::AllOf(HasSubstr("k.yaml"), HasSubstr(words)));
  }
}

}  // namespace
}  // namespace tiletune::test
