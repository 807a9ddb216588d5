// Pools, the rarer calls of queues and tensors, the special copies, and the mode registers.
#include <gmock/gmock.h>

#include <tuple>

#include "kernels/ascendc/lib/shape/fill.h"
#include "kernels/ascendc/lib/system/buffer_pool.h"
#include "kernels/ascendc/lib/system/enhanced_copies.h"
#include "kernels/ascendc/lib/system/fractal_copies.h"
#include "kernels/ascendc/lib/system/queue_config.h"
#include "kernels/ascendc/lib/system/registers.h"
#include "kernels/ascendc/lib/system/sliced_copies.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

// Element i is i. It works inside a kernel.
void count_up(GlobalTensor<float> tensor, std::uint32_t size) {
  for (std::uint32_t i = 0; i < size; ++i) tensor.SetValue(i, static_cast<float>(i));
  DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(tensor);
}

TEST(Pools, SharedBytesAreSafeOnlyAfterReset) {
  Rig rig;
  rig.launch.depth = emu::Depth::kTiming;
  const auto x = rig.global<float>(8);
  const auto reuse = [&](bool resets) {
    return rig.faults([&] {
      TPipe pipe;
      TBuf<> below;
      TBufPool<TPosition::VECCALC> all, one, other;
      pipe.InitBuffer(below, 64);
      pipe.InitBufPool(all, 256);
      all.InitBuffer(below, 20);
      all.InitBufPool(one, 64);
      all.InitBufPool(other, 32, one);
      for (auto* pool : {&one, &other}) {
        TQue<TPosition::VECIN, 1> queue;
        pool->InitBuffer(queue, 1, 32);
        auto tensor = queue.AllocTensor<float>();
        EXPECT_EQ(tensor.GetPhyAddr(), 96);
        DataCopy(tensor, x, 8);
        queue.EnQue(tensor);
        Abs(below.Get<float>(), queue.DeQue<float>(), 8);
        queue.FreeTensor(tensor);
        if (resets) pool->Reset();
      }
    });
  };
  EXPECT_THAT(reuse(true), IsEmpty());
  EXPECT_THAT(reuse(false), ElementsAre("HAZARD"));
}

TEST(Pools, APoolKeepsToItsBytesAndItsCountOfBuffers) {
  const auto take = [](std::uint8_t buffers, std::uint32_t bytes) {
    return Rig().faults([&] {
      TPipe pipe;
      TBufPool<TPosition::VECCALC> pool;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBufPool(pool, 256);
      pool.InitBuffer(queue, buffers, bytes);
    });
  };
  EXPECT_THAT(take(4, 64), IsEmpty());
  EXPECT_THAT(take(4, 65), ElementsAre("RANGE"));
  EXPECT_THAT(take(5, 32), ElementsAre("RANGE"));
}

TEST(Queues, TheyTellTheirStateAndKeepTagsAndPlaces) {
  static constexpr TQueConfig kConfig{};
  EXPECT_THAT(Rig().faults([] {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1, &kConfig> queue;
    pipe.InitBuffer(queue, std::tuple(512, 64), std::tuple(128, 32));
    auto one = queue.AllocTensor<float>();
    EXPECT_TRUE(queue.HasIdleBuffer() && queue.VacantInQue() && !queue.HasTensorInQue());
    auto other = queue.AllocTensor<float>();
    EXPECT_EQ(std::tuple(one.GetPhyAddr(), one.GetLength(), other.GetPhyAddr()),
              std::tuple(512, 64, 128));
    EXPECT_EQ(one[8].GetPosition(), static_cast<int>(TPosition::VECOUT));
    other.SetUserTag(9);
    queue.EnQue(other);
    EXPECT_TRUE(!queue.HasIdleBuffer() && !queue.VacantInQue() && queue.GetTensorCountInQue() == 1);
    EXPECT_EQ(queue.DeQue<float>().GetUserTag(), 9);
    queue.EnQue(one.GetBufferHandle());
    queue.FreeBuffer(queue.DeQue());
    queue.FreeTensor(other);
  }),
              IsEmpty());
}

TEST(Queues, PositionsNameTheEventOfEachHandover) {
  Rig rig;
  const auto x = rig.global<float>(8);
  EXPECT_THAT(rig.faults([&] {
    using enum TPosition;
    TPipe pipe;
    TQueBind<VECIN, VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    auto tensor = queue.AllocTensor<float>();
    DataCopy(tensor, x, 8);
    queue.EnQue<GM, VECIN>(tensor);
    Adds(tensor, queue.DeQue<GM, VECIN, float>(), 2.0F, 8);
    queue.EnQue<VECOUT, GM>(tensor);
    DataCopy(x, queue.DeQue<VECOUT, GM, float>(), 8);
    queue.FreeTensor(tensor);
    pipe.InitSpmBuffer(x, 32);
    pipe.ReadSpmBuffer(ub(64, 8), 8);
    EXPECT_EQ(ub(64, 8).GetValue(7), 2);
  }),
              IsEmpty());
}

TEST(Tensors, AnOffsetKeepsTheShapeAndAGlobalTensorsSize) {
  Rig rig;
  auto x = rig.global<float>(256);
  x.SetGlobalBuffer(x.GetPhyAddr(0), 256);
  EXPECT_EQ(x[16].GetSize(), 256);
  rig.run([] {
    const std::uint32_t extents[]{3, 8};
    auto tensor = ub(0, 24);
    tensor.SetShapeInfo({2, extents});
    EXPECT_EQ(GetShapeSize(tensor[8].GetShapeInfo()), 24);
    LocalTensor<half> part;
    part.SetAddrWithOffset(tensor, 8);
    EXPECT_EQ(part.GetPhyAddr(), 32);
  });
}

TEST(SpecialCopies, SlicesAreGatheredFromEveryAxis) {
  Rig rig;
  const auto x = rig.global<float>(2 * 3 * 20);
  EXPECT_THAT(rig.faults([&] {
    count_up(x, 120);
    const SliceInfo from[]{{1, 19, 3, 1, 20}, {0, 2, 1, 1, 3}, {1, 1, 0, 1, 2}};
    const SliceInfo to[]{{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}, {0, 0, 0, 1, 1}};
    DataCopy(ub(0, 32), x, to, from, 3);
    for (int i = 0; i < 32; ++i)
      EXPECT_EQ(ub(0, 32).GetValue(i), 60 + i / 16 * 40 + 1 + i / 8 % 2 * 11 + i % 8);
  }),
              IsEmpty());
}

TEST(SpecialCopies, RowsBecomeColumnsOfBlocksAndBack) {
  for (const char* device : {"ascend910b1", "ascend310p3"}) {
    Rig rig(device);
    const auto x = rig.global<float>(3 * 13);
    const auto y = rig.global<float>(2 * 32);
    EXPECT_THAT(rig.faults([&] {
      count_up(x, 39);
      DataCopy(ub(0, 64), x, Nd2NzParams(1, 3, 11, 0, 13, 4, 1, 1));
      for (int i = 0; i < 3 * 16; ++i)
        EXPECT_EQ(ub(0, 64).GetValue(i % 16 / 8 * 32 + i / 16 * 8 + i % 8),
                  i % 16 < 11 ? i / 16 * 13 + i % 16 : 0);
      for (int i = 0; i < 64; ++i) ub(256, 64).SetValue(i, static_cast<float>(i));
      DataCopy(y, ub(256, 64), Nz2NdParamsFull(1, 2, 32, 1, 2, 32, 1));
      PipeBarrier<PIPE_ALL>();
      DataCopy(ub(512, 64), y, {1, 8, 0, 0}, DataCopyEnhancedParams());
      for (int i = 0; i < 64; ++i)
        EXPECT_EQ(ub(512, 64).GetValue(i), i % 32 / 16 * 32 + i / 32 * 16 + i % 16);
    }),
                IsEmpty())
        << device;
  }
}

TEST(SpecialCopies, AFillEndsWithItsLastElement) {
  for (const char* device : {"ascend910b1", "ascend310p3"}) {
    Rig rig(device);
    auto y = rig.global<float>(5008);
    EXPECT_THAT(rig.faults([&] {
      const TPipe pipe;
      Fill(y, 5003, 2.0F);
      PipeBarrier<PIPE_ALL>();
      for (const int i : {0, 2040, 5000, 5002, 5003}) EXPECT_EQ(y.GetValue(i), i < 5003 ? 2 : 0);
    }),
                IsEmpty())
        << device;
  }
}

TEST(Registers, SaturationAndTheAtomicTypeTakeEffect) {
  Rig rig;
  const auto y = rig.global<std::int32_t>(8);
  EXPECT_THAT(rig.faults([&] {
    for (const bool saturates : {true, false}) {
      SetSaturationFlag<SaturationMode::FLOAT>(saturates);
      Muls(ub<half>(0, 16), ub<half>(32, 16, {60000}), half(2), 16);
      EXPECT_EQ(first(16, ub<half>(0, 16))[0] == 65504, saturates);
      EXPECT_EQ((GetCtrlSpr<48, 48>()), saturates ? 0 : 1);
    }
    for (const int mode : {0, 1}) {
      AscendCUtils::SetOverflow(mode);
      EXPECT_EQ((GetCtrlSpr<48, 48>()), mode);
    }
    SetAtomicAdd<float>();
    SetAtomicType<std::int32_t>();
    const auto minus_three = ub<std::int32_t>(64, 8, {-3});
    for (int i = 0; i < 2; ++i) DataCopy(y, minus_three, 8);
    SetAtomicNone();
    EXPECT_EQ(y.GetValue(0), -6);
  }),
              IsEmpty());
  EXPECT_THAT(Rig("ascend310p3").faults([] { SetCtrlSpr<48, 48>(1); }), ElementsAre("UNSUPPORTED"));
}

}  // namespace
}  // namespace tiletune::test
