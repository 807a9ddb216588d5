// Transposes, gathers and scatters, and the indices that reductions give.
#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

template <class T>
LocalTensor<T> counting(std::uint32_t address, std::uint32_t size, int period = 2048) {
  std::vector<double> values(period);
  std::iota(values.begin(), values.end(), 0);
  return ub<T>(address, size, values);
}

// Sixteen rows of each tensor, so many elements apart.
template <class T>
void transpose_by_lists(const LocalTensor<T>& dst, std::uint32_t dst_pitch,
                        const LocalTensor<T>& src, std::uint32_t src_pitch,
                        const TransDataTo5HDParams& params) {
  LocalTensor<T> to[16];
  LocalTensor<T> from[16];
  for (std::uint32_t row = 0; row < 16; ++row) {
    to[row] = dst[row * dst_pitch];
    from[row] = src[row * src_pitch];
  }
  TransDataTo5HD(to, from, params);
}

TEST(Shuffles, TakeBf16OnlyWhereTheChipHasIt) {
  const auto dst = ub<bfloat16_t>(0, 256);
  const auto src = ub<bfloat16_t>(1024, 256);
  std::uint64_t kept = 0;
  const std::function<void()> calls[] = {
      [&] {
        Brcb(dst, src, 1, {1, 8});
      },
      [&] { AscendC::Transpose(dst, src); },
      [&] { Gather(dst, src, ub<std::uint32_t>(2048, 16), 0, 16); },
      [&] {
        GatherMask(dst, src, 1, false, 0, {1, 1, 8, 0}, kept);
      }};
  for (const std::function<void()>& call : calls) {
    Rig without("ascend310p3");
    Rig with;
    without.launch.depth = with.launch.depth = emu::Depth::kTiming;
    EXPECT_THAT(without.faults(call), ElementsAre("UNSUPPORTED"));
    EXPECT_THAT(with.faults(call), IsEmpty());
  }
}

TEST(GatherMask, WritesWhatItKeepsOfAWholeRepeat) {
  const auto into = [](std::uint32_t size) {
    return Rig().faults([&] {
      std::uint64_t kept = 0;
      GatherMask(ub(0, size), counting<float>(1024, 64), 2, false, 0, {1, 1, 0, 0}, kept);
    });
  };
  EXPECT_THAT(into(32), IsEmpty());
  EXPECT_THAT(into(24), ElementsAre("BOUNDS"));
}

TEST(Tensors, CompareIntoBitsWithOperators) {
  EXPECT_THAT(Rig().faults([] {
    const auto a = ub(0, 128, {1, 2, 3, 3});
    const auto b = ub(1024, 128, {2});
    auto bits = ub<std::uint8_t>(2048, 32);
    std::vector<int> last_bytes;
    for (const auto& comparison : {(a < b), (a > b), a <= b, a >= b, a == b, a != b}) {
      bits = comparison;
      last_bytes.push_back(bits.GetValue(15));
    }
    EXPECT_THAT(last_bytes, ElementsAre(0x11, 0xcc, 0x33, 0xee, 0x22, 0xdd));
  }),
              IsEmpty());
}

TEST(TransDataTo5HD, TransposesEachWidthAsTheManualShows) {
  EXPECT_THAT(Rig().faults([] {
    const auto halves = ub<half>(8192, 512);
    transpose_by_lists(halves, 16, counting<half>(0, 512), 32, {false, false, 2, 16, 1});
    EXPECT_THAT(first(3, halves[16]), ElementsAre(1, 33, 65));
    EXPECT_THAT(first(2, halves[31 * 16 + 14]), ElementsAre(479, 511));

    const auto words = ub<int32_t>(12288, 128);
    transpose_by_lists(words, 8, counting<int32_t>(1024, 128), 8, {});
    EXPECT_THAT(first(4, words[14]), ElementsAre(112, 120, 1, 9));

    const auto bytes = ub<int8_t>(16384, 512, {-1});
    transpose_by_lists(bytes, 32, counting<int8_t>(2048, 512, 128), 32, {true, true, 1, 0, 0});
    EXPECT_THAT(first(5, bytes[32 + 15]), ElementsAre(-1, 17, 49, 81, 113));
  }),
              IsEmpty());
}

TEST(TransDataTo5HD, TakesAddressesInArraysOrInTensors) {
  for (const auto depth : {emu::Depth::kValues, emu::Depth::kTiming}) {
    Rig rig;
    rig.launch.depth = depth;
    EXPECT_THAT(rig.faults([&] {
      const auto src = counting<half>(0, 256);
      const auto dst = ub<half>(1024, 256);
      const auto tables = ub<uint64_t>(2048, 32);
      uint64_t lists[32];
      for (std::uint32_t row = 0; row < 32; ++row) {
        lists[row] = (row < 16 ? dst : src)[row % 16 * 16].GetPhyAddr();
        tables.SetValue(row, (row < 16 ? src : dst)[row % 16 * 16].GetPhyAddr());
      }
      TransDataTo5HD<half>(lists, lists + 16, {});
      Adds(dst, dst, half(1), 256);
      TransDataTo5HD<half>(tables, tables[16], {});
      if (depth == emu::Depth::kTiming) return;
      EXPECT_THAT(first(2, dst), ElementsAre(1, 17));
      EXPECT_THAT(first(2, src[20]), ElementsAre(21, 22));
    }),
                IsEmpty());
  }
}

TEST(TransDataTo5HD, StartsALoneRepeatOneStrideIn) {
  EXPECT_THAT(Rig().faults([] {
    const auto dst = ub<half>(4096, 256);
    transpose_by_lists(dst, 16, counting<half>(0, 512), 32, {false, false, 1, 0, 1});
    EXPECT_THAT(first(2, dst), ElementsAre(16, 48));
    transpose_by_lists(dst, 16, counting<half>(1024, 256), 16, {false, false, 1, 16, 0});
  }),
              ElementsAre("BOUNDS"));
}

TEST(TransDataTo5HD, CarriesUndefinedPaddingAlong) {
  const auto then_read = [](std::uint32_t count) {
    return Rig().faults([=] {
      counting<half>(0, 5 * 16);
      const auto square = ub<half>(0, 256);
      transpose_by_lists(square, 16, square, 16, {});
      Abs(ub<half>(1024, 16), square[15 * 16], static_cast<int32_t>(count));
    });
  };
  EXPECT_THAT(then_read(5), IsEmpty());
  EXPECT_THAT(then_read(6), ElementsAre("UNINIT (W)"));
}

TEST(TransDataTo5HD, MayNotReadAnEarlierRepeat) {
  EXPECT_THAT(Rig().faults([] {
    const auto data = counting<half>(0, 512);
    transpose_by_lists(data, 16, data, 32, {false, false, 2, 16, 1});
  }),
              ElementsAre("OVERLAP"));
}

TEST(TransDataTo5HD, IsSlowOnRowsInOneBankGroup) {
  const auto time_us = [](std::uint32_t pitch) {
    Rig rig;
    rig.launch.depth = emu::Depth::kTiming;
    return rig
        .run([=] {
          transpose_by_lists(ub<half>(65536, 4096), 16, ub<half>(0, 8192), pitch,
                             {false, false, 16, 16, 1});
        })
        .time_us;
  };
  EXPECT_GT(time_us(256), time_us(272));
}

TEST(ImageTranspose, GoesThereAndBackInTheManualsTempSize) {
  const auto run = [](const char* device, std::uint32_t temp_bytes) {
    return Rig(device).faults([=] {
      const auto planes = counting<float>(0, 2 * 3 * 8);
      const auto pixels = ub<float>(1024, 48);
      const auto back = ub<float>(2048, 48);
      const auto temp = ub<uint8_t>(4096, temp_bytes);
      AscendC::Transpose(pixels, planes, temp, {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
      EXPECT_THAT(first(5, pixels[23]), ElementsAre(23, 24, 32, 40, 25));
      AscendC::Transpose(back, pixels, temp, {2, 3, 2, 4, TransposeType::TRANSPOSE_NHWC2NCHW});
      EXPECT_EQ(first(48, back), first(48, planes));
    });
  };
  EXPECT_THAT(run("ascend910b1", 7 * 512), IsEmpty());
  EXPECT_THAT(run("ascend910b1", 7 * 512 - 32), ElementsAre("BOUNDS"));
  EXPECT_THAT(run("ascend310p3", 0), IsEmpty());
  EXPECT_THAT(run("ascend310b1", 7 * 512), ElementsAre("UNSUPPORTED"));
}

TEST(Gatherb, GathersAlignedBlocksOfItsTensor) {
  const auto gather = [](double offset) {
    return Rig().faults([=] {
      const auto dst = ub<uint16_t>(1024, 256);
      Gatherb(dst, counting<uint16_t>(0, 128), ub<uint32_t>(512, 8, {224, 0, offset}), 1, {2, 8});
      EXPECT_THAT(first(2, dst), ElementsAre(112, 113));
      EXPECT_THAT(first(2, dst[32]), ElementsAre(0, 1));
    });
  };
  EXPECT_THAT(gather(64), IsEmpty());
  EXPECT_THAT(gather(66), ElementsAre("ALIGN"));
  EXPECT_THAT(gather(256), testing::Contains("BOUNDS"));
}

TEST(Scatter, WritesEachLaneWhereItsOffsetSays) {
  const auto scatter = [](const char* device, double last_offset) {
    return Rig(device).faults([=] {
      const auto dst = ub<float>(1024, 8, {-1});
      Scatter(dst, ub(0, 8, {5, 6, 7}), ub<uint32_t>(512, 3, {12, 0, last_offset}), 4, 3);
      if (last_offset != 4) return;
      EXPECT_THAT(first(5, dst), ElementsAre(-1, 6, 7, -1, 5));
    });
  };
  EXPECT_THAT(scatter("ascend310p3", 4), IsEmpty());
  EXPECT_THAT(scatter("ascend310b1", 4), IsEmpty());
  EXPECT_THAT(scatter("ascend310p3", 12), ElementsAre("OVERLAP"));
  EXPECT_THAT(scatter("ascend310p3", 28), ElementsAre("BOUNDS"));
  EXPECT_THAT(scatter("ascend910b1", 4), ElementsAre("UNSUPPORTED"));
}

TEST(GatherAndScatter, KeepTheRepeatsOfACountIn8Bits) {
  const auto faults = [](const char* device, bool gathers, std::uint32_t count) {
    Rig rig(device);
    rig.launch.depth = emu::Depth::kTiming;
    return rig.faults([=] {
      const auto offsets = ub<uint32_t>(0, count);
      const auto many = ub(65536, count);
      gathers ? Gather(many, ub(131072, 8), offsets, 0, count)
              : Scatter(ub(131072, 8), many, offsets, 0, count);
    });
  };
  EXPECT_THAT(faults("ascend910b1", true, 16383), IsEmpty());
  EXPECT_THAT(faults("ascend910b1", true, 16384), ElementsAre("RANGE"));
  EXPECT_THAT(faults("ascend310p3", false, 16383), IsEmpty());
  EXPECT_THAT(faults("ascend310p3", false, 16384), ElementsAre("RANGE"));
  EXPECT_THAT(faults("ascend310b1", true, 16384), IsEmpty());
}

TEST(GatherAndScatter, TakeBytesOnThe310B) {
  EXPECT_THAT(Rig("ascend310b1").faults([] {
    const auto gathered = ub<uint8_t>(2048, 160);
    Gather(gathered, ub<uint8_t>(0, 32, {4, 5, 6}), ub<uint32_t>(1024, 160, {2, 0}), 0, 160);
    EXPECT_THAT(first(3, gathered[157]), ElementsAre(4, 6, 4));
  }),
              IsEmpty());
}

TEST(BilinearInterpolation, SumsWeightedBlocks) {
  for (const char* device : {"ascend910b1", "ascend310p3"}) {
    EXPECT_THAT(Rig(device).faults([] {
      const auto src = counting<half>(0, 512)[0];
      const auto offsets = ub<uint32_t>(1024, 32);
      for (std::uint32_t i = 0; i < 32; ++i) offsets.SetValue(i, 32 * i);
      const auto weights = counting<half>(2048, 32);
      const auto dst = ub<half>(4096, 256);
      const auto temp = ub<uint8_t>(8192, 2048);
      BilinearInterpolation(dst, src, offsets, weights, 128, 2, false, 1, 128, 2, temp);
      EXPECT_THAT(first(2, dst[127]), ElementsAre(255, 2 * 256 + 3 * 384));
      BilinearInterpolation(dst, src, offsets, weights, 128, 2, true, 1, 128, 2, temp);
      EXPECT_EQ(dst.GetValue(16), 1 * 16 + 9 * 144);
    }),
                IsEmpty());
  }
}

TEST(VectorPadding, MirrorsEachBlock) {
  EXPECT_THAT(Rig("ascend310p3").faults([] {
    const auto src = counting<float>(0, 16);
    const auto padded = [&](uint8_t mode, bool right_side) {
      const auto dst = ub(1024, 16);
      VectorPadding(dst, src, mode, right_side, 16);
      return first(8, dst[8]);
    };
    EXPECT_THAT(padded(0, false), testing::Each(8));
    EXPECT_THAT(padded(0, true), testing::Each(15));
    EXPECT_THAT(padded(1, false), ElementsAre(15, 14, 13, 12, 11, 10, 9, 8));
    EXPECT_THAT(padded(2, false), ElementsAre(0, 15, 14, 13, 12, 11, 10, 9));
    EXPECT_THAT(padded(2, true), ElementsAre(14, 13, 12, 11, 10, 9, 8, 0));
  }),
              IsEmpty());
}

TEST(ReductionIndex, IsAnOffsetInTheSource) {
  EXPECT_THAT(Rig().faults([] {
    const auto src = counting<float>(0, 256);
    const auto dst = ub(4096, 8);
    const auto index_at = [&](int32_t repeat_stride) {
      ReduceMax(dst, src, ub(2048, 64), 60, 2, repeat_stride, true);
      return dst.ReinterpretCast<int32_t>().GetValue(1);
    };
    EXPECT_EQ(index_at(8), 123);
    EXPECT_EQ(index_at(16), 187);
    EXPECT_EQ(index_at(1), 67);
  }),
              IsEmpty());
}

TEST(ReductionIndex, OfHalvesHas16Bits) {
  const auto faults = [](int32_t count) {
    Rig rig;
    rig.launch.depth = emu::Depth::kTiming;
    return rig.faults([=] {
      ReduceMin(ub<half>(0, 16), ub<half>(8192, 70000), ub<half>(32, 2048), count, true);
    });
  };
  EXPECT_THAT(faults(65536), IsEmpty());
  EXPECT_THAT(faults(65537), ElementsAre("TRUNCATED (W)"));
}

TEST(ResultRegisters, HoldTheExtremeOfAllRepeatsAndTheLanesKept) {
  EXPECT_THAT(Rig().faults([] {
    const auto src = ub(0, 192, {1, 2});
    src.SetValue(70, -3);
    src.SetValue(150, -3);
    WholeReduceMin(ub(1024, 8), src, 64, 3, 1, 1, 8);
    float value = 0;
    float index = 0;
    GetReduceRepeatMaxMinSpr(value, index);
    EXPECT_EQ(value, -3);
    EXPECT_EQ(std::bit_cast<uint32_t>(index), 70);
    uint64_t kept = 0;
    GatherMask(ub(2048, 64), src, 3, false, 0, {1, 2, 8, 0}, kept);
    EXPECT_EQ(GetGatherMaskRemainCount(), 32);
  }),
              IsEmpty());
}

}  // namespace
}  // namespace tiletune::test
