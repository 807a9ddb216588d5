// What a user's kernel finds in memory, what it does there behind the emulator's back, and how its
// results are judged.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "kernels/judge/test_data.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Two cores, each with 64 floats of x in `a`. Way N runs line N, and then `a` is stored.
class Ways {
 public:
  explicit Ways(const std::vector<std::string>& lines) : user_(source(lines), "") { set({}); }

  struct Keys {
    std::string x = "range: [1, 2]";
    std::string y = "tolerance: 1e-4";
    std::string w{};
  };
  void set(const Keys& keys) const {
    write_atomically({{user_.folder / "k.yaml", fmt::format(R"(kernel: k.cpp
entry: k
arguments:
  - {{name: x, role: input, dtype: f32, shape: [128], {}}}
  - {{name: y, role: output, dtype: f32, shape: [128], {}}}
  - {{name: w, role: workspace, bytes: 512, {}}}
  - {{name: way, role: scalar, value: way}}
knobs: {{way: [0]}}
block_dim: 2)",
                                                            keys.x, keys.y, keys.w)}});
  }

  // Why that way is wrong; empty if it is right.
  [[nodiscard]] std::string complaint(int way, const std::string& flags = "") const {
    const Finished done = command(user_.line("run", fmt::format("--knob way={}{}", way, flags)));
    EXPECT_EQ(done.code, done.err.empty() ? 0 : 1) << done.err;
    return done.err;
  }
  [[nodiscard]] const UsersFolder& user() const { return user_; }

 private:
  static std::string source(const std::vector<std::string>& lines) {
    std::string text = R"(#include <cstdint>
#include "kernel_operator.h"
using namespace AscendC;
__BLOCK_LOCAL__ float file_wide;
__global__ __aicore__ void k(__gm__ float* x, __gm__ float* y, __gm__ float* w, int way) {
  const int at = 64 * GetBlockIdx(); GlobalTensor<float> X, Y, W; LocalMemAllocator<> ub;
  X.SetGlobalBuffer(x + at); Y.SetGlobalBuffer(y + at); W.SetGlobalBuffer(w + at);
  auto a = ub.Alloc<float, 64>(), b = ub.Alloc<float, 64>();
  const auto wait = []() __aicore__ { PipeBarrier<PIPE_ALL>(); }; GlobalTensor<int32_t> F;
  DataCopy(a, X, 64); wait();
)";
    for (int way = 0; const std::string& line : lines)
      text += fmt::format("if (way == {}) {{ {} }}\n", ++way, line);
    return text + "wait(); DataCopy(Y, a, 64); SetAtomicNone(); }";
  }

  UsersFolder user_;
};

std::string line_of_way(int way) { return fmt::format("k.cpp:{}: ", 10 + way); }

TEST(UserMemory, OutputsAndWorkspacesStartAsGarbageUnlessTheHostClearsThem) {
  const Ways ways({"DataCopy(b, W, 64); wait(); Add(a, a, b, 64);", "SetAtomicAdd<float>();",
                   // The comparison hides a NaN, so one kind of garbage would not show it.
                   "if (W.GetValue(0) > 1) a.SetValue(5, 0.0F);",
                   "F.SetGlobalBuffer((int32_t*)w); SyncAll(F, b.ReinterpretCast<int32_t>());",
                   "if (at) return;", "if (b(0) > 1) a.SetValue(6, 0.0F);",
                   "if (W.GetValue(0) < 0) a.SetValue(7, 0.0F);",
                   "if (W.GetValue(0) == 0) a.SetValue(8, 0.0F);"});
  EXPECT_EQ(ways.complaint(0), "");
  EXPECT_THAT(ways.complaint(1), AllOf(HasSubstr("y[0] depends on"), HasSubstr(line_of_way(1))));
  EXPECT_THAT(ways.complaint(2), HasSubstr("an atomic store meets bytes 0..256 of y"));
  EXPECT_THAT(ways.complaint(3), HasSubstr("y[5] depends on"));
  EXPECT_THAT(ways.complaint(4), HasSubstr("SyncAll counts in bytes 0..64 of w"));
  EXPECT_THAT(ways.complaint(5), HasSubstr("bytes 256..512 of the output y are never written"));
  for (const int way : {6, 7, 8})
    EXPECT_THAT(ways.complaint(way), HasSubstr(fmt::format("y[{}] depends on", way)));
  ways.set({.y = "zeroed: true", .w = "zeroed: true"});
  for (const int way : {1, 2, 3, 4}) EXPECT_EQ(ways.complaint(way), "") << way;
}

TEST(UserMemory, AnUnwrittenOutputFailsEvenWhereZerosAreExpected) {
  const Ways ways({"if (at) return; Duplicate(a, 0.0F, 64);", "Duplicate(a, 0.0F, 64);"});
  ways.user().save("y", DType::kF32, std::vector<double>(128));
  ways.set({.y = "expected: y.npy"});
  EXPECT_THAT(ways.complaint(1), HasSubstr("never written"));
  EXPECT_EQ(ways.complaint(2), "");
}

TEST(UserMemory, PaddingMayHoldGarbage) {
  const Ways ways({"if (at) Adds(a[56], b, 1.0F, 8);"});
  ways.set({.y = "padding: 7"});
  EXPECT_THAT(ways.complaint(1), HasSubstr("y[120] depends on"));
  ways.set({.y = "padding: 8"});
  EXPECT_EQ(ways.complaint(1), "");
}

TEST(UserMemory, ALoadMayReachIntoTheRuntimesPaddingButNoResultMayRestOnIt) {
  const Ways ways({"DataCopy(b, X[8], 64);", "DataCopy(a, X[8], 64);", "DataCopy(b, X[9], 64);",
                   "DataCopy(W[8], a, 64);",
                   "for (int i = 8; i < 10; ++i) { DataCopy(b, X[i], 64); wait(); }"});
  EXPECT_EQ(ways.complaint(1), "");
  EXPECT_THAT(ways.complaint(2), HasSubstr("y[120] depends on"));
  EXPECT_THAT(ways.complaint(3), HasSubstr("reads bytes 292..548 of x"));
  EXPECT_THAT(ways.complaint(4), HasSubstr("writes bytes 288..544 of w"));
  // The warning of that line must not hide its error.
  EXPECT_THAT(command(ways.user().line("run", "--knob way=5 --format json")).out,
              HasSubstr(R"("severity": "error")"));
}

TEST(UserMemory, PointersAreCheckedAtTheirLine) {
  const Ways ways({"*w = at;", "w[GetBlockIdx()] = 1;", "w[at + 64] = 1;", "x[at] = 1;",
                   "a.SetValue(0, x[at - 1]);", "__builtin_memset(w + at, 0, 260);",
                   "W(0) = 1; if (at) W(-64) = 2;",
                   "float few[4] = {}; few[way] = 1; w[at] = few[way % 4];",
                   "__builtin_memcpy(y + at, x + at, 256); w[at] = x[0]; return;"});
  const std::vector<const char*> words{"both touch bytes",
                                       "cache lines",
                                       "writes bytes 512..516 of w",
                                       "which is an input",
                                       "reads bytes -4..0 of x",
                                       "of w",
                                       "of w",
                                       "beyond an array"};
  for (int way = 1; way <= std::ssize(words); ++way)
    EXPECT_THAT(ways.complaint(way), AllOf(HasSubstr(line_of_way(way)), HasSubstr(words[way - 1])));
  EXPECT_EQ(ways.complaint(9), "");
}

TEST(UserMemory, EachCoreHasGlobalsOfItsOwn) {
  const Ways ways({"if (at == 0) file_wide = 1; Muls(a, a, file_wide, 64);",
                   "static int calls = 0; Muls(a, a, float(++calls), 64);",
                   "file_wide = at; SyncAll(); Adds(a, a, file_wide - at, 64);"});
  EXPECT_THAT(ways.complaint(1), HasSubstr("y[64] is 0"));
  EXPECT_EQ(ways.complaint(2), "");
  EXPECT_EQ(ways.complaint(3), "");
}

TEST(UserResults, AgreeingOnNaNShowsNothing) {
  const Ways ways({"Muls(a, a, 1.0F, 64);"});
  ways.user().save("nans", DType::kF32, std::vector<double>(128, NAN));
  ways.set({.x = "file: nans.npy"});
  EXPECT_THAT(ways.complaint(1), HasSubstr("128 of the 128 elements of y are NaN"));
  ways.set({.x = "file: nans.npy", .y = "expected: nans.npy"});
  EXPECT_THAT(ways.complaint(1), HasSubstr("in the expected array"));
}

TEST(UserResults, CancellationIsAllowedForAndNothingMore) {
  // The product is rounded before all but a ten-thousandth of it is taken away.
  const Ways ways({"} else { Muls(b, a, 1.1F, 64); Adds(a, b, -1.1F * x[0] * 0.9999F, 64);"});
  for (const double size : {1e-12, 1e12}) {
    std::vector<double> x(128);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = size * (1 + 1e-5 * noise(4, i));
    x = ways.user().save("x", DType::kF32, x);
    for (const double slip : {1.0, 1.05}) {
      std::vector<double> y;
      for (const double value : x)
        y.push_back(slip * (value * double{1.1F} - double{1.1F} * x[0] * double{0.9999F}));
      ways.user().save("y", DType::kF32, y);
      ways.set({.x = "file: x.npy", .y = "expected: y.npy"});
      EXPECT_EQ(ways.complaint(0).empty(), slip == 1) << size;
    }
  }
}

TEST(UserResults, AKernelsOwnRoundingCountsOnlyUpToTheToleranceOfItsLargestResult) {
  // log(1 + exp(x)) loses its small results in the sum, which no change of x would show.
  const Ways ways({"} else { Exp(a, a, 64); Adds(a, a, 1.0F, 64); Ln(a, a, 64);"});
  const auto complaint = [&](double highest, double slip) {
    std::vector<double> x(128);
    for (std::size_t i = 0; i < x.size(); ++i)
      x[i] = -12 + (highest + 12) * static_cast<double>(i) / 127;
    std::vector<double> y = ways.user().save("x", DType::kF32, x);
    for (double& value : y) value = std::log1p(std::exp(value));
    y[0] *= slip;
    ways.user().save("y", DType::kF32, y);
    ways.set({.x = "file: x.npy", .y = "expected: y.npy"});
    return ways.complaint(0);
  };
  EXPECT_EQ(complaint(0, 1), "");
  EXPECT_THAT(complaint(0, 1.2), HasSubstr("y[0] is"));
  EXPECT_THAT(complaint(-11, 1), HasSubstr(", not "));
}

TEST(UserResults, TheTableSaysWhatWasComparedAndShowsTheWinnersWarnings) {
  const Ways ways({"} else { DataCopy(b, X, 9);"});
  const std::string table = command(ways.user().line("tune")).out;
  EXPECT_THAT(table, AllOf(HasSubstr("as baseline"), Not(HasSubstr(" full")), HasSubstr("no proof"),
                           HasSubstr("TRUNCATED: k.cpp:11")));
  EXPECT_EQ(json_of(ways.user().line("tune"))["results"][0]["best"]["compared_with"], "baseline");
  ways.user().save("x", DType::kF32, std::vector<double>(128, 2));
  ways.set({.x = "file: x.npy", .y = "expected: x.npy"});
  EXPECT_THAT(command(ways.user().line("tune")).out,
              AllOf(HasSubstr(" full"), Not(HasSubstr("proof"))));
}

}  // namespace
}  // namespace tiletune::test
