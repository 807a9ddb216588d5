// Masks, reductions, and the instructions that move lanes about a register.
#include <algorithm>
#include <numeric>

#include "tests/kernels/register_lanes.h"

namespace tiletune::test::lanes {
namespace {

using AscendC::ReduceType;
using Reg::HighLowPart;
using Reg::MaskPattern;
using testing::ElementsAre;

Bytes first_lanes(int lanes, int lane_bytes, int period = 1) {
  return bits_where(
      [=](int i) { return i < lanes * lane_bytes && i % (period * lane_bytes) == 0; });
}

TEST(RegisterMasks, FollowPatternsAndCounts) {
  in_function([] {
    EXPECT_EQ(bits_in(Reg::CreateMask<half>()), first_lanes(128, 2));
    EXPECT_EQ(bits_in(Reg::CreateMask<float, MaskPattern::VL3>()), first_lanes(3, 4));
    EXPECT_EQ(bits_in(Reg::CreateMask<int8_t, MaskPattern::VL128>()), first_lanes(128, 1));
    EXPECT_EQ(bits_in(Reg::CreateMask<half, MaskPattern::M3>()), first_lanes(128, 2, 3));
    EXPECT_EQ(bits_in(Reg::CreateMask<int64_t, MaskPattern::Q>()), first_lanes(8, 8));
    EXPECT_EQ(bits_in(Reg::CreateMask<int64_t, MaskPattern::H, Reg::RegTraitNumTwo>()),
              first_lanes(32, 4));
    uint32_t count = 70;
    for (const int lanes : {64, 6, 0})
      EXPECT_EQ(bits_in(Reg::UpdateMask<float>(count)), first_lanes(lanes, 4));
    EXPECT_EQ(count, 0U);
  });
}

TEST(RegisterMasks, ComeFromTheCoresMaskOrFromARegister) {
  in_function(
      [] {
        EXPECT_EQ(bits_in(Reg::MoveMask<float>()),
                  bits_where([](int i) { return i / 4 == 0 || i / 4 == 2; }));
        EXPECT_EQ(bits_in(Reg::MoveMask<half>()),
                  bits_where([](int i) { return i / 2 == 0 || i / 2 == 2 || i / 2 == 65; }));
        const auto words = random_values<uint16_t>(1);
        auto source = holding(words);
        MaskReg mask;
        Reg::MaskGenWithRegTensor<uint16_t, 3>(mask, source);
        EXPECT_EQ(bits_in(mask),
                  bits_where([&](int i) { return (words[24 + i / 32] >> (i / 2 % 16) & 1) != 0; }));
      },
      [] { AscendC::SetVectorMask<half>(2, 5); });
  EXPECT_THAT(faults_of([] {
                auto source = holding<uint16_t>({1});
                MaskReg mask;
                Reg::MaskGenWithRegTensor<uint16_t, 16>(mask, source);
              }),
              ElementsAre("RANGE"));
}

TEST(RegisterMasks, HaveLogicAndShuffles) {
  in_function([] {
    const Bytes a = random_bits(1), b = random_bits(2), on = random_bits(3);
    MaskReg x = mask_with(a), y = mask_with(b), mask = mask_with(on), z, second;
    const auto expect = [](const MaskReg& result, const std::function<bool(int)>& rule) {
      EXPECT_EQ(bits_in(result), bits_where(rule));
    };
    Reg::And(z, x, y, mask);
    expect(z, [&](int i) { return on[i] && a[i] && b[i]; });
    Reg::MaskOr(z, x, y, mask);
    expect(z, [&](int i) { return on[i] && (a[i] || b[i]); });
    Reg::Xor(z, x, y, mask);
    expect(z, [&](int i) { return on[i] && a[i] != b[i]; });
    Reg::Not(z, x, mask);
    expect(z, [&](int i) { return on[i] && !a[i]; });
    Reg::Move(z, x, mask);
    expect(z, [&](int i) { return on[i] && a[i]; });
    Reg::Select(z, x, y, mask);
    expect(z, [&](int i) { return on[i] ? a[i] : b[i]; });
    Reg::Pack<HighLowPart::HIGHEST>(z, x);
    expect(z, [&](int i) { return i >= 128 && a[2 * (i - 128)]; });
    Reg::UnPack<HighLowPart::HIGHEST>(z, x);
    expect(z, [&](int i) { return i % 2 == 0 && a[128 + i / 2]; });
    Reg::Interleave<float>(z, second, x, y);
    expect(z, [&](int i) { return (i / 4 % 2 == 0 ? a : b)[i / 8 * 4 + i % 4]; });
    Reg::DeInterleave<float>(z, second, z, second);
    EXPECT_EQ(bits_in(z), a);
    EXPECT_EQ(bits_in(second), b);
  });
}

// Otherwise the two depths would disagree on the bytes that a store under the mask may write.
TEST(RegisterMasks, ThatFollowDataReachAsFarInBothDepths) {
  for (const emu::Depth depth : {emu::Depth::kTiming, emu::Depth::kValues}) {
    RegisterRig rig;
    rig.launch.depth = depth;
    rig.run([] {
      __VEC_SCOPE__ {
        auto x = holding<float>({1});
        MaskReg eight = Reg::CreateMask<float, MaskPattern::VL8>(), none, all;
        Reg::Compares<float, AscendC::CMPMODE::LT>(none, x, 0, eight);
        Reg::Not(all, none, eight);
        Reg::UnPack(none, none);
        EXPECT_EQ(bits_in(all), first_lanes(8, 4));
        EXPECT_EQ(all.reach_bytes, 29);
        EXPECT_EQ(none.reach_bytes, 57);
      }
    });
  }
}

template <class T>
T tree_sum(const T* values, int count) {
  return count == 1 ? *values
                    : T(tree_sum(values, count / 2) + tree_sum(values + count / 2, count / 2));
}

template <class T>
void check_float_reductions() {
  constexpr int kLanes = 256 / sizeof(T);
  const auto values = random_values<T>(5);
  auto x = holding(values);
  for (const Bytes& on : usual_masks()) {
    const auto masked = [&](T neutral) {
      std::vector<T> kept(kLanes);
      for (int i = 0; i < kLanes; ++i) kept[i] = on[i * sizeof(T)] ? values[i] : neutral;
      return kept;
    };
    MaskReg mask = mask_with(on);
    auto z = holding(values);
    const auto terms = masked(0);
    const auto expect_sums = [&](int width) {
      expect_lanes(
          z, [&](int i) { return i < kLanes / width ? tree_sum(&terms[i * width], width) : T(0); },
          "sums");
    };
    Reg::Reduce<ReduceType::SUM>(z, x, mask);
    expect_sums(kLanes);
    Reg::ReduceDataBlock<ReduceType::SUM>(z, x, mask);
    expect_sums(kLanes / 8);
    Reg::PairReduceElem(z, x, mask);
    expect_sums(2);

    const auto low = masked(-INFINITY), high = masked(INFINITY);
    const auto greatest = std::max_element(low.begin(), low.end());
    Reg::ReduceMax(z, x, mask);
    expect_lanes(
        z,
        [&](int i) {
          return i == 0 ? *greatest : ascendc::from_bits<T>(i == 1 ? greatest - low.begin() : 0);
        },
        "ReduceMax");
    Reg::ReduceDataBlock<ReduceType::MIN>(z, x, mask);
    expect_lanes(
        z,
        [&](int i) {
          return i < 8 ? *std::min_element(high.begin() + i * kLanes / 8,
                                           high.begin() + (i + 1) * kLanes / 8)
                       : T(0);
        },
        "minima");
  }
}

TEST(RegisterReductions, OfFloatsAddNeighboursFirst) {
  in_function([] {
    check_float_reductions<float>();
    check_float_reductions<half>();
  });
}

TEST(RegisterReductions, FindTheFirstNanAndTellZerosApart) {
  in_function([] {
    MaskReg all = Reg::CreateMask<float>();
    RegTensor<float> z;
    Reg::ReduceMin(z, holding<float>({1, -INFINITY, NAN}), all);
    EXPECT_THAT(bit_patterns(values_in(z, 2)), ElementsAre(UINT64_MAX, 2));
    Reg::ReduceMax(z, holding<float>({-1, -0.0F, -0.0F, 0.0F}), all);
    EXPECT_THAT(bit_patterns(values_in(z, 2)), ElementsAre(0, 3));
  });
}

TEST(RegisterReductions, OfIntegers) {
  in_function([] {
    MaskReg half_of_them = Reg::CreateMask<int16_t, MaskPattern::H>();
    RegTensor<int32_t> sums;
    Reg::ReduceSum(sums, holding<int16_t>({-30000}), half_of_them);
    EXPECT_THAT(values_in(sums, 2), ElementsAre(-30000 * 64, 0));
    Reg::ReduceDataBlock(sums, holding<int16_t>({30000}), half_of_them);
    EXPECT_THAT(values_in(sums, 5), ElementsAre(480000, 480000, 480000, 480000, 0));

    const auto values = random_values<uint64_t>(6);
    RegTensor<uint64_t, Reg::RegTraitNumTwo> x = holding<uint64_t, Reg::RegTraitNumTwo>(values), z;
    Reg::Reduce<ReduceType::SUM>(z, x, half_of_them);
    EXPECT_THAT(values_in(z, 2),
                ElementsAre(std::accumulate(values.begin(), values.begin() + 32, uint64_t{0}), 0));
    const auto least = std::min_element(values.begin(), values.begin() + 32);
    Reg::Reduce<ReduceType::MIN>(z, x, half_of_them);
    EXPECT_THAT(values_in(z, 3), ElementsAre(*least, least - values.begin(), 0));
  });
  EXPECT_THAT(faults_of([] {
                auto x = holding<int16_t>({1});
                Reg::ReduceSum(x, x, Reg::CreateMask<int16_t>());
              }),
              ElementsAre("UNSUPPORTED"));
}

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void check_interleaving() {
  constexpr int kLanes = kLanesOf<RegTensor<T, kTrait>>;
  const auto a = random_values<T>(1), b = random_values<T>(2);
  auto x = holding<T, kTrait>(a), y = holding<T, kTrait>(b);
  Reg::Interleave(x, y, x, y);
  expect_lanes(
      x, [&](int i) { return (i % 2 == 0 ? a : b)[i / 2]; }, "Interleave");
  expect_lanes(
      y, [&](int i) { return (i % 2 == 0 ? a : b)[(kLanes + i) / 2]; }, "Interleave");
  Reg::DeInterleave(x, y, x, y);
  expect_lanes(
      x, [&](int i) { return a[i]; }, "DeInterleave");
  expect_lanes(
      y, [&](int i) { return b[i]; }, "DeInterleave");
}

TEST(RegisterShuffles, Interleave) {
  in_function([] {
    check_interleaving<int8_t>();
    check_interleaving<float>();
    check_interleaving<uint64_t, Reg::RegTraitNumTwo>();
  });
  EXPECT_THAT(faults_of([] { check_interleaving<uint64_t>(); }), ElementsAre("UNSUPPORTED"));
  EXPECT_THAT(faults_of([] {
                auto x = holding<float>({1});
                Reg::Interleave(x, x, x, x);
              }),
              ElementsAre("OVERLAP"));
}

TEST(RegisterShuffles, PackUnpackAndGather) {
  in_function([] {
    const auto values = random_values<int32_t>(3);
    auto words = holding(values);
    auto shorts = holding<uint16_t>({1});
    Reg::Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(shorts, words);
    expect_lanes(
        shorts, [&](int i) { return static_cast<uint16_t>(i < 64 ? 0 : values[i - 64]); }, "Pack");
    RegTensor<int64_t> wide;
    Reg::UnPack<int64_t, int32_t, HighLowPart::HIGHEST>(wide, words);
    expect_lanes(
        wide, [&](int i) { return values[32 + i]; }, "UnPack");

    const auto places = random_values<uint32_t>(4);
    auto indices = holding(places);
    Reg::Gather(words, words, indices);
    expect_lanes(
        words, [&](int i) { return values[places[i] % 64]; }, "Gather");
  });
}

TEST(RegisterShuffles, SqueezeAndCount) {
  in_function([] {
    const auto values = random_values<uint8_t>(5);
    auto x = holding(values);
    for (const Bytes& on : usual_masks()) {
      MaskReg mask = mask_with(on);
      std::vector<uint8_t> kept;
      for (int i = 0; i < 256; ++i) {
        if (on[i]) kept.push_back(values[i]);
      }
      auto z = holding(values);
      Reg::Squeeze(z, x, mask);
      expect_lanes(
          z, [&](int i) { return i < std::ssize(kept) ? kept[i] : uint8_t{0}; }, "Squeeze");
      Reg::Unsqueeze(z, mask);
      expect_lanes(
          z,
          [&](int i) { return static_cast<uint8_t>(std::count(on.begin(), on.begin() + i, true)); },
          "Unsqueeze");

      auto bins = holding<uint16_t>({10});
      Reg::Histograms<uint8_t, uint16_t, Reg::HistogramsBinType::BIN0,
                      Reg::HistogramsType::FREQUENCY>(bins, x, mask);
      expect_lanes(
          bins, [&](int i) { return static_cast<uint16_t>(10 + std::ranges::count(kept, i)); },
          "frequencies");
      bins = holding<uint16_t>({0});
      Reg::Histograms<uint8_t, uint16_t, Reg::HistogramsBinType::BIN1,
                      Reg::HistogramsType::ACCUMULATE>(bins, x, mask);
      expect_lanes(
          bins,
          [&](int i) {
            return static_cast<uint16_t>(
                std::ranges::count_if(kept, [&](int value) { return value <= 128 + i; }));
          },
          "running totals");
    }
  });
}

}  // namespace
}  // namespace tiletune::test::lanes
