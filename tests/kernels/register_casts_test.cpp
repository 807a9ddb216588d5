// Conversions of registers: where the lanes lie, how they round, and what overflow gives.
#include "tests/kernels/register_lanes.h"

namespace tiletune::test::lanes {
namespace {

using AscendC::RoundMode;
using Reg::RegLayout;
using Reg::SatMode;
using testing::ElementsAre;

template <int kLayout, RoundMode kRounding = RoundMode::CAST_RINT,
          SatMode kSaturation = SatMode::SAT,
          Reg::MaskMergeMode kMode = Reg::MaskMergeMode::ZEROING>
constexpr Reg::CastTrait kTraitOf{static_cast<RegLayout>(kLayout), kSaturation, kMode, kRounding};

template <class To, class From>
To nearest(From value) {
  if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    return static_cast<To>(std::clamp<long double>(std::rint(static_cast<long double>(value)),
                                                   Limits::min(), Limits::max()));
  } else if constexpr (std::is_integral_v<From>) {
    return static_cast<To>(value);
  } else {
    return static_cast<To>(static_cast<float>(value));
  }
}

// The mask goes by the source's lanes, and the narrow lanes that the layout skips are zero.
template <class To, class From, int kLayout = 0>
void check_cast() {
  const auto values = random_values<From>(1);
  auto source = holding(values);
  for (const Bytes& on : usual_masks()) {
    MaskReg mask = mask_with(on);
    auto result = holding(random_values<To>(2));
    Reg::Cast<To, From, kTraitOf<kLayout>>(result, source, mask);
    expect_lanes(
        result,
        [&](int i) {
          constexpr int kNarrowing = std::max<int>(sizeof(From) / sizeof(To), 1);
          const int from = kNarrowing > 1
                               ? i / kNarrowing
                               : i * static_cast<int>(sizeof(To) / sizeof(From)) + kLayout;
          const bool is_skipped = kNarrowing > 1 && i % kNarrowing != kLayout;
          return is_skipped || !on[from * sizeof(From)] ? To(0) : nearest<To>(values[from]);
        },
        name(ascendc::dtype_of<From>()));
  }
}

TEST(RegisterCasts, PlaceTheirLanesByLayout) {
  in_function([] {
    check_cast<float, half, 0>();
    check_cast<float, bfloat16_t, 1>();
    check_cast<half, float, 1>();
    check_cast<bfloat16_t, float, 0>();
    check_cast<half, bfloat16_t>();
    check_cast<int32_t, float>();
    check_cast<float, int32_t>();
    check_cast<half, int16_t>();
    check_cast<int8_t, half, 1>();
    check_cast<half, uint8_t, 1>();
    check_cast<int32_t, int8_t, 3>();
    check_cast<uint8_t, int32_t, 2>();
    check_cast<uint32_t, int16_t, 1>();
    check_cast<int64_t, float, 1>();
    check_cast<float, int64_t, 1>();
    check_cast<int32_t, int64_t, 0>();
  });
}

template <class To, RoundMode kRounding, SatMode kSaturation = SatMode::SAT, class From>
std::vector<double> converted(const std::vector<From>& values) {
  constexpr std::size_t kStep = std::max(sizeof(From) / sizeof(To), std::size_t{1});
  auto source = holding(values);
  RegTensor<To> result;
  MaskReg all = Reg::CreateMask<From>();
  Reg::Cast<To, From, kTraitOf<0, kRounding, kSaturation>>(result, source, all);
  std::vector<double> numbers(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) numbers[i] = values_in(result)[i * kStep];
  return numbers;
}

TEST(RegisterCasts, RoundInEachMode) {
  in_function([] {
    using enum RoundMode;
    const std::vector<float> ties{2.5, -2.5, 3.5, -0.25};
    EXPECT_THAT((converted<int16_t, CAST_RINT>(ties)), ElementsAre(2, -2, 4, 0));
    EXPECT_THAT((converted<int16_t, CAST_ROUND>(ties)), ElementsAre(3, -3, 4, 0));
    EXPECT_THAT((converted<int16_t, CAST_FLOOR>(ties)), ElementsAre(2, -3, 3, -1));
    EXPECT_THAT((converted<int16_t, CAST_CEIL>(ties)), ElementsAre(3, -2, 4, 0));
    EXPECT_THAT((converted<int16_t, CAST_TRUNC>(ties)), ElementsAre(2, -2, 3, 0));
    const std::vector<float> odd{2049, -2051};  // where halves are 2 apart
    EXPECT_THAT((converted<half, CAST_NONE>(odd)), ElementsAre(2048, -2052));
    EXPECT_THAT((converted<half, CAST_ROUND>(odd)), ElementsAre(2050, -2052));
    EXPECT_THAT((converted<half, CAST_ODD>(odd)), ElementsAre(2050, -2050));
    EXPECT_THAT((converted<float, CAST_CEIL>(std::vector{(1 << 24) + 1})),
                ElementsAre((1 << 24) + 2));

    auto x = holding<bfloat16_t>({2.5, -2.5, 7.25});
    MaskReg two = Reg::CreateMask<bfloat16_t, Reg::MaskPattern::VL2>();
    Reg::Truncate<bfloat16_t, CAST_FLOOR>(x, x, two);
    EXPECT_THAT(numbers_in(x, 3), ElementsAre(2, -3, 0));
  });
}

TEST(RegisterCasts, FollowTheirTraitOnlyIfTheControlRegisterLetsThem) {
  constexpr RoundMode kNearest = RoundMode::CAST_RINT;
  const std::vector<half> halves{257, -INFINITY, NAN};
  const std::vector<float> huge{1e6};
  in_function([&] {
    EXPECT_THAT((converted<uint8_t, kNearest, SatMode::NO_SAT>(halves)), ElementsAre(255, 0, 0));
    EXPECT_THAT((converted<half, kNearest, SatMode::SAT>(huge)), ElementsAre(INFINITY));
  });
  in_function(
      [&] {
        EXPECT_THAT((converted<uint8_t, kNearest, SatMode::NO_SAT>(halves)), ElementsAre(1, 0, 0));
        EXPECT_THAT((converted<uint8_t, kNearest, SatMode::SAT>(halves)), ElementsAre(255, 0, 0));
        EXPECT_THAT((converted<half, kNearest, SatMode::SAT>(huge)), ElementsAre(65504));
      },
      [] { AscendC::SetCtrlSpr<60, 60>(0); });
  in_function(
      [] {
        EXPECT_THAT((converted<uint8_t, kNearest>(std::vector{258, -1})), ElementsAre(2, 255));
      },
      [] { AscendC::SetCtrlSpr<59, 59>(1); });
}

TEST(RegisterCasts, PackTwoValuesOfInt4IntoAByte) {
  in_function([] {
    auto halves = holding<half>({1, -2, 100, -100, 3, 3});
    RegTensor<int4x2_t> packed;
    MaskReg two = Reg::CreateMask<float, Reg::MaskPattern::VL2>();
    Reg::Cast<int4x2_t, half, kTraitOf<1>>(packed, halves, two);
    EXPECT_THAT(values_in(reinterpret_cast<RegTensor<uint32_t>&>(packed), 3),
                ElementsAre(0xe100, 0x8700, 0));
    RegTensor<int16_t> back;
    MaskReg all = Reg::CreateMask<uint8_t>();
    Reg::Cast<int16_t, int4x2_t, kTraitOf<1>>(back, packed, all);
    EXPECT_THAT(values_in(back, 5), ElementsAre(1, -2, 7, -8, 0));
  });
}

TEST(RegisterCasts, MergeAndFillPairs) {
  in_function([] {
    const auto values = random_values<int32_t>(3);
    const Bytes on = random_bits(4);
    MaskReg mask = mask_with(on);
    auto narrow = holding(values);
    auto wide = holding<int64_t, Reg::RegTraitNumTwo>({-1});
    Reg::Cast<int64_t, int32_t,
              kTraitOf<0, RoundMode::CAST_RINT, SatMode::SAT, Reg::MaskMergeMode::MERGING>>(
        wide, narrow, mask);
    expect_lanes(
        wide, [&](int i) { return on[4 * i] ? values[i] : -1; }, "Cast to a pair");
    RegTensor<float> floats;
    Reg::Cast<float, int64_t, AscendC::MrgZRndR>(floats, wide, mask);
    expect_lanes(
        floats, [&](int i) { return on[4 * i] ? static_cast<float>(values[i]) : 0; },
        "Cast from a pair");
  });
}

TEST(RegisterCasts, AreFusedWithAProductOrAnExponential) {
  in_function([] {
    MaskReg some = Reg::CreateMask<half, Reg::MaskPattern::VL4>();
    auto floats = holding<float>({1024.5F, 3});
    RegTensor<half> halves;
    Reg::MulsCast<half, float, float, RegLayout::ONE>(halves, floats, 2.0F, some);
    EXPECT_THAT(numbers_in(halves, 6), ElementsAre(0, 2050, 0, 6, 0, 0));
    auto others = holding<half>({9, 2048, 9, 7});
    Reg::ExpSub<float, half, RegLayout::ONE>(floats, halves, others, some);
    EXPECT_THAT(values_in(floats, 3), ElementsAre(static_cast<float>(std::exp(2.0)),
                                                  static_cast<float>(std::exp(-1.0)), 0));
  });
}

template <class To, class From, const Reg::CastTrait& kTrait>
std::vector<std::string> faults_of_cast() {
  return faults_of([] {
    auto source = holding<From>({1});
    RegTensor<To> result;
    MaskReg all = Reg::CreateMask<From>();
    Reg::Cast<To, From, kTrait>(result, source, all);
  });
}

TEST(RegisterCasts, RefusePairsAndTraitsThatTheManualLacks) {
  const auto is_refused = ElementsAre("UNSUPPORTED");
  EXPECT_THAT((faults_of_cast<int8_t, float, kTraitOf<0>>()), is_refused);
  EXPECT_THAT((faults_of_cast<half, float, kTraitOf<2>>()), is_refused);
  EXPECT_THAT((faults_of_cast<bfloat16_t, float, kTraitOf<0, RoundMode::CAST_NONE>>()), is_refused);
  EXPECT_THAT((faults_of_cast<half, float, kTraitOf<0, RoundMode::CAST_RINT, SatMode::UNKNOWN>>()),
              is_refused);
  EXPECT_THAT((faults_of_cast<float, half, kTraitOf<1, RoundMode::UNKNOWN, SatMode::UNKNOWN>>()),
              testing::IsEmpty());
  EXPECT_THAT((faults_of_cast<ascendc::NarrowFloat<ascendc::Fp8E4M3>, float, kTraitOf<0>>()),
              is_refused);
}

}  // namespace
}  // namespace tiletune::test::lanes
