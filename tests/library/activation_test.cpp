// What the ops leave out of the activations: their other forms, and in-place use.
#include "kernels/ascendc/host/activation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "kernels/ascendc/lib/activation/gated.h"
#include "kernels/ascendc/lib/activation/gelu.h"
#include "kernels/ascendc/lib/activation/sigmoid.h"
#include "kernels/ascendc/lib/activation/swish.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

double logistic(double z) { return 1 / (1 + std::exp(-z)); }
double tanh_gelu(double x) {
  return x * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))) / 2;
}

// call(x, other) leaves its result in x. The other tensor is all 3.
template <class T, class Call, class Expected>
void expect_activation(Call call, Expected expected) {
  const std::vector<double> xs{-2, -0.5, 0, 0.25, 1, 6, 20};
  const auto faults = Rig().faults([&] {
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> ours;
    pipe.InitBuffer(ours, 4096);
    auto x = ub<T>(0, 200, xs), other = ub<T>(1024, 200, {3});
    call(x, other);
    for (uint32_t i = 0; i < 200; ++i) {
      const double value = expected(xs[i % xs.size()]);
      ASSERT_NEAR(x.GetValue(i), value, (sizeof(T) == 2 ? 2e-3 : 1e-5) * std::abs(value)) << i;
    }
  });
  EXPECT_THAT(faults, testing::IsEmpty());
}

TEST(Activations, WorkInPlaceAndOnTheStack) {
  using namespace AscendC;
  expect_activation<float>([](auto x, auto) { Sigmoid(x, x); }, logistic);
  expect_activation<half>([](auto x, auto) { Sigmoid(x, x, ub<uint8_t>(2048, 256)); }, logistic);
  expect_activation<float>([](auto x, auto) { Gelu(x, x, 200); }, tanh_gelu);
  expect_activation<half>([](auto x, auto) { Gelu<half, true>(x, x, 200); }, tanh_gelu);
  expect_activation<float>([](auto x, auto) { FasterGelu(x, x, 200); },
                           [](double x) { return x * logistic(1.702 * x); });
  expect_activation<half>([](auto x, auto three) { SwiGLU(x, three, x, -0.25F); },
                          [](double x) { return 3 * x * logistic(-x / 4); });
  expect_activation<half>([](auto x, auto three) { GeGLU(x, x, three); },
                          [](double x) { return x * tanh_gelu(3); });
  expect_activation<float>([](auto x, auto three) { ReGlu(x, three, x, 200); },
                           [](double x) { return 3 * std::max(x, 0.0); });
}

TEST(Activations, SwishTakesItsBeta) {
  expect_activation<float>(
      [](auto x, auto) {
        const auto y = ub(2048, 200);
        AscendC::Swish(y, x, 200, 2.5F);
        AscendC::Adds(x, y, 0.0F, 200);
      },
      [](double x) { return x * logistic(2.5 * x); });
}

TEST(Activations, KeepTheSpecialValuesOfF16WhereItDoesNotSaturate) {
  using namespace AscendC;
  const auto expect = [](auto call, const std::vector<double>& results) {
    Rig().run([&] {
      call(ub<half>(32, 5), ub<half>(0, 5, {NAN, HUGE_VAL, -HUGE_VAL, 65504, -65504}));
      EXPECT_THAT(first(5, ub<half>(32, 5)),
                  testing::Pointwise(testing::NanSensitiveDoubleEq(), results));
    });
  };
  const auto temp = ub<uint8_t>(1024, 768);
  const std::vector<double> like_relu{NAN, HUGE_VAL, NAN, 65504, 0};
  expect([&](auto y, auto x) { Sigmoid(y, x, temp, 5); }, {NAN, 1, 0, 1, 0});
  expect([&](auto y, auto x) { Silu(y, x, 5); }, like_relu);
  expect([&](auto y, auto x) { Gelu(y, x, temp, 5); }, like_relu);
  expect([&](auto y, auto x) { FasterGelu(y, x, temp, 5); }, like_relu);
}

// On the chip each of these gives wrong values and no word.
TEST(Activations, ThoseThatWorkInDstRefuseToOverlap) {
  auto x = ub(0, 64), other = ub(1024, 64);
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [&] { AscendC::Silu(x, x, 64); }, [&] { AscendC::Swish(x[8], x, 32, 1.0F); },
           [&] { AscendC::SwiGLU(x, other, x, 1.0F); }, [&] { AscendC::GeGLU(x, x, other); },
           [&] { AscendC::ReGlu(x, x, other, 64); }}) {
    const auto faults = Rig()
                            .run([&] {
                              AscendC::TPipe pipe;
                              call();
                            })
                            .faults;
    ASSERT_EQ(faults.size(), 1);
    EXPECT_THAT(faults[0].message, HasSubstr("may not overlap"));
  }
}

TEST(Activations, HostQueriesKeepTheVendorsOrderOfArguments) {
  const ge::Shape shape({10, 100});
  uint32_t most = 7, least = 7;
  AscendC::GetReGluMaxMinTmpSize(shape, 2, true, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(7U, 7U));
  AscendC::GetSwiGLUMaxMinTmpSize(shape, 2, most, least, false);
  EXPECT_EQ(std::pair(most, least), std::pair(12000U, 1536U));
  AscendC::GetGeluMaxMinTmpSize(shape, 4, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(12000U, 768U));
  EXPECT_EQ(AscendC::GetGeluMinTmpSize(shape, 2), least);
  EXPECT_EQ(AscendC::GetGeluMaxTmpSize(shape, 2), most);
}

}  // namespace
}  // namespace tiletune::test
