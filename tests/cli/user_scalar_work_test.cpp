// What a user's kernel does between its calls takes time too.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/user/source/arithmetic.h"
#include "readers/device_file.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

// Way N runs line N a thousand times. The other statements must compile with counts put in.
constexpr const char* kScalarWays = R"(#include "kernel_operator.h"
using namespace AscendC;
constexpr int folded(int n) { int sum = 0; for (int i = 0; i < n; ++i) sum += i * n; return sum; }
static_assert(folded(3) == 9);
struct alignas(32) Pair { int a, b; Pair(int n) : a(n), b(n + 1) { a += b; } };
int plain(int n) { return n * n + 1; }
int before_any_core = plain(2);
__aicore__ inline float step(float v) { return (v * v + v) * v - v * (v + v) * v + v * v * v * v; }
__global__ __aicore__ void k(__gm__ float* x, __gm__ float* y, int way) {
  int n = way + 3, turns = 0;
  if (way < 0) if (n > 0) n = 0; else n = 1; else if constexpr (sizeof(Pair) == 32) ++turns; else n = 0;
  do ++turns; while (turns < 3);
#define ONCE(statement) do { statement; } while (0)
  ONCE(turns = 3
  )"
                                    "\n\n\n\n\n\n\n\n\n"
                                    R"();  // so far down that the preprocessor marks the line
  switch (turns) { case 3: while (true) break; break; default: n = 0; }
  ASSERT(n == way + 3 && turns == 3 && Pair{1}.a == 3);
  float v = 0;
  for (int i = 0; i < 1000; ++i) {
    if (way == 1) v = step(v);
    if (way == 2) turns += i / n;
    if (way == 3) v += x[16 * i];
  }
  y[0] = v + turns;
})";

TEST(UsersScalarWork, ArithmeticAndPointersTakeTime) {
  const UsersFolder user(kScalarWays, R"(arguments:
  - {name: x, role: input, dtype: f32, shape: [16000]}
  - {name: y, role: output, dtype: f32, shape: [1]}
  - {name: way, role: scalar, value: way}
knobs: {way: [0, 1, 2, 3]}
block_dim: 1)");
  const Device chip = builtin_device("ascend910b1");
  const auto turn_cycles = [&](int way) {
    const Json run = json_of(user.line("run", fmt::format("--knob way={} --l2 warm", way)));
    return (run.at("time_us").get<double>() - chip.launch_us(1)) * chip.clock_mhz / 1000;
  };
  const Device::Scalar& costs = chip.scalar;
  const double bare = turn_cycles(0);
  EXPECT_NEAR(bare, costs.block_cycles + costs.operation_cycles, 0.5);
  EXPECT_NEAR(turn_cycles(1) - bare, 2 * costs.block_cycles + 11 * costs.operation_cycles, 0.1);
  EXPECT_NEAR(turn_cycles(2) - bare,
              costs.block_cycles + costs.operation_cycles + costs.division_cycles, 0.1);
  EXPECT_NEAR(turn_cycles(3) - bare,
              costs.block_cycles + 3 * costs.operation_cycles + costs.fetch_cycles +
                  costs.first_read_cycles,
              0.5);
}

TEST(UsersScalarWork, OnlyTheUsersOwnLinesAreCounted) {
  const std::string function = "int f(int a) { return a + 1; }\n";
  const std::string others =
      "# 1 \"/ours/a.h\" 1\n" + function + "# 1 \"/usr/b.h\" 1 3\n" + function;
  EXPECT_EQ(user::counting_arithmetic(others + "# 7 \"k.cpp\" 2\n" + function, "/ours"),
            others +
                "# 7 \"k.cpp\" 2\nint f(int a) {::tiletune::ascendc::count_block(1, 0); return a + "
                "1; }\n");
}

}  // namespace
}  // namespace tiletune::test
