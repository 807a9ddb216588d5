// How cores wait for each other, and what their scalar caches let them see.
#include <gmock/gmock.h>

#include "kernels/ascendc/lib/system/cross_core.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

class CrossCore : public testing::Test {
 protected:
  CrossCore() { rig_.launch.block_dim = 2; }

  void flush(std::uint32_t index = 0) {
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(shared_[index]);
  }
  void store(std::uint32_t index, double value) {
    DataCopy(shared_[index], ub(256, 8, {value}), 8);
  }
  float load(std::uint32_t index) {
    DataCopy(ub(512, 8), shared_[index], 8);
    return ub(512, 8).GetValue(0);
  }

  Rig rig_;
  GlobalTensor<float> shared_ = rig_.global<float>(256);
  GlobalTensor<std::int32_t> flags_ = rig_.global<std::int32_t>(512);
};

TEST_F(CrossCore, AScalarWriteReachesAnotherCoreOnlyOnceItIsFlushed) {
  for (const bool by_copy : {false, true}) {
    const auto hand_over = [&](bool flushes) {
      return rig_.faults([&] {
        if (GetBlockIdx() == 0) shared_.SetValue(0, 5);
        if (GetBlockIdx() == 0 && flushes) flush();
        SyncAll();
        if (GetBlockIdx() == 0) return;
        EXPECT_EQ(by_copy ? load(0) : shared_.GetValue(0), 5);
      });
    };
    EXPECT_THAT(hand_over(true), IsEmpty());
    EXPECT_THAT(hand_over(false), ElementsAre("CACHE_LINE"));
  }
}

TEST_F(CrossCore, ACachedLineGoesStaleWhicheverCoreRunsFirst) {
  for (const int writer : {0, 1}) {
    const auto read_twice = [&](bool flushes) {
      return rig_.faults([&] {
        if (GetBlockIdx() == writer) store(8, 3);
        if (GetBlockIdx() != writer) shared_.GetValue(0);  // of the same line
        SyncAll();
        if (flushes) flush();
        if (GetBlockIdx() != writer) shared_.GetValue(8);
      });
    };
    EXPECT_THAT(read_twice(true), IsEmpty());
    EXPECT_THAT(read_twice(false), ElementsAre("CACHE_LINE"));
  }
}

TEST_F(CrossCore, AFlagInMemoryOrdersCoresOnlyIfItIsAwaitedAndFollowsTheStores) {
  std::int32_t round = 0;
  for (const int writer : {0, 1}) {
    const auto hand_over = [&](bool awaits_store, bool awaits_flag) {
      std::int32_t* flag = flags_.GetPhyAddr(0);
      ++round;
      return rig_.faults([&] {
        if (GetBlockIdx() == writer) {
          store(0, 7);
          if (awaits_store) PipeBarrier<PIPE_ALL>();
          return WriteGmByPassDCache(flag, round);
        }
        while (ReadGmByPassDCache(flag) != round) {
          if (!awaits_flag) return;
        }
        EXPECT_EQ(load(0), 7);
      });
    };
    EXPECT_THAT(hand_over(true, true), IsEmpty());
    EXPECT_THAT(hand_over(false, true), ElementsAre("GM_RACE"));
    EXPECT_THAT(hand_over(true, false), ElementsAre("GM_RACE"));
  }
}

TEST_F(CrossCore, AFlagOrdersOnlyThePipeThatItFollows) {
  const auto exchange = [&](auto set) {
    return rig_.faults([&] {
      store(8 * GetBlockIdx(), 1.0 + static_cast<double>(GetBlockIdx()));
      set();
      CrossCoreWaitFlag(3);
      EXPECT_EQ(load(8 - 8 * GetBlockIdx()), 2 - GetBlockIdx());
    });
  };
  EXPECT_THAT(exchange([] { CrossCoreSetFlag<0, PIPE_MTE3>(3); }), IsEmpty());
  EXPECT_THAT(exchange([] { CrossCoreSetFlag<0, PIPE_V>(3); }), ElementsAre("GM_RACE"));
  EXPECT_THAT(exchange([] {}), ElementsAre("DEADLOCK"));
  EXPECT_THAT(exchange([] { CrossCoreSetFlag<2, PIPE_MTE3>(3); }), ElementsAre("UNSUPPORTED"));
}

TEST_F(CrossCore, AMixedKernelHasTwoCoresToABlockAndModeOneJoinsJustThose) {
  std::vector<std::int64_t> seen;
  const auto read_from = [&](std::int64_t distance) {
    seen.clear();
    return rig_.faults([&] {
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
      seen.push_back(1000 * GetBlockIdx() + 100 * GetSubBlockIdx() + 10 * GetBlockNum() +
                     GetTaskRatio());
      store(64 * GetBlockIdx(), 1);
      CrossCoreSetFlag<1, PIPE_MTE3>(0);
      CrossCoreWaitFlag(0);
      load(64 * (GetBlockIdx() ^ distance));
    });
  };
  EXPECT_THAT(read_from(1), IsEmpty());
  seen.resize(4);  // a launch may be timed twice
  EXPECT_THAT(seen, ElementsAre(22, 1122, 2022, 3122));
  EXPECT_THAT(read_from(2), ElementsAre("GM_RACE"));
}

TEST_F(CrossCore, TheTypeOfATilingKeyOverridesTheDefault) {
  for (const std::uint64_t key : {1, 2}) {
    rig_.launch.tiling_key = key;
    std::int64_t last_core = 0;
    rig_.run([&] {
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
      KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY);
      last_core = GetBlockIdx();
    });
    EXPECT_EQ(last_core, key == 1 ? 1 : 3);
  }
}

TEST_F(CrossCore, AGroupBarrierWaitsForEveryArriver) {
  rig_.launch.block_dim = 3;
  const auto gather = [&](std::uint32_t arrivers) {
    return rig_.faults([&] {
      GroupBarrier<PipeMode::MTE3_MODE> barrier(
          reinterpret_cast<std::uint8_t*>(flags_.GetPhyAddr(0)), arrivers, 1);
      if (GetBlockIdx() == 0) {
        barrier.Wait(0);
        EXPECT_EQ(load(8) + load(16), 3);
        return;
      }
      store(8 * GetBlockIdx(), static_cast<double>(GetBlockIdx()));
      barrier.Arrive(GetBlockIdx() - 1);
    });
  };
  EXPECT_THAT(gather(2), IsEmpty());
  EXPECT_THAT(gather(3), ElementsAre("DEADLOCK"));
}

TEST_F(CrossCore, BlocksTakeTurnsInAscendingOrder) {
  rig_.launch.block_dim = 3;
  std::vector<std::int64_t> turns;
  EXPECT_THAT(rig_.faults([&] {
    auto spare = ub<std::int32_t>(0, 32);
    InitDetermineComputeWorkspace(flags_, spare);
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(flags_, spare);
      turns.push_back(GetBlockIdx());
      store(0, static_cast<double>(turns.size()));
      NotifyNextBlock(flags_, spare);
    }
  }),
              IsEmpty());
  turns.resize(6);
  EXPECT_THAT(turns, ElementsAre(0, 1, 2, 0, 1, 2));
}

TEST_F(CrossCore, ASignalIsAFlagInItsWorkspace) {
  const auto signal = [&](std::uint32_t awaited_at, std::int32_t id) {
    return rig_.faults([&] {
      if (GetBlockIdx() == 1) return IBSet(flags_, ub<std::int32_t>(0, 8), 1, id);
      IBWait(flags_[awaited_at], ub<std::int32_t>(0, 8), 1, id);
    });
  };
  EXPECT_THAT(signal(0, 31), IsEmpty());
  EXPECT_THAT(signal(0, 32), ElementsAre("BOUNDS"));
  EXPECT_THAT(signal(64, 0), ElementsAre("DEADLOCK"));
}

}  // namespace
}  // namespace tiletune::test
