// A kernel builds here if and only if it does with the vendor's compiler.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/user/compile/compiler.h"
#include "kernels/user/compile/dialect.h"
#include "kernels/user/source/blocks.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// `outside` stands on line 2, and `body` starts on line 6.
std::string dialect_kernel(std::string_view outside, std::string_view body) {
  return fmt::format(R"(#include "kernel_operator.h"
{}
extern "C" __global__ __aicore__ void k(GM_ADDR out, uint32_t n) {{ using namespace AscendC;
  TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 2048); auto x = buffer.Get<float>(); auto h = buffer.Get<half>();
  auto b = buffer.Get<bfloat16_t>(); GlobalTensor<float> y; y.SetGlobalBuffer((__gm__ float*)out); float f = 1;
{}
}})",
                     outside, body);
}

constexpr const char* kDialectSpec = R"(block_dim: 1
arguments:
  - {name: out, role: output, dtype: f32, shape: [1]}
  - {name: n, role: scalar, value: 3}
)";

// By clang alone, which is quicker than a run.
std::string dialect_fault(std::string_view outside, std::string_view body,
                          const Features& chip = features_of(kDefaultGeneration)) {
  static const user::Compiler kCompiler(std::nullopt);
  const UsersFolder users(dialect_kernel(outside, body), "");
  const user::DialectCheck check = user::check_dialect(
      {users.folder / "k.cpp", fmt::format("-D__NPU_ARCH__={}", chip.npu_arch), "-I",
       kCompiler.folder(), "-I", kCompiler.folder() / "kernels/ascendc", "-include", "driver.h"},
      kCompiler.folder(), user::Sources(users.folder / "k.cpp", {}, std::nullopt), chip);
  return check.fault ? check.fault->message : check.not_run.value_or("");
}

struct Refused {
  const char* outside;
  const char* body;
  const char* message;
};

TEST(Dialect, EachKindIsRefusedAtItsLineWithItsRemedy) {
  for (const Refused& one : std::to_array<Refused>({
           {"int twice(int a) { return 2 * a; }", "twice(1);",
            "k.cpp:6: `twice(1)` calls a host function from device code; mark the one at k.cpp:2"},
           {"struct S { S() {} };", "S s;", "k.cpp:6: device code calls a host constructor"},
           {"", "auto g = [&](int i) { return i + n; };\ng(1);",
            "k.cpp:7: this will not build for the chip: `g(1)` calls a lambda, which is host code; "
            "write __aicore__ after"},
           {"#include <string.h>", "memset(&f, 0, 4);", "k.cpp:6: `memset(&f, 0, 4)` uses the C"},
           {"__aicore__ int down(int i) { return i ? down(i - 1) : 0; }", "down(n);",
            "k.cpp:2: `down(i - 1)` recurses"},
           {"", "half p = h.GetValue(0); p = p + p;", "k.cpp:6: `p + p` computes with a 16-bit"},
           {"", "f = (float)b.GetValue(0);", "converts a scalar bfloat16_t"},
           {"", "f = 1 / (float)n;", "k.cpp:6: `(float)n` casts between a float and an unsigned"},
           {"", "f = f * 0.5;", "k.cpp:6: `f * 0.5` computes in double"},
           {"int total;", "total = 1;",
            "k.cpp:6: this will not build for the chip: `total` is a global"},
           {"", "if (n == 0) Add(b, b, b, 16);",
            "k.cpp:6: v220 has no Add for bf16; it takes f16, f32, i16, i32"},
           {"", "const auto& to = y; to.SetValue(0, 1);", "remove the const from the object"},
       }))
    EXPECT_THAT(dialect_fault(one.outside, one.body), HasSubstr(one.message));
}

TEST(Dialect, AKernelThatIsOnlyMisspeltRunsWithAWarning) {
  const UsersFolder users(dialect_kernel("", R"(TQue<TPosition::VECIN, 1> queue;
pipe.InitBuffer(queue, 1, 32); const auto taken = queue.AllocTensor<float>();
queue.FreeTensor(taken);
[&] { y.SetValue(0, f); }();)"),
                          kDialectSpec);
  const Json faults = json_of(users.line("run"))["faults"];
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0]["severity"], "warning");
  EXPECT_THAT(faults[0]["message"],
              AllOf(HasSubstr("k.cpp:8: this will not build"), HasSubstr("k.cpp:9")));
}

TEST(Dialect, FurtherLinesAreListed) {
  EXPECT_THAT(dialect_fault("constexpr int up(int a) { return a + 1; } struct V { virtual "
                            "__aicore__ void f() {} };",
                            R"(f = up(n);
if (h.GetValue(0) < f) return;
b.SetValue(0, f);
n = static_cast<uint32_t>(f);
const uint64_t mask[2]{1, 0}; Exp(x, x, mask, 1, {});
V v; v.f();)"),
              AllOf(testing::StartsWith("k.cpp:6: `up(n)` calls a host function"),
                    testing::EndsWith("refuses k.cpp:7, k.cpp:8, k.cpp:9, k.cpp:11, k.cpp:10")));
  EXPECT_THAT(dialect_fault("struct R { __aicore__ void a(int i) { if (i) b(i); } "
                            "__aicore__ void b(int i) { a(i - 1); } };",
                            "R().a(n);\ndelete new int;\nthrow n;"),
              AllOf(testing::StartsWith("k.cpp:2: `b(i)` recurses"),
                    testing::EndsWith("refuses k.cpp:7, k.cpp:8")));
}

TEST(Dialect, ATypeThatTheVendorsHeadersLetThroughBuilds) {
  constexpr const char* kBody = "Add(b, b, b, 16);";
  EXPECT_EQ(dialect_fault("", kBody, features_of(parse_generation("v300", ""))), "");
  EXPECT_THAT(dialect_fault("", kBody, features_of(parse_generation("v200", ""))),
              HasSubstr("v200 has no Add for bf16"));
}

TEST(Dialect, WhatTheVendorsCompilerTakesRuns) {
  const UsersFolder users(R"(#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include <cmath>
constexpr uint32_t up(uint32_t a) { return a + 1; }
double on_the_host(half a, bfloat16_t b, unsigned n) { return a + a + (float)b + (double)n; }
__BLOCK_LOCAL__ int calls;
const int table[2]{1, 2};
struct Plain { int a = 1; };
template <int N> __aicore__ int nested(int a) { if constexpr (N > 0) return nested<N - 1>(a); else return a; }
template <class T> __aicore__ float widened(T a) { if (sizeof(T) == 2) return 0; else return (float)a; }
using Side = matmul::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, half>;
struct Cube {
  matmul::Matmul<Side, Side, Side> product;
  TCubeTiling tiling;
  __aicore__ int Run() { product.SetOrgShape(tiling.M, 1, 1); return 1; }
};
extern "C" __global__ __aicore__ void k(GM_ADDR out, uint32_t n) {
  AscendC::TPipe pipe; AscendC::TBuf<> buffer; pipe.InitBuffer(buffer, 2048);
  auto x = buffer.Get<float>(); Plain plain; Cube cube;
  ASSERT(undeclared > 0)
  ASSERT_MSG(n == 3, "%d", n);
  if ASCEND_IS_AIC { AscendC::MmadParams shape; AscendC::Mmad(x, x, x, shape); cube.Run(); }
  if (g_coreType == AscendC::AIC) AscendC::Fixpipe(x, x);
  constexpr uint32_t kCount = up(7);
  const auto fill = [&](float value) __aicore__ { AscendC::Duplicate(x, value, kCount); };
  fill(6.0f / n + (float)kCount * 0 + widened(__bf16(1)) + calls);
  AscendC::Adds<float, float>(x, x, 1.0, kCount);
  ReduceSum<float>(x[64], x, x[128], kCount);
  const int64_t bits = AscendC::GetAccVal();
  const float sum = *reinterpret_cast<const float*>(&bits);
  if (n == 0) AscendC::Cast(buffer.Get<int8_t>(), x, AscendC::RoundMode::CAST_NONE, 8);
  AscendC::GlobalTensor<float> y; y.SetGlobalBuffer((__gm__ float*)out);
  const float root = 2 / sqrt(sum - 20);
  y.SetValue(0, sum + root + (float)(half)(float)nested<2>(table[plain.a]));
})",
                          R"(block_dim: 1
arguments:
  - {name: out, role: output, dtype: f32, shape: [1], expected: out.npy}
  - {name: n, role: scalar, value: 3}
)");
  users.save("out", DType::kF32, {8 * 3 + 1 + 2});
  const Finished done = command(users.line("run"));
  EXPECT_EQ(done.code, 0) << done.out << done.err;
}

TEST(Dialect, WhatIsNotEmulatedAndAWrongCallGetOneLine) {
  for (const Refused& one : std::to_array<Refused>({
           {"", "Mmad(x, h, h, {});", "k.cpp:6: the vector core of v220 has no Mmad"},
           {"", "Subs(x, x, 1.0f, 8);", "k.cpp:6: Subs is not supported"},
           {"", "Adds(h, h, f, 8);", "Adds(LocalTensor<half>&, LocalTensor<half>&, float&, int)"},
       })) {
    const UsersFolder users(dialect_kernel(one.outside, one.body), kDialectSpec);
    const Finished done = command(users.line("run"));
    EXPECT_EQ(done.code, 1);
    EXPECT_THAT(done.out + done.err, HasSubstr(one.message));
  }
}

TEST(Dialect, WithoutClangTheUserIsToldAndWithItTheSameBuildIsChecked) {
  const UsersFolder users(dialect_kernel("", "y.SetValue(0, (float)n);"), kDialectSpec);
  const Finished done = shell(users.folder.path, R"(
      CLANG_QUERY=./absent tiletune run --kernel k.yaml 2>&1 | grep -c 'Install clang-tools'
      ! tiletune run --kernel k.yaml 2>&1)");
  EXPECT_EQ(done.code, 0);
  EXPECT_THAT(done.out, AllOf(testing::StartsWith("1\n"), HasSubstr("k.cpp:6: `(float)n` casts")));
}

TEST(Dialect, ACutTakesOnlyWhatCouldNotRunWithoutItsStatement) {
  const auto cut = [](const std::string& code) {
    std::string text =
        user::with_blocks_cut_short("# 7 \"k\"\n" + code, {{{"k", 7, "bad"}, "stop;"}});
    std::erase(text, ' ');
    return text.substr(text.find('\n') + 1);
  };
  EXPECT_EQ(cut("void f() { a; { b; int i = bad(); c; } d; }"), "voidf(){a;{b;stop;}d;}");
  EXPECT_EQ(cut("void f() { if (a) bad({1}); else b; c; }"), "voidf(){if(a)stop;elseb;c;}");
  EXPECT_EQ(cut("void f() { for (;bad;) {} c; }"), "voidf(){stop;}");
  EXPECT_EQ(cut("void f() { switch (a) { case A::b: bad; break; default: c; } }"),
            "voidf(){switch(a){caseA::b:stop;default:c;}}");
  EXPECT_EQ(cut("struct S { bad b; };"), "structS{badb;};");
}

}  // namespace
}  // namespace tiletune::test
