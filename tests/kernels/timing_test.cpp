// The timing rules one at a time. tests/accuracy checks them together against silicon.
#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;

class Timing : public testing::Test {
 protected:
  Timing() { rig_.launch.depth = emu::Depth::kTiming; }

  Cycles vector_cycles(std::function<void()> kernel) {
    return rig_.run(std::move(kernel)).slowest.busy_cycles[emu::Pipe::kVector];
  }

  // Each core reads its share, `passes` times.
  emu::RunResult read(std::int64_t mib, int passes) {
    constexpr std::int64_t kTile = 16384;
    const std::int64_t share = (mib << 18) / rig_.launch.block_dim;
    const auto x = rig_.global<float>(mib << 18, false);
    return rig_.run([&] {
      for (std::int64_t at = 0; at < share * passes; at += kTile) {
        DataCopy(ub(0, kTile), x[GetBlockIdx() * share + at % share], kTile);
        PipeBarrier<PIPE_MTE2>();
      }
    });
  }

  Rig rig_;
};

TEST_F(Timing, SourcesEndToEndRunAtHalfRate) {
  const auto add = [&](std::uint32_t second) {
    return vector_cycles([=] { Add(ub(131072, 4096), ub(0, 4096), ub(second, 4096), 4096); });
  };
  EXPECT_EQ(add(16384 + 256), 64 + 22);
  EXPECT_EQ(add(16384), 128 + 22);
}

TEST_F(Timing, OnlyDependentInstructionsExposeTheDrain) {
  const auto two = [&](std::uint32_t second) {
    return vector_cycles([=] {
      Duplicate(ub(0, 1024), 0.0F, 1024);
      Duplicate(ub(second, 1024), 0.0F, 1024);
    });
  };
  EXPECT_EQ(two(4096), 16 + 16 + 17);
  EXPECT_EQ(two(0), 2 * (16 + 17));
}

TEST_F(Timing, ANarrowMaskCostsAFullRepeat) {
  EXPECT_EQ(vector_cycles([] { Exp(ub(0, 640), ub(65536, 640), 1, 10, {}); }), 10 * 2 + 28);
}

TEST_F(Timing, LaunchGrowsWithTheCores) {
  rig_.launch.block_dim = 10;
  EXPECT_DOUBLE_EQ(rig_.run([] {}).time_us, 0.58 + 0.42);
}

TEST_F(Timing, SyncAllWaitsForTheSlowestCore) {
  rig_.launch.block_dim = 2;
  std::vector<std::int64_t> ticks;
  rig_.run([&] {
    if (GetBlockIdx() == 1) Exp(ub(0, 16384), ub(65536, 16384), 16384);
    SyncAll();
    ticks.push_back(GetSystemCycle());
  });
  EXPECT_EQ(ticks, std::vector<std::int64_t>(2, (10 + 512 + 28 + 20 + 3700) / 37));
}

TEST_F(Timing, ASecondReadHitsOnlyIfL2HeldTheFirst) {
  constexpr double kMib = 1 << 20;
  rig_.launch.block_dim = 4;
  EXPECT_EQ(read(64, 2).traffic.missed_bytes, 64 * kMib);
  EXPECT_EQ(read(256, 2).traffic.missed_bytes, 512 * kMib);
  rig_.launch.l2 = L2State::kWarm;
  EXPECT_EQ(read(64, 1).traffic.missed_bytes, 0);
  EXPECT_EQ(read(256, 1).traffic.missed_bytes, 256 * kMib);
}

TEST_F(Timing, StallsAndWorkAddUpToTheCycles) {
  const auto x = rig_.global<float>(4096);
  const emu::CoreProfile core = rig_.run([&] {
                                      DataCopy(ub(0, 4096), x, 4096);
                                      SetFlag<HardEvent::MTE2_V>(0);
                                      WaitFlag<HardEvent::MTE2_V>(0);
                                      Mul(ub(65536, 4096), ub(0, 4096), ub(0, 4096), 4096);
                                    })
                                    .slowest;
  EXPECT_EQ(core.stall_cycles[emu::StallCause::kBankConflict], 64);
  EXPECT_EQ(core.stall_cycles[emu::StallCause::kBarrier], 23);
  EXPECT_NEAR(core.stall_cycles[emu::StallCause::kTransferLatency], 555, 10);
  EXPECT_EQ(std::accumulate(core.stall_cycles.begin(), core.stall_cycles.end(), Cycles{64}),
            core.cycles);
}

}  // namespace
}  // namespace tiletune::test
