// What a user's kernel is forgiven, and what it is not once automatic synchronisation is off.
#include <gmock/gmock.h>

#include "tests/support/rig.h"

#include "kernels/ascendc/host/norm/rmsnorm.h"
#include "kernels/ascendc/lib/norm/rmsnorm.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <HardEvent kEvent>
void set_and_wait() {
  SetFlag<kEvent>(0);
  WaitFlag<kEvent>(0);
}

class Forgiven : public testing::Test {
 protected:
  Forgiven() { rig_.launch.is_users = true; }

  Rig rig_;
  GlobalTensor<float> x_ = rig_.global<float>(64);
};

TEST_F(Forgiven, TheRestOfABufferButNotItsNeighbour) {
  const auto write_at = [&](std::uint32_t offset) {
    return rig_.faults([&] {
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, 256);
      Duplicate(buffer.Get<float>(16)[offset], 1.0F, 8);
    });
  };
  EXPECT_THAT(write_at(56), ElementsAre("BOUNDS (W)"));
  EXPECT_THAT(write_at(64), ElementsAre("BOUNDS"));
}

TEST_F(Forgiven, AReadAfterFreeTensorUnlessALoadMayOvertakeIt) {
  const auto read_late = [&](bool loads_again) {
    return rig_.faults([&] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 32);
      auto tensor = queue.AllocTensor<float>();
      Duplicate(tensor, 2.0F, 8);
      queue.FreeTensor(tensor);
      Adds(ub(64, 8), tensor, 1.0F, 8);
      tensor = queue.AllocTensor<float>();
      if (loads_again) DataCopy(tensor, x_, 8);
      EXPECT_EQ(ub(64, 8).GetValue(0), 3);
      queue.FreeTensor(tensor);
    });
  };
  EXPECT_THAT(read_late(false), ElementsAre("LIFETIME (W)"));
  EXPECT_THAT(read_late(true), ElementsAre("LIFETIME (W)", "HAZARD"));
}

TEST_F(Forgiven, OverlapsThatLoseNoLane) {
  const auto widen_from = [&](std::uint32_t address) {
    return rig_.faults([&] {
      Cast(ub(0, 208), ub<half>(address, 208, {1, 2, 3}), RoundMode::CAST_NONE, 208);
      for (int i = 0; i < 208 && address == 416; ++i) EXPECT_EQ(ub(0, 208).GetValue(i), 1 + i % 3);
    });
  };
  EXPECT_THAT(widen_from(416), ElementsAre("OVERLAP (W)"));
  EXPECT_THAT(widen_from(384), ElementsAre("OVERLAP"));
  EXPECT_THAT(rig_.faults([] {
    DataCopy(ub(0, 16), ub(32, 16, {1, 2, 3}), 16);
    EXPECT_EQ(ub(0, 16).GetValue(14), 3);
  }),
              ElementsAre("OVERLAP (W)"));
  EXPECT_THAT(rig_.faults([] { DataCopy(ub(32, 16), ub(0, 16, {1}), 16); }),
              ElementsAre("OVERLAP"));
  EXPECT_THAT(rig_.faults([] {
    Copy(ub(0, 192), ub(0, 64, {1, 2}), 64, 3, {1, 1, 8, 0});
    EXPECT_EQ(ub(0, 192).GetValue(191), 2);
  }),
              ElementsAre("OVERLAP (W)"));
}

TEST_F(Forgiven, BrcbBeyondItsSourceWhichGivesGarbage) {
  EXPECT_THAT(rig_.faults([] {
    ub(32, 8, {5});
    Brcb(ub(256, 128), ub(0, 8, {4}), 2, {1, 8});
    EXPECT_EQ(ub(256, 128).GetValue(63), 4);
    EXPECT_THAT(ub(256, 128).GetValue(64), testing::IsNan());
  }),
              ElementsAre("BOUNDS (W)"));
}

TEST_F(Forgiven, LoadsThatOvertakeEachOtherUntilTheBytesAreRead) {
  const auto load_twice = [&](bool reads) {
    return rig_.faults([&] {
      DataCopy(ub(0, 8), x_, 8);
      DataCopy(ub(0, 8), x_[8], 8);
      if (reads) ub(0, 8).GetValue(0);
    });
  };
  rig_.launch.depth = emu::Depth::kTiming;
  EXPECT_THAT(load_twice(false), ElementsAre("HAZARD (W)"));
  EXPECT_THAT(load_twice(true), ElementsAre("HAZARD (W)", "HAZARD"));
}

TEST_F(Forgiven, TheTopOfUbWhichOurOwnKernelsMayNotUse) {
  const auto fill = [&](std::uint32_t bytes, std::uint32_t used_bytes) {
    return rig_.faults([&] {
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, bytes);
      Duplicate(buffer.Get<float>()[used_bytes / 4 - 8], 1.0F, 8);
    });
  };
  EXPECT_THAT(fill(196352, 196352), IsEmpty());
  EXPECT_THAT(fill(196608, 196352), ElementsAre("UB_FULL (W)"));
  EXPECT_THAT(rig_.faults([] { Duplicate(ub(196352, 8), 1.0F, 8); }), ElementsAre("UB_FULL (W)"));
  rig_.launch.is_users = false;
  EXPECT_THAT(fill(196384, 196384), ElementsAre("UB_FULL (W)", "UB_FULL"));
}

// `after` needs `cure` once the compiler no longer adds it.
void expect_needs(const char* name, const std::function<void()>& before,
                  const std::function<void()>& cure, const std::function<void()>& after, Rig& rig) {
  rig.launch.depth = emu::Depth::kTiming;
  const auto faults = [&](bool auto_sync, bool is_cured) {
    rig.launch.auto_sync = auto_sync;
    return rig
        .run([&] {
          before();
          if (is_cured) cure();
          after();
        })
        .faults;
  };
  EXPECT_THAT(faults(true, false), IsEmpty()) << name;
  EXPECT_THAT(faults(false, true), IsEmpty()) << name;
  const std::vector<emu::Fault> found = faults(false, false);
  ASSERT_EQ(found.size(), 1) << name;
  EXPECT_EQ(found[0].code, emu::FaultCode::kHazard);
  EXPECT_THAT(found[0].message, HasSubstr(std::string(name) + " is missing"));
}

TEST(WithoutAutoSync, TheLibraryOrdersItsOwnWorkButNotTheKernels) {
  RmsNormTiling tiling;
  ASSERT_TRUE(GetRmsNormTilingInfo(ge::Shape({1, 3, 72}), ge::Shape({1, 3, 72}), 4096, 4, tiling));
  const auto fill = [] { Duplicate(ub(0, 216), 1.0F, 216); };
  const auto normalise = [&] {
    RmsNorm(ub(1024, 216), ub(0, 216), ub(2048, 72), ub<uint8_t>(4096, 4096), 1e-5F, tiling);
  };
  Rig rig;
  expect_needs(
      "PipeBarrier<PIPE_V>", fill, [] { PipeBarrier<PIPE_V>(); }, normalise, rig);
}

TEST(WithoutAutoSync, WhatTheCompilerWouldAddIsMissed) {
  Rig rig;
  const auto y = rig.global<float>(8);
  const auto in_place = [] { Abs(ub(0, 8), ub(0, 8), 8); };
  const auto read = [] { Abs(ub(32, 8), ub(0, 8), 8); };
  const auto get = [] { ub(0, 8).GetValue(1); };
  const auto set = [] { ub(0, 8).SetValue(1, 2.0F); };
  const auto store = [&] { DataCopy(y, ub(0, 8), 8); };
  const auto barrier = [] { PipeBarrier<PIPE_V>(); };
  expect_needs("PipeBarrier<PIPE_V>", in_place, barrier, read, rig);

  expect_needs("V_S", in_place, set_and_wait<HardEvent::V_S>, get, rig);
  expect_needs("S_V", set, set_and_wait<HardEvent::S_V>, read, rig);
  expect_needs(
      "S_MTE3", set, [] { PipeBarrier<PIPE_ALL>(); }, store, rig);
  expect_needs("MTE3_S", store, set_and_wait<HardEvent::MTE3_S>, set, rig);
  expect_needs(
      "MTE3_S", store, set_and_wait<HardEvent::MTE3_S>, [&] { y.GetValue(0); }, rig);
  EXPECT_THAT(rig.faults([&] {
    read();
    Abs(ub(64, 8), ub(0, 8), 8);
    get();
  }),
              IsEmpty());
  EXPECT_THAT(rig.faults([&] {
    read();
    in_place();
  }),
              ElementsAre("HAZARD (W)"));
}

TEST(WithoutAutoSync, AWriteAfterAScalarReadIsOnlyWarnedOf) {
  Rig rig;
  rig.launch.depth = emu::Depth::kTiming;
  rig.launch.auto_sync = false;
  const auto x = rig.global<float>(8);
  const std::function<void()> writes[] = {[] { Duplicate(ub(0, 8), 1.0F, 8); },
                                          [&] { DataCopy(ub(0, 8), x, 8); }};
  for (const std::function<void()>& write : writes) {
    const auto after = [&](bool sets) {
      return rig.faults([&] {
        ub(0, 8).GetValue(1);
        if (sets) ub(0, 8).SetValue(1, 2.0F);
        write();
      });
    };
    EXPECT_THAT(after(false), ElementsAre("HAZARD (W)"));
    EXPECT_THAT(after(true), ElementsAre("HAZARD"));
  }
}

}  // namespace
}  // namespace tiletune::test
