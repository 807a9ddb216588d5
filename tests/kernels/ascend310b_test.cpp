// The chip with one core, whose vector calls lack much that the others' have.
#include <gmock/gmock.h>

#include "kernels/ascendc/lib/math/power.h"
#include "kernels/ascendc/lib/system/tensor_list.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(Ascend310B, EveryOpGetsAVerifiedWinnerOfOurs) {
  for (const ProblemText& text :
       std::vector<ProblemText>{{"add", "5x1x70:9x1", "f16"},
                                {"mul", "3x20000:3x1", "f32"},
                                {"layernorm", "70x77", "f16"},
                                {"rmsnorm", "2x20001", "f32"},
                                {"softmax", "33x5", "f32", {}, "call"},
                                {"softmax", "3x50x70", "f16", {"axis=1"}},
                                {"l2norm", "9x1000", "f16"},
                                {"mean", "131x49", "f32"},
                                {"groupnorm", "2x16x33x9", "f16", {"groups=4"}},
                                {"power", "5001", "f32", {"exponent=-2"}},
                                {"power", "5001", "i32"}}) {
    SCOPED_TRACE(text.op + ' ' + text.shape);
    const Tuned tuned = Case(text, "ascend310b4").tuned({.search = {.top = 1}, .explain = false});
    ASSERT_EQ(tuned.why_none, "");
    EXPECT_EQ(tuned.ranking[0].verdict.verified, Verified::kFull);
    EXPECT_TRUE(tuned.removed.empty());
    EXPECT_FALSE(tuned.best_drop_in && text.op != "add" && text.op != "mul");
  }
}

TEST(Ascend310B, ACallThatItWouldGetWrongIsAFault) {
  const auto with_placeholder = [] {
    AscendC::SetVectorMask<float>(8);
    AscendC::Duplicate<float, false>(ub(0, 8), 1.0F, AscendC::MASK_PLACEHOLDER, 1, 1, 8);
  };
  EXPECT_THAT(Rig("ascend310b4").faults(with_placeholder), testing::Contains("MASK"));
  const auto power = [] {
    AscendC::Power(ub(0, 64), ub(256, 64, {2}), 2.5F, ub<uint8_t>(1024, 8192), 64);
  };
  EXPECT_THAT(Rig("ascend310b4").faults(power), testing::Contains("UNSUPPORTED"));
}

TEST(Ascend310B, HasNoExactCopyOf64BitElementsAndNoListTensorDesc) {
  Rig rig("ascend310b4");
  const auto words = rig.global<std::int64_t>(4);
  const auto store = [&] {
    AscendC::DataCopyPad(words, ub<std::int64_t>(0, 4), AscendC::DataCopyExtParams(1, 8, 0, 0, 0));
  };
  EXPECT_THAT(rig.faults(store), testing::Contains("UNSUPPORTED"));
  const auto read_list = [] { AscendC::ListTensorDesc().Init(nullptr); };
  EXPECT_THAT(Rig("ascend310b4").faults(read_list), testing::Contains("UNSUPPORTED"));
}

TEST(Ascend310B, GathersNarrowLanesOnlyFromNearby) {
  const auto faults_at = [](const char* device, double offset) {
    return Rig(device).faults([&] {
      const auto table = ub<std::uint16_t>(0, 65600, {1});
      AscendC::Gather(ub<std::uint16_t>(140000, 16), table, ub<std::uint32_t>(141024, 8, {offset}),
                      0, 1);
    });
  };
  EXPECT_THAT(faults_at("ascend310b4", 131070), testing::IsEmpty());
  EXPECT_THAT(faults_at("ascend310b4", 131072), testing::ElementsAre("RANGE"));
  EXPECT_THAT(faults_at("ascend910b1", 131072), testing::IsEmpty());
}

TEST(Ascend310B, AnswersOnlyForTheCallsThatItsLibraryHas) {
  const std::string rest = " --shape 8x64 --dtype f16 --device 310B";
  for (const std::string call : {"tmp-size sin", "tmp-size layernorm", "plan rmsnorm"})
    EXPECT_THAT(command(call + rest).err, HasSubstr("the vendor's library has no"));
  EXPECT_EQ(command("tmp-size softmax" + rest).code, 0);
  EXPECT_THAT(command("tune softmax" + rest).out, HasSubstr("there is no stock"));
}

}  // namespace
}  // namespace tiletune::test
