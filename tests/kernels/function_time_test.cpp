// The timing of vector functions, on traces that are written by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "kernels/emulator/registers/compiler.h"
#include "kernels/emulator/registers/schedule.h"
#include "kernels/emulator/registers/trace.h"
#include "kernels/user/source/loops.h"
#include "tests/support/rig.h"

namespace tiletune::emu {
namespace {

using enum RegisterCost;

class FunctionTime : public testing::Test {
 protected:
  FunctionTime() { trace.begin(1); }

  void loop(int turns, const std::function<void()>& body, int unroll = 1) {
    trace.enter_loop(unroll);
    for (int turn = 0; turn < turns; ++turn) body();
  }
  Version chain(std::initializer_list<RegisterCost> rows, Version value) {
    for (const RegisterCost row : rows) value = trace.issue(row, 4, {value});
    return value;
  }
  // Of the function so far. Another one begins.
  double cycles() {
    work = trace.finish(device);
    trace.begin(1);
    return static_cast<double>(work.body_cycles);
  }
  [[nodiscard]] FunctionCause main_cause() const {
    return std::ranges::max(kFunctionCauses, {}, [&](auto cause) { return work.shares[cause]; });
  }

  const Device device = builtin_device("ascend950pr");
  FunctionTrace trace;
  step::Vector work;
};

TEST_F(FunctionTime, IndependentInstructionsRunAtTheDocumentedRates) {
  const auto each = [&](RegisterCost row, int lane_bytes) {
    loop(4000, [&] { trace.issue(row, lane_bytes, {}); });
    return cycles() / 4000;
  };
  EXPECT_NEAR(each(kAdd, 4), 0.5, 0.02);
  EXPECT_NEAR(each(kInteger, 4), 1, 0.02);
  EXPECT_NEAR(each(kExp, 4), 2, 0.04);
  EXPECT_NEAR(each(kExp, 2), 4, 0.08);
  EXPECT_NEAR(each(kPermute, 4), 4, 0.08) << "only one unit has it";
  EXPECT_EQ(main_cause(), FunctionCause::kIssue);
}

TEST_F(FunctionTime, OneAccumulatorWaitsForItself) {
  std::array<Version, 8> sums{};
  const auto each = [&](std::size_t accumulators) {
    sums = {};
    loop(1000, [&] {
      for (std::size_t i = 0; i < accumulators; ++i)
        sums[i] = trace.issue(kAdd, 4, {sums[i], trace.load({})});
    });
    return cycles() / static_cast<double>(1000 * accumulators);
  };
  EXPECT_NEAR(each(1), 3, 0.05);
  EXPECT_EQ(main_cause(), FunctionCause::kLatency);
  EXPECT_LT(each(8), 0.7);
}

// The vendor's gelu_eltwise sample has these three steps, at 1,614, 1,253 and 1,216 cycles a call.
TEST_F(FunctionTime, ALongChainGainsFromSplittingAndThenFromUnrolling) {
  const auto gelu = [&] {
    const Version x = trace.load({});
    return trace.issue(kDiv, 4, {x, chain({kMul, kMul, kMul, kAdd, kMul, kExp, kAdd}, x)});
  };
  const auto rest = [&](Version y) { trace.store({}, {chain({kAdd, kMul, kMul, kAdd, kExp}, y)}); };
  const auto split = [&](int unroll) {
    loop(
        128, [&] { trace.store({}, {gelu()}); }, unroll);
    loop(
        128, [&] { rest(trace.load({})); }, unroll);
    return cycles();
  };
  loop(128, [&] { rest(gelu()); });
  const double whole = cycles();
  EXPECT_NEAR(whole / 1614, 1, 0.12);
  EXPECT_NEAR(split(1) / 1253, 1, 0.05);
  EXPECT_LT(split(6), split(1));
}

TEST_F(FunctionTime, TurnsThatNeedEachOtherAreNotInterleaved) {
  const auto unrolled_by = [&](int unroll) {
    Version value;
    loop(
        64,
        [&] {
          value = chain({kMul, kExp, kAdd}, value);
        },
        unroll);
    return cycles();
  };
  EXPECT_EQ(unrolled_by(4), unrolled_by(1));
}

TEST_F(FunctionTime, ShortInnerLoopsAreLimitedByTheirStarts) {
  loop(500, [&] { loop(2, [&] { trace.store({}, {trace.load({})}); }); });
  EXPECT_NEAR(cycles() / 500, static_cast<double>(device.registers.loop_cycles), 0.1);
  EXPECT_EQ(main_cause(), FunctionCause::kLoops);
}

TEST_F(FunctionTime, BlocksInOneBankTakeTurns) {
  const auto each = [&](std::int64_t stride) {
    const UbPattern blocks{.form = UbPattern::Form::kBlocks, .block_stride = stride};
    loop(1000, [&] { trace.store(blocks, {trace.load({})}); });
    return cycles() / 1000;
  };
  // The vendor's nd2nz sample takes 1.8 and 9.1 cycles for each vector.
  EXPECT_NEAR(each(145), 1.8, 0.2);
  EXPECT_NEAR(each(144), 9.1, 1.3);
  EXPECT_EQ(main_cause(), FunctionCause::kAccess);
}

TEST_F(FunctionTime, ABarrierHoldsBackOnlyWhatItNames) {
  const auto with_barrier_after = [&](Access earlier) {
    trace.store({}, {chain({kDiv, kDiv}, {})});
    trace.barrier(earlier, Access::kRead);
    chain({kDiv, kDiv}, trace.load({}));
    return cycles();
  };
  EXPECT_GT(with_barrier_after(Access::kWrite), 1.7 * with_barrier_after(Access::kRead));
}

TEST_F(FunctionTime, OnlyValuesBeyondTheRegistersSpill) {
  const auto spilled_share = [&](int values, RegisterFile file) {
    loop(20, [&] {
      std::vector<Version> live(values);
      for (Version& one : live) one = trace.load({}, {}, file);
      for (const Version one : live) trace.store({}, {one});
    });
    cycles();
    return work.shares[FunctionCause::kSpills];
  };
  EXPECT_EQ(spilled_share(32, RegisterFile::kVector), 0);
  EXPECT_GT(spilled_share(33, RegisterFile::kVector), 0);
  EXPECT_GT(spilled_share(48, RegisterFile::kVector), 0.2);
  EXPECT_EQ(spilled_share(8, RegisterFile::kMask), 0);
  EXPECT_GT(spilled_share(12, RegisterFile::kMask), 0.2);
}

TEST_F(FunctionTime, ARememberedTimeIsNotUsedForOtherConstants) {
  chain({kAdd, kAdd, kAdd}, {});
  const Cycles usual = trace.finish(device).body_cycles;
  EXPECT_EQ(trace.finish(scaled(device, "registers.add.latency_32", 2)).body_cycles, usual + 9);
}

TEST_F(FunctionTime, ACallOnTensorsTakesAsLongAsItsLoop) {
  test::Rig rig("ascend950pr");
  rig.launch.depth = Depth::kTiming;
  for (const int vectors : {1, 16, 200}) {
    const auto count = static_cast<std::uint32_t>(64 * vectors);
    const RunResult run = rig.run([&] {
      AscendC::Add(test::ub(131072, count), test::ub(0, count), test::ub(65536, count), count);
    });
    loop(vectors, [&] {
      trace.store({}, {trace.issue(kAdd, 4, {trace.load({}), trace.load({})})});
    });
    const auto around =
        static_cast<double>(device.registers.start_cycles + device.registers.end_cycles);
    EXPECT_NEAR(static_cast<double>(run.slowest.busy_cycles[Pipe::kVector]) / (cycles() + around),
                1, 0.1);
  }
}

// Each instruction of the body reads one of those shortly before it, in this turn or the last.
RegisterCode random_loop(int turns, int reach) {
  using Kind = RegisterInstruction::Kind;
  RegisterCode body(*rc::gen::inRange<std::size_t>(1, 24));
  for (RegisterInstruction& one : body) {
    const Kind kind = *rc::gen::element(Kind::kCompute, Kind::kCompute, Kind::kLoad, Kind::kStore);
    one.shape = {kind, kind == Kind::kStore ? RegisterFile::kOther : RegisterFile::kVector,
                 *rc::gen::element(kSimple, kAdd, kMul, kExp, kSum), false, 1};
    one.sources[0] = *rc::gen::resize(100, rc::gen::inRange(1, reach));
  }
  RegisterCode code{{}, {{.kind = Kind::kLoop, .unroll = 1}}};
  for (int turn = 0; turn < turns; ++turn) {
    for (RegisterInstruction one : body) {
      one.sources[0] = std::max<std::int64_t>(0, std::ssize(code) - one.sources[0]);
      code.push_back(one);
    }
  }
  return code;
}

RC_GTEST_FIXTURE_PROP(FunctionTime, SkippingTurnsHardlyChangesTheTime, ()) {
  const RegisterCode code = random_loop(600, 6);
  const auto all = static_cast<double>(scheduled_cycles(code, device, Periods::kSimulated));
  const auto skipping = static_cast<double>(scheduled_cycles(code, device, Periods::kSkipped));
  RC_ASSERT(std::abs(skipping / all - 1) < 0.08);
  const FunctionBounds bounds = bounds_of(code, device);
  RC_ASSERT(all + 8 >= std::max(bounds.arithmetic_cycles, bounds.access_cycles));
}

RC_GTEST_FIXTURE_PROP(FunctionTime, SpilledCodeFitsTheRegisters, ()) {
  const RegisterCode code = random_loop(40, 200);
  const RegisterCode spilled = with_spills(code, device.features());
  RC_ASSERT(fits_registers(spilled, device.features()));
  RC_ASSERT((spilled.size() == code.size()) == fits_registers(code, device.features()));
}

TEST(LoopMarks, StandBeforeAUsersLoopsInPlaceOfTheirPragmas) {
  const std::string ours = "# 1 \"/ours/loops.h\"\nvoid mark_loop_on_core() { for (;;) {} }\n";
  const std::string users =
      "# 1 \"k.cpp\"\nfor (a;;) {\n#pragma unroll 6\nfor (b;;) x;\n#pragma unroll\nfor (c;;) x;\n"
      "#pragma GCC ivdep\nfor (d;;) x; }\n";
  const auto mark = [](int unroll) {
    return fmt::format("if (::tiletune::ascendc::mark_loop({}), false) {{}} else ", unroll);
  };
  EXPECT_EQ(user::marking_loops(ours + users, "/ours"),
            ours + "# 1 \"k.cpp\"\n" + mark(1) + "for (a;;) {\n\n" + mark(6) + "for (b;;) x;\n\n" +
                mark(0) + "for (c;;) x;\n#pragma GCC ivdep\nfor (d;;) x; }\n");
  EXPECT_EQ(user::marking_loops(users, "/ours"), users) << "it has no registers";
}

}  // namespace
}  // namespace tiletune::emu
