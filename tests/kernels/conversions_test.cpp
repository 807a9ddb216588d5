// Casts that are fused with arithmetic, and int4b_t.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Int4, PacksTwoToAByteThroughCastsAndCopies) {
  Rig rig;
  const auto bytes = rig.global<uint8_t>(128);
  EXPECT_THAT(rig.faults([&] {
    const auto packed = ub<uint8_t>(1024, 128).ReinterpretCast<int4b_t>();
    EXPECT_EQ(packed.GetSize(), 256);
    Cast(packed, ub<half>(0, 256, {1.5, -2.5, 9, -20}), RoundMode::CAST_FLOOR, 256);
    EXPECT_THAT(first(4, packed[252]), ElementsAre(1, -3, 7, -8));
    packed.SetValue(1, -1);
    EXPECT_THAT(first(2, packed.ReinterpretCast<uint8_t>()), ElementsAre(0xf1, 0x87));

    GlobalTensor<int4b_t> global;
    global.SetGlobalBuffer(reinterpret_cast<int4b_t*>(bytes.GetPhyAddr(0)));
    PipeBarrier<PIPE_ALL>();
    DataCopy(global[128], packed, 128);
    PipeBarrier<PIPE_ALL>();
    EXPECT_THAT(first(3, global[128]), ElementsAre(1, -1, 7));
    EXPECT_EQ(global.GetValue(127), 0);

    const auto back = ub<half>(2048, 256);
    Cast(back, packed, RoundMode::CAST_NONE, 128, 2, {1, 1, 8, 2});
    EXPECT_THAT(first(4, back[128]), ElementsAre(1, -3, 7, -8));
  }),
              IsEmpty());
}

TEST(Int4, IsCastInWholeBytesAndInTheChipsModes) {
  const auto cast = [](const char* device, RoundMode mode, std::uint32_t count) {
    return Rig(device).faults(
        [=] { Cast(ub<int4b_t>(1024, 64), ub<half>(0, 66, {1}), mode, count); });
  };
  EXPECT_THAT(cast("ascend310p3", RoundMode::CAST_NONE, 64), IsEmpty());
  EXPECT_THAT(cast("ascend310p3", RoundMode::CAST_CEIL, 64), ElementsAre("UNSUPPORTED"));
  EXPECT_THAT(cast("ascend310b1", RoundMode::CAST_NONE, 64), ElementsAre("UNSUPPORTED"));
  EXPECT_THAT(cast("ascend910b1", RoundMode::CAST_NONE, 63), ElementsAre("MASK"));
  EXPECT_THAT(cast("ascend910b1", RoundMode::CAST_NONE, 66), ElementsAre("BOUNDS"));
}

TEST(CastDequant, FillsHalfOfEachBlock) {
  EXPECT_THAT(Rig().faults([] {
    const auto src = ub<int16_t>(0, 160, {10, -1000, 1000, 3});
    const auto dst = ub<int8_t>(1024, 320, {99});
    SetDeqScale(0.5F, -4, true);
    CastDequant<int8_t, int16_t, false, true>(dst, src, 160);
    EXPECT_THAT(first(5, dst[9 * 32 + 15]), ElementsAre(99, 1, -128, 127, -2));

    VdeqInfo info;
    for (int lane = 0; lane < 16; ++lane) {
      info.vdeqScale[lane] = 1.0009F;  // 1, in ten bits
      info.vdeqOffset[lane] = static_cast<int16_t>(lane == 2 ? -256 : lane);
    }
    SetDeqScale(ub<uint64_t>(2048, 16), info);
    const auto bytes = dst.ReinterpretCast<uint8_t>();
    CastDeq<uint8_t, int16_t, true, true, false>(bytes, ub<int16_t>(4096, 32, {10, -9, 500, 3}), 32,
                                                 1, {});
    EXPECT_THAT(first(4, bytes[32]), ElementsAre(10, 0, 244, 6));
    EXPECT_EQ(dst.GetValue(48), 1);
  }),
              IsEmpty());
}

TEST(CastDequant, NeedsTheMatchingScale) {
  EXPECT_THAT(Rig().faults([] {
    SetDeqScale(1.0F, 0, true);
    CastDequant(ub<int8_t>(1024, 32), ub<int16_t>(0, 16, {1}), 16);
  }),
              ElementsAre("UNINIT"));
}

TEST(FusedCasts, ComputeThenRoundAndSaturate) {
  EXPECT_THAT(Rig().faults([] {
    const auto a = ub<half>(0, 200, {1, 2, 3, 100});
    const auto b = ub<half>(1024, 200, {0.5, 0.5, -4, 100});
    const auto bytes = ub<int8_t>(2048, 200);
    AddReluCast(bytes, a, b, 200);
    EXPECT_THAT(first(4, bytes[196]), ElementsAre(2, 2, 0, 127));
    first(200, bytes);
    SubReluCast(bytes, a, b, 100, 2, {1, 1, 1, 3, 6, 6});
    EXPECT_THAT(first(4, bytes[192]), ElementsAre(0, 2, 7, 0));
    MulCast(bytes, a, b, 200);
    EXPECT_THAT(first(4, bytes), ElementsAre(0, 1, -12, 127));

    const auto sums = ub<int32_t>(4096, 72, {300000, -7, 5});
    const auto halves = ub<half>(8192, 72);
    SetDeqScale(half(0.0625));
    AddDeqRelu(halves, sums, sums, 72);
    EXPECT_THAT(first(3, halves[69]), ElementsAre(37504, 0, 0.625));
    CastDequant(halves, sums, 72);
    EXPECT_THAT(first(3, halves[69]), ElementsAre(18752, -0.4375, 0.3125));
  }),
              IsEmpty());
}

TEST(FusedCasts, RefuseOtherTypesAndOverwritingTheirInput) {
  EXPECT_THAT(
      Rig().faults([] { AddReluCast(ub<uint8_t>(64, 32), ub<half>(0, 16), ub<half>(0, 16), 16); }),
      ElementsAre("UNSUPPORTED"));
  const auto at = [](std::uint32_t address) {
    return Rig().faults([=] {
      const auto src = ub<half>(0, 256, {1});
      MulCast(ub<int8_t>(address, 256), src, src, 256);
    });
  };
  EXPECT_THAT(at(0), IsEmpty());
  EXPECT_THAT(at(256), ElementsAre("OVERLAP"));
}

}  // namespace
}  // namespace tiletune::test
