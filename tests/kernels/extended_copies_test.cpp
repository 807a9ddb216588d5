// The copies, mutexes and scalar atomics of a chip with registers.
#include <gmock/gmock.h>

#include "kernels/ascendc/extended/extended.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class ExtendedCopies : public testing::Test {
 protected:
  // Element i of the source is i.
  std::vector<std::string> faults(const std::function<void()>& kernel) {
    return rig_.faults([&] {
      const auto numbers = ub(65536, kSize);
      CreateVecIndex(numbers, 0.0F, kSize);
      PipeBarrier<PIPE_ALL>();
      DataCopy(source_, numbers, kSize);
      PipeBarrier<PIPE_ALL>();
      kernel();
    });
  }

  static constexpr std::uint32_t kSize = 256;
  Rig rig_{"ascend950pr"};
  GlobalTensor<float> source_ = rig_.global<float>(kSize);
  GlobalTensor<float> target_ = rig_.global<float>(kSize);
  LocalTensor<float> tile_ = ub(0, 64);
};

TEST_F(ExtendedCopies, CompactBurstsArePaddedOnlyAtTheEnd) {
  EXPECT_THAT(
      faults([&] {
        DataCopyPad<float, PaddingMode::Compact>(tile_, source_, DataCopyExtParams{3, 8, 32, 5, 0},
                                                 {true, 0, 0, -1});
        EXPECT_THAT(first(8, tile_), ElementsAre(0, 1, 10, 11, 20, 21, -1, -1));
        DataCopyPad<float, PaddingMode::Compact>(target_, tile_, DataCopyExtParams{2, 12, 0, 4, 0});
        PipeBarrier<PIPE_ALL>();
        EXPECT_THAT(first(7, target_), ElementsAre(0, 1, 10, 0, 11, 20, 21));
      }),
      IsEmpty());
}

TEST_F(ExtendedCopies, ALoadMayStepBackByOneBurstAtMost) {
  const auto load = [&](std::int64_t gap_bytes) {
    return faults([&] {
      ascendc::core().execute(emu::Load{DType::kF32,
                                        tile_.view(),
                                        source_.address(8),
                                        {3, 8, gap_bytes, 0, true},
                                        {},
                                        false,
                                        {}});
      EXPECT_THAT(first(2, tile_[16]), ElementsAre(8, 9));
    });
  };
  EXPECT_THAT(load(-8), IsEmpty());
  EXPECT_THAT(load(-12), ElementsAre("RANGE"));
}

TEST_F(ExtendedCopies, LoopModeRepeatsEachCopyOfItsDirection) {
  EXPECT_THAT(faults([&] {
                SetLoopModePara({2, 3, 40, 32, 400, 64}, DataCopyMVType::OUT_TO_UB);
                DataCopy(tile_, source_, 8);
                ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
                for (int turn = 0; turn < 6; ++turn)
                  EXPECT_EQ(tile_.GetValue(8 * turn + 1), turn / 2 * 100 + turn % 2 * 10 + 1);
                SetLoopModePara({3, 1, 64, 4, 0, 0}, DataCopyMVType::UB_TO_OUT);
                DataCopyPad(target_, tile_, DataCopyExtParams{1, 4, 0, 0, 0});
                ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
                PipeBarrier<PIPE_ALL>();
                EXPECT_THAT(first(3, target_), ElementsAre(0, 100, 200));
              }),
              IsEmpty());
  const auto set = [&](std::uint64_t ub_pitch_bytes) {
    return faults([&] {
      SetLoopModePara({2, 1, 4, ub_pitch_bytes, 0, 0}, DataCopyMVType::OUT_TO_UB);
    });
  };
  EXPECT_THAT(set(32), ElementsAre("MASK_STATE (W)"));
  EXPECT_THAT(set(16), ElementsAre("ALIGN"));
}

constexpr NdDmaConfig kNearestPadding{true, NdDmaConfig::unsetPad, 1, false};

TEST_F(ExtendedCopies, ANestedLoadTransposesBroadcastsAndPads) {
  EXPECT_THAT(
      faults([&] {
        DataCopy(tile_, source_, NdDmaParams<float, 3>{{{10, 1, 0}, {1, 2, 6}, {2, 3, 2}}, 0});
        EXPECT_THAT(first(12, tile_), ElementsAre(0, 10, 1, 11, 2, 12, 0, 10, 1, 11, 2, 12));
        const NdDmaParams<float, 2> padded{{{1, 10}, {1, 4}, {2, 2}, {1, 0}, {1, 1}}, -1};
        DataCopy(tile_, source_[1], padded);
        EXPECT_THAT(first(12, tile_), ElementsAre(-1, 1, 2, -1, -1, 11, 12, -1, -1, -1, -1, -1));
        DataCopy<float, 2, kNearestPadding>(tile_, source_[1], padded);
        EXPECT_THAT(first(12, tile_), ElementsAre(1, 1, 2, 2, 11, 11, 12, 12, 11, 11, 12, 12));
      }),
      IsEmpty());
}

TEST_F(ExtendedCopies, ANestedLoadIsCheckedOnBothSides) {
  const auto load = [&](std::uint64_t src_stride, std::uint32_t dst_stride, bool is_awaited) {
    return faults([&] {
      DataCopy(tile_, source_,
               NdDmaParams<float, 2>{{{1, src_stride}, {1, dst_stride}, {8, 2}}, 0});
      if (is_awaited) PipeBarrier<PIPE_ALL>();
      Abs(tile_, tile_, 8);
    });
  };
  EXPECT_THAT(load(248, 56, true), IsEmpty());
  EXPECT_THAT(load(249, 56, true), ElementsAre("BOUNDS"));
  EXPECT_THAT(load(248, 57, true), ElementsAre("BOUNDS"));
  EXPECT_THAT(load(248, 56, false), ElementsAre("HAZARD"));
}

TEST_F(ExtendedCopies, AMutexOrdersThePipesThatLockIt) {
  const auto hand_over = [&](MutexID second) {
    return faults([&] {
      Mutex::Lock<PIPE_MTE2>(AllocMutexID());
      DataCopy(tile_, source_, 64);
      Mutex::Unlock<PIPE_MTE2>(0);
      Mutex::Lock<PIPE_V>(second);
      Abs(tile_, tile_, 64);
      Mutex::Unlock<PIPE_V>(second);
    });
  };
  EXPECT_THAT(hand_over(0), IsEmpty());
  EXPECT_THAT(hand_over(1), ElementsAre("HAZARD"));
  EXPECT_THAT(faults([] { Mutex::Lock<PIPE_V>(0); }), ElementsAre("EVENT"));
  EXPECT_THAT(faults([] { Mutex::Unlock<PIPE_V>(0); }), ElementsAre("EVENT"));
  EXPECT_THAT(faults([] {
                Mutex::Lock<PIPE_V>(0);
                Mutex::Lock<PIPE_MTE3>(0);
              }),
              ElementsAre("EVENT"));
  EXPECT_THAT(Rig().faults([] { Mutex::Lock<PIPE_V>(0); }), ElementsAre("UNSUPPORTED"));
}

TEST_F(ExtendedCopies, ScalarAtomicsOfSeveralCoresDoNotRace) {
  auto* const counts = rig_.global<std::uint32_t>(16).GetPhyAddr(0);
  rig_.launch.block_dim = 4;
  std::vector<std::uint32_t> tickets;
  std::vector<std::uint32_t> owners;
  EXPECT_THAT(rig_.faults([&] {
    tickets.push_back(AtomicAdd(counts, 5U));
    owners.push_back(AtomicCas(counts + 1, 0U, static_cast<std::uint32_t>(GetBlockIdx() + 1)));
  }),
              IsEmpty());
  EXPECT_THAT(tickets, ElementsAre(0, 5, 10, 15));
  EXPECT_THAT(owners, ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(rig_.faults([&] {
    GetBlockIdx() == 0 ? WriteGmByPassDCache(counts, 1U) : void(AtomicMax(counts, 1U));
  }),
              Contains("GM_RACE"));
}

}  // namespace
}  // namespace tiletune::test
