// Lane-wise instructions on registers, against plain C++.
#include <cfloat>
#include <set>

#include "tests/kernels/register_lanes.h"

namespace tiletune::test::lanes {
namespace {

using AscendC::CMPMODE;
using testing::ElementsAre;
constexpr auto kMerging = Reg::MaskMergeMode::MERGING;
constexpr auto kZeroing = Reg::MaskMergeMode::ZEROING;

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
struct Lanewise {
  using R = RegTensor<T, kTrait>;
  using Call = void (*)(R& dst, R& a, R& b, MaskReg& mask);
  using Rule = T (*)(T old, T a, T b);

  static void check(const char* what, Call call, Rule rule, bool merges = false) {
    const auto old = random_values<T>(1), a = random_values<T>(2), b = random_values<T>(3);
    for (const Bytes& on : usual_masks()) {
      R dst = holding<T, kTrait>(old), first = holding<T, kTrait>(a),
        second = holding<T, kTrait>(b);
      MaskReg mask = mask_with(on);
      call(dst, first, second, mask);
      expect_lanes(
          dst,
          [&](int i) {
            return on[i * kStrideOf<R>] ? rule(old[i], a[i], b[i]) : merges ? old[i] : T(0);
          },
          what);
    }
  }
};

// In `call` the registers are d, x and y, and the mask is m. In `value` d, x and y are one lane.
#define EXPECT_LANEWISE(call, value)                                                            \
  Test::check(                                                                                  \
      #call, [](R& d, [[maybe_unused]] R& x, [[maybe_unused]] R& y, MaskReg& m) { Reg::call; }, \
      []([[maybe_unused]] T d, [[maybe_unused]] T x, [[maybe_unused]] T y) {                    \
        return static_cast<T>(value);                                                           \
      })
#define EXPECT_MERGING(Name, arguments, value)                             \
  Test::check(                                                             \
      #Name,                                                               \
      [](R& d, [[maybe_unused]] R& x, [[maybe_unused]] R& y, MaskReg& m) { \
        Reg::Name<T, kMerging> arguments;                                  \
      },                                                                   \
      [](T, [[maybe_unused]] T x, [[maybe_unused]] T y) { return static_cast<T>(value); }, true)

template <class T>
void check_floats() {
  using Test = Lanewise<T>;
  using R = RegTensor<T>;
  EXPECT_LANEWISE(Add(d, x, y, m), double{x} + y);
  EXPECT_LANEWISE(Sub(d, x, y, m), double{x} - y);
  EXPECT_LANEWISE(Mul(d, x, y, m), double{x} * y);
  EXPECT_LANEWISE(Max(d, x, y, m), x < y ? y : x);
  EXPECT_LANEWISE(Mins(d, x, 0.5F, m), std::fmin(double{x}, 0.5));
  EXPECT_LANEWISE(Adds(d, x, 3, m), double{x} + 3);
  EXPECT_LANEWISE(MulAddDst(d, x, y, m), double{x} * y + d);
  EXPECT_LANEWISE(MulDstAdd(d, x, y, m), double{d} * x + y);
  EXPECT_MERGING(Add, (d, x, y, m), double{x} + y);
  EXPECT_MERGING(Min, (d, x, y, m), x < y ? x : y);
  if constexpr (!std::is_same_v<T, bfloat16_t>) {
    EXPECT_LANEWISE(Div(d, x, y, m), double{x} / y);
    EXPECT_LANEWISE(Muls(d, x, 1.5F, m), double{x} * 1.5);
    EXPECT_LANEWISE(Axpy(d, x, 1.5F, m), double{x} * 1.5 + d);
    EXPECT_LANEWISE(Abs(d, x, m), std::abs(double{x}));
    EXPECT_LANEWISE(Neg(d, x, m), -double{x});
    EXPECT_LANEWISE(Relu(d, x, m), std::fmax(double{x}, 0));
    EXPECT_LANEWISE(AbsSub(d, x, y, m), std::abs(double{x} - y));
    EXPECT_LANEWISE(Prelu(d, x, y, m), x > 0 ? double{x} : double{x} * y);
    EXPECT_LANEWISE(LeakyRelu(d, x, 0.25F, m), x > 0 ? double{x} : double{x} / 4);
    EXPECT_LANEWISE(Exp(d, x, m), static_cast<float>(std::exp(double{x})));
    EXPECT_LANEWISE(Ln(d, x, m), static_cast<float>(std::log(double{x})));
    EXPECT_LANEWISE(Sqrt(d, x, m), std::sqrt(double{x}));
  }
}

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void check_integers() {
  using Test = Lanewise<T, kTrait>;
  using R = RegTensor<T, kTrait>;
  using Wraps = std::uint64_t;
  EXPECT_LANEWISE(Add(d, x, y, m), Wraps(x) + y);
  EXPECT_LANEWISE(Sub(d, x, y, m), Wraps(x) - y);
  EXPECT_LANEWISE(Adds(d, x, -5, m), Wraps(x) - 5);
  EXPECT_MERGING(Max, (d, x, y, m), std::max(x, y));
  EXPECT_LANEWISE(Mins(d, x, -2, m), std::min(x, static_cast<T>(-2)));
  EXPECT_LANEWISE(And(d, x, y, m), x & y);
  EXPECT_LANEWISE(Or(d, x, y, m), x | y);
  EXPECT_LANEWISE(Xor(d, x, y, m), x ^ y);
  EXPECT_LANEWISE(Not(d, x, m), ~x);
  EXPECT_LANEWISE(ShiftLefts(d, x, int16_t{3}, m), Wraps(x) * 8);
  EXPECT_LANEWISE(ShiftRights(d, x, int16_t{3}, m), x >> 3);
  EXPECT_MERGING(Move, (d, x, m), x);
  EXPECT_LANEWISE(Duplicate(d, -7, m), -7);
  EXPECT_MERGING(Duplicate, (d, 9, m), 9);
  Test::check(
      "Select", [](R& d, R& x, R&, MaskReg& m) { Reg::Select(d, x, d, m); },
      [](T, T x, T) { return x; }, true);
  if constexpr (sizeof(T) > 1) {
    EXPECT_LANEWISE(Mul(d, x, y, m), Wraps(x) * y);
    EXPECT_LANEWISE(MulAddDst(d, x, y, m), Wraps(x) * y + d);
    EXPECT_LANEWISE(Div(d, x, y, m), y == 0 ? ~T{} : x / y);
  }
  if constexpr (std::is_signed_v<T>) {
    EXPECT_LANEWISE(Abs(d, x, m), x < 0 ? -Wraps(x) : x);
    EXPECT_LANEWISE(Neg(d, x, m), -Wraps(x));
  }
}

#undef EXPECT_LANEWISE
#undef EXPECT_MERGING

TEST(RegisterArithmetic, OfFloats) {
  in_function([] {
    check_floats<float>();
    check_floats<half>();
    check_floats<bfloat16_t>();
  });
}

TEST(RegisterArithmetic, OfIntegers) {
  in_function([] {
    check_integers<int8_t>();
    check_integers<uint16_t>();
    check_integers<int32_t>();
    check_integers<uint64_t>();
    check_integers<int64_t, Reg::RegTraitNumTwo>();
  });
}

TEST(RegisterArithmetic, LogarithmsOfOtherBasesAreWithinTwoSteps) {
  in_function([] {
    auto x = holding<float>({0.3F, 8, 1000, 12345.678F});
    RegTensor<float> two, ten;
    MaskReg all = Reg::CreateMask<float>();
    Reg::Log2(two, x, all);
    Reg::Log10(ten, x, all);
    for (int i = 0; i < 4; ++i) {
      const double value = values_in(x)[i];
      EXPECT_NEAR(values_in(two)[i] / std::log2(value), 1, 2 * FLT_EPSILON);
      EXPECT_NEAR(values_in(ten)[i] / std::log10(value), 1, 2 * FLT_EPSILON);
    }
  });
}

TEST(RegisterArithmetic, MultiplyAddsRoundOnce) {
  in_function([] {
    MaskReg all = Reg::CreateMask<uint8_t>();
    auto x = holding<float>({1 + 0x1p-20F});
    auto sum = holding<float>({-1 - 0x1p-19F});
    Reg::MulAddDst(sum, x, x, all);
    EXPECT_EQ(values_in(sum)[0], 0x1p-40F);
    // The product lies halfway between two values of bf16, and the addend is far below its last
    // bit.
    auto y = holding<bfloat16_t>({1 + 0x1p-4});
    auto tiny = holding<bfloat16_t>({0x1p-90, -0x1p-90});
    Reg::MulAddDst(tiny, y, y, all);
    EXPECT_THAT(numbers_in(tiny, 2), ElementsAre(1.125 + 0x1p-7, 1.125));
  });
}

TEST(RegisterArithmetic, NanWinsAndZerosHaveAnOrder) {
  in_function([] {
    MaskReg all = Reg::CreateMask<float>();
    auto x = holding<float>({-0.0F, 0.0F, NAN, 1});
    auto y = holding<float>({0.0F, -0.0F, 1, NAN});
    RegTensor<float> z;
    Reg::Max(z, x, y, all);
    expect_lanes(
        z, [](int i) { return i % 4 < 2 ? 0.0F : NAN; }, "Max");
    Reg::Min(z, x, y, all);
    expect_lanes(
        z, [](int i) { return i % 4 < 2 ? -0.0F : NAN; }, "Min");
  });
}

constexpr Reg::DivSpecificMode kExactDivision{kZeroing, false,
                                              AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::ExpSpecificMode kGradualExp{kZeroing, AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr Reg::SqrtSpecificMode kExactRoot{kZeroing, true};

// The numbers are those of the manual's pages.
TEST(RegisterArithmetic, SubnormalsAreFlushedUnlessKept) {
  in_function([] {
    MaskReg all = Reg::CreateMask<half>();
    auto x = holding<float>({1, 1.8611191411098982e-39F});
    auto y = holding<float>({-5.01923249665106e-39F, 7.70406850625423e-39F});
    RegTensor<float> z;
    Reg::Div(z, x, y, all);
    EXPECT_THAT(values_in(z, 2), ElementsAre(-INFINITY, testing::IsNan()));
    Reg::Div<float, &kExactDivision>(z, x, y, all);
    EXPECT_THAT(bit_patterns(values_in(z, 2)), ElementsAre(0xff15e301, 0x3e775fbc));

    x = holding<float>({1.0965174496326337e-38F});
    Reg::Sqrt(z, x, all);
    EXPECT_EQ(values_in(z)[0], 0);
    Reg::Sqrt<float, &kExactRoot>(z, x, all);
    EXPECT_THAT(bit_patterns(values_in(z, 1)), ElementsAre(0x1ff7402b));

    auto exponent = holding<half>({-16.640625});
    RegTensor<half> power;
    Reg::Exp(power, exponent, all);
    EXPECT_THAT(numbers_in(power, 1), ElementsAre(0));
    Reg::Exp<half, &kGradualExp>(power, exponent, all);
    EXPECT_THAT(numbers_in(power, 1), ElementsAre(0x1p-24));
  });
}

TEST(RegisterArithmetic, SaturatesAsTheControlRegisterSays) {
  in_function(
      [] {
        MaskReg all = Reg::CreateMask<half>();
        auto halves = holding<half>({60000, NAN});
        Reg::Add(halves, halves, halves, all);
        EXPECT_THAT(numbers_in(halves, 2), ElementsAre(65504, 0));
        auto words = holding<uint32_t>({UINT32_MAX, 3});
        Reg::Mul(words, words, words, all);
        EXPECT_THAT(values_in(words, 2), ElementsAre(UINT32_MAX, 9));
        auto shorts = holding<int16_t>({-32768, 5});
        Reg::Adds(shorts, shorts, -1, all);
        EXPECT_THAT(values_in(shorts, 2), ElementsAre(-32768, 4));
      },
      [] {
        AscendC::SetCtrlSpr<48, 48>(0);
        AscendC::SetCtrlSpr<53, 53>(1);
      });
}

TEST(RegisterArithmetic, ShiftsByEachLanesDistance) {
  in_function([] {
    MaskReg all = Reg::CreateMask<int32_t>();
    auto x = holding<int32_t>({-8, -8, 1, 1, 40});
    auto distance = holding<int32_t>({1, 40, 31, 32, -2});
    RegTensor<int32_t> z;
    Reg::ShiftLeft(z, x, distance, all);
    EXPECT_THAT(values_in(z, 5), ElementsAre(-16, 0, INT32_MIN, 0, 10));
    Reg::ShiftRight(z, x, distance, all);
    EXPECT_THAT(values_in(z, 5), ElementsAre(-4, -1, 0, 0, 160));
  });
}

TEST(RegisterArithmetic, CarriesAndHighProductsMakeWiderNumbers) {
  in_function([] {
    const auto a = random_values<uint64_t>(4), b = random_values<uint64_t>(5);
    const Bytes on = random_bits(6);
    MaskReg mask = mask_with(on), carry, last;
    using Pair = RegTensor<uint64_t, Reg::RegTraitNumTwo>;
    Pair x = holding<uint64_t, Reg::RegTraitNumTwo>(a),
         y = holding<uint64_t, Reg::RegTraitNumTwo>(b), z;
    const auto part = [](Pair & pair, int which) -> auto& {
      return reinterpret_cast<RegTensor<uint32_t>&>(pair.reg[which]);
    };

    Reg::Add(carry, part(z, 0), part(x, 0), part(y, 0), mask);
    Reg::AddC(last, part(z, 1), part(x, 1), part(y, 1), carry, mask);
    expect_lanes(
        z, [&](int i) { return on[4 * i] ? a[i] + b[i] : 0; }, "AddC");
    EXPECT_EQ(bits_in(last),
              bits_where([&](int i) { return i % 4 == 0 && on[i] && a[i / 4] > ~b[i / 4]; }));

    Reg::Sub(carry, part(z, 0), part(x, 0), part(y, 0), mask);
    Reg::SubC(last, part(z, 1), part(x, 1), part(y, 1), carry, mask);
    expect_lanes(
        z, [&](int i) { return on[4 * i] ? a[i] - b[i] : 0; }, "SubC");
    EXPECT_EQ(bits_in(last),
              bits_where([&](int i) { return i % 4 == 0 && on[i] && a[i / 4] >= b[i / 4]; }));

    Reg::Mull(part(z, 0), part(z, 1), part(x, 0), part(y, 0), mask);
    expect_lanes(
        z, [&](int i) { return on[4 * i] ? (a[i] & UINT32_MAX) * (b[i] & UINT32_MAX) : 0; },
        "Mull");

    auto negative = holding<int32_t>({-3}), large = holding<int32_t>({1 << 30});
    mask = Reg::CreateMask<int32_t>();
    Reg::Mull(negative, large, negative, large, mask);
    EXPECT_EQ(values_in(large)[0], -1);
  });
}

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void check_comparisons(std::vector<T> a) {
  constexpr int kStride = kStrideOf<RegTensor<T, kTrait>>;
  auto b = random_values<T>(8);
  b[1] = a[1];
  b[2] = a[2];
  auto x = holding<T, kTrait>(a), y = holding<T, kTrait>(b);
  for (const Bytes& on : usual_masks()) {
    MaskReg mask = mask_with(on), result;
    const auto expect = [&](const std::function<bool(T, T)>& holds) {
      EXPECT_EQ(bits_in(result), bits_where([&](int i) {
                  return i % kStride == 0 && on[i] && holds(a[i / kStride], b[i / kStride]);
                }))
          << name(ascendc::dtype_of<T>());
    };
    Reg::Compare<T, CMPMODE::LT>(result, x, y, mask);
    expect(std::less<T>());
    Reg::Compare<T, CMPMODE::LE>(result, x, y, mask);
    expect(std::less_equal<T>());
    Reg::Compare<T, CMPMODE::GE>(result, x, y, mask);
    expect(std::greater_equal<T>());
    Reg::Compare<T, CMPMODE::NE>(result, x, y, mask);
    expect(std::not_equal_to<T>());
    Reg::Compare(result, x, y, mask);
    expect(std::equal_to<T>());
    Reg::Compares<T, CMPMODE::GT>(result, x, -2, mask);
    expect([](T value, T) { return value > static_cast<T>(-2); });
  }
}

TEST(RegisterArithmetic, Compares) {
  in_function([] {
    auto floats = random_values<float>(7);
    floats[2] = NAN;
    check_comparisons(floats);
    check_comparisons(random_values<bfloat16_t>(7));
    check_comparisons(random_values<int8_t>(7));
    check_comparisons<uint64_t, Reg::RegTraitNumTwo>(random_values<uint64_t>(7));
  });
}

TEST(RegisterArithmetic, FillsAndCounts) {
  in_function([] {
    RegTensor<int8_t> bytes;
    Reg::Arange(bytes, 100);
    expect_lanes(
        bytes, [](int i) { return static_cast<int8_t>(100 + i); }, "Arange");
    RegTensor<half> halves;
    Reg::Arange<half, Reg::IndexOrder::DECREASE_ORDER>(halves, 0.5F);
    expect_lanes(
        halves, [](int i) { return half(127.5 - i); }, "Arange");
    RegTensor<int64_t, Reg::RegTraitNumTwo> wide;
    Reg::Arange(wide, int64_t{UINT32_MAX} - 5);
    expect_lanes(
        wide, [](int i) { return int64_t{UINT32_MAX} - 5 + i; }, "Arange");

    MaskReg thirds = Reg::CreateMask<half, Reg::MaskPattern::M3>();
    Reg::Duplicate<half, Reg::HighLowPart::LOWEST, kMerging>(halves, halves, thirds);
    expect_lanes(
        halves, [](int i) { return half(127.5 - (i % 3 == 0 ? 0 : i)); }, "Duplicate");
  });
}

template <class T>
std::vector<std::string> faults_with(void (*call)(RegTensor<T>&, MaskReg&)) {
  return faults_of([&] {
    auto x = holding<T>({1});
    MaskReg all = Reg::CreateMask<T>();
    call(x, all);
  });
}

TEST(RegisterArithmetic, RefusesTypesAndModesThatACallLacks) {
  const auto is_refused = ElementsAre("UNSUPPORTED");
  EXPECT_THAT(faults_with<bfloat16_t>([](auto& x, auto& m) { Reg::Muls(x, x, 2.0F, m); }),
              is_refused);
  EXPECT_THAT(faults_with<float>([](auto& x, auto& m) { Reg::And(x, x, x, m); }), is_refused);
  EXPECT_THAT(faults_with<float>([](auto& x, auto& m) { Reg::Mul<float, kMerging>(x, x, x, m); }),
              is_refused);
  EXPECT_THAT(faults_with<float>([](auto& x, auto& m) { Reg::Move<float, kZeroing>(x, x, m); }),
              is_refused);
  EXPECT_THAT(
      faults_with<half>([](auto& x, auto& m) { Reg::Div<half, &kExactDivision>(x, x, x, m); }),
      is_refused);
}

TEST(RegisterArithmetic, AnUnwrittenSourceIsAFaultOnlyWhereItsLanesAreStored) {
  const auto faults_storing = [](uint32_t used, uint32_t stored) {
    return faults_of(
        [&] {
          RegTensor<float> unwritten, z;
          MaskReg choice = Reg::UpdateMask<float>(used), kept = Reg::UpdateMask<float>(stored);
          Reg::Neg(z, unwritten, choice);
          Reg::Muls(z, z, 2.0F, kept);
          Reg::StoreAlign(ub_pointer(0), z, kept);
        },
        [] { ub(0, 64); });
  };
  EXPECT_THAT(faults_storing(0, 10), testing::IsEmpty());
  EXPECT_THAT(faults_storing(10, 0), testing::IsEmpty());
  EXPECT_THAT(faults_storing(1, 10), ElementsAre("REGISTER"));
}

TEST(RegisterArithmetic, RandomRoundingMovesSumsByOneStepButNotMaxima) {
  RegisterRig rig;
  rig.launch.jitter_seed = 1;
  rig.function_faults([] {
    RegTensor<float> x = holding<float>({1}), z;
    MaskReg all = Reg::CreateMask<float>();
    Reg::Add(z, x, x, all);
    const auto sums = values_in(z);
    EXPECT_THAT(std::set(sums.begin(), sums.end()), ElementsAre(2, 2 + 2 * FLT_EPSILON));
    Reg::Max(z, x, x, all);
    EXPECT_THAT(values_in(z), testing::Each(1));
  });
}

TEST(RegisterArithmetic, ARegisterCanBePrinted) {
  testing::internal::CaptureStdout();
  in_function([] {
    auto x = holding<half>({1.5, -2});
    asc_dump<half>(x, 7, 3);
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "asc_dump 7 on core 0: 1.5 -2 1.5\n");
}

double time_us_of(emu::Depth depth, void (*step)(RegTensor<float>&, MaskReg&)) {
  RegisterRig rig;
  rig.launch.depth = depth;
  const emu::RunResult result = rig.run([&] {
    __VEC_SCOPE__ {
      auto x = holding<float>({1});
      MaskReg all = Reg::CreateMask<float>();
      for (int i = 0; i < 20; ++i) step(x, all);
    }
  });
  return result.time_us - result.launch_us;
}

TEST(RegisterArithmetic, AnExpandedCallTakesLongerInBothDepths) {
  const auto plain = [](RegTensor<float>& x, MaskReg& m) { Reg::Div(x, x, x, m); };
  const auto exact = [](RegTensor<float>& x, MaskReg& m) {
    Reg::Div<float, &kExactDivision>(x, x, x, m);
  };
  EXPECT_GT(time_us_of(emu::Depth::kTiming, exact), 2 * time_us_of(emu::Depth::kTiming, plain));
  EXPECT_EQ(time_us_of(emu::Depth::kTiming, exact), time_us_of(emu::Depth::kValues, exact));
}

}  // namespace
}  // namespace tiletune::test::lanes
