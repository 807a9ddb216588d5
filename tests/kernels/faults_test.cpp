// Every fault code, provoked.
#include <gmock/gmock.h>

#include <functional>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The faults of a timing run, which knows nothing of undefined or unread data.
std::vector<std::string> faults_of(std::function<void()> kernel,
                                   const char* device = "ascend910b1") {
  Rig rig(device);
  rig.launch.depth = emu::Depth::kTiming;
  return rig.faults(std::move(kernel));
}

struct WithQueue {
  WithQueue() { pipe.InitBuffer(queue, 2, 256); }
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
};

TEST(Faults, Align) {
  EXPECT_THAT(faults_of([] { Abs(ub(0, 8), ub(36, 8), 8); }), ElementsAre("ALIGN"));
}

TEST(Faults, AFaultInUbCarriesItsAddress) {
  const emu::Fault fault = Rig().run([] { Abs(ub(0, 8), ub(36, 8), 8); }).faults.at(0);
  ASSERT_TRUE(fault.ub);
  EXPECT_EQ(fault.ub->address, 36);
  EXPECT_THAT(fault.message.substr(0, fault.ub->name_position), testing::EndsWith("UB byte 36"));
  EXPECT_EQ(fault.message.substr(fault.ub->name_position), ", which is no multiple of 32");
}

TEST(Faults, BoundsCountOnlyEnabledLanes) {
  EXPECT_THAT(faults_of([] { Duplicate(ub(0, 8), 0.0F, 8, 1, 1, 8); }), IsEmpty());
  EXPECT_THAT(faults_of([] { Duplicate(ub(0, 8), 0.0F, 9, 1, 1, 8); }), ElementsAre("BOUNDS"));
  Rig rig;
  const auto x = rig.global<float>(15);
  EXPECT_THAT(rig.faults([&] { DataCopy(ub(0, 16), x, 16); }), ElementsAre("BOUNDS"));
}

TEST(Faults, UbFullNamesTheBytes) {
  const auto result = Rig().run([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, 192000);
  });
  EXPECT_EQ(result.faults.at(0).code, emu::FaultCode::kUbFull);
  EXPECT_THAT(result.faults[0].message, HasSubstr("need 384000 B; UB holds 196608 B"));
  EXPECT_THAT(result.faults[0].message, testing::StartsWith("faults_test.cpp:"));
  EXPECT_FALSE(result.finished);
}

TEST(Faults, Range) {
  EXPECT_THAT(faults_of([] { WholeReduceSum(ub(0, 256), ub(1024, 16384), 64, 256, 1, 1, 8); }),
              ElementsAre("RANGE"));
  EXPECT_THAT(faults_of([] { SetFlag<HardEvent::V_S>(8); }), ElementsAre("RANGE"));
}

TEST(Faults, MaskAndMaskState) {
  const auto empty_mask = [] { Duplicate(ub(0, 8), 0.0F, 0, 1, 1, 8); };
  EXPECT_THAT(faults_of(empty_mask), IsEmpty());
  EXPECT_THAT(faults_of(empty_mask, "ascend310p3"), ElementsAre("MASK"));
  EXPECT_THAT(faults_of([] { SetMaskCount(); }), ElementsAre("MASK_STATE (W)"));
}

TEST(Faults, Unsupported) {
  EXPECT_THAT(faults_of([] { Abs(ub<bfloat16_t>(0, 16), ub<bfloat16_t>(32, 16), 16); }),
              ElementsAre("UNSUPPORTED"));
}

TEST(Faults, OverlapAllowsInPlaceWorkAndAccumulation) {
  const auto x = ub(0, 512);
  EXPECT_THAT(faults_of([&] { Abs(x[8], x, 64); }), ElementsAre("OVERLAP"));
  EXPECT_THAT(faults_of([&] { Abs(x[64], x, 128); }), ElementsAre("OVERLAP"));
  EXPECT_THAT(faults_of([&] { Cast(x, x.ReinterpretCast<half>(), RoundMode::CAST_NONE, 64); }),
              ElementsAre("OVERLAP"));
  EXPECT_THAT(faults_of([&] {
                Abs(x, x[64], 128);
                Add(x, x[64], x, 64, 3, {1, 1, 1, 0, 8, 0});
                Cast(x.ReinterpretCast<half>(), x, RoundMode::CAST_NONE, 512);
              }),
              IsEmpty());
}

TEST(Faults, Truncated) {
  EXPECT_THAT(faults_of([] { DataCopy(ub(0, 16), ub(64, 16), 13); }), ElementsAre("TRUNCATED (W)"));
}

TEST(Faults, UninitAndDeadWrite) {
  EXPECT_THAT(Rig().faults([] { Abs(ub(0, 8), ub(32, 8), 8); }), ElementsAre("UNINIT (W)"));
  EXPECT_THAT(Rig().faults([] { Duplicate(ub(0, 8, {1}), 2.0F, 8); }),
              ElementsAre("DEAD_WRITE (W)"));
}

TEST(Faults, Scratch) {
  EXPECT_THAT(faults_of([] {
                const auto top = ub(196608 - 8192, 8, {1});
                Select(ub(0, 8), ub<std::uint8_t>(32, 32), ub(64, 8), 0.0F,
                       SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);
                Abs(top, top, 8);
              }),
              ElementsAre("SCRATCH"));
}

TEST(Faults, LifetimeLeakAndQueue) {
  EXPECT_THAT(faults_of([] {
                WithQueue in;
                auto x = in.queue.AllocTensor<float>();
                in.queue.FreeTensor(x);
                Abs(x, x, 8);
              }),
              ElementsAre("LIFETIME"));
  EXPECT_THAT(faults_of([] { WithQueue().queue.AllocTensor<float>(); }), ElementsAre("LEAK (W)"));
  EXPECT_THAT(faults_of([] { WithQueue().queue.DeQue<float>(); }), ElementsAre("QUEUE"));
}

TEST(Faults, AMissingWaitIsAHazardEvenWhenTheNumbersMatch) {
  for (const bool waits : {false, true}) {
    Rig rig;
    const auto x = rig.global<float>(8);
    const auto result = rig.run([&] {
      DataCopy(ub(0, 8), x, 8);
      if (waits) SetFlag<HardEvent::MTE2_V>(0);
      if (waits) WaitFlag<HardEvent::MTE2_V>(0);
      Adds(ub(32, 8), ub(0, 8), 1.0F, 8);
      EXPECT_EQ(ub(32, 8).GetValue(0), 1);
    });
    ASSERT_EQ(result.faults.size(), waits ? 0 : 1);
    EXPECT_TRUE(result.finished);
    if (waits) continue;
    EXPECT_EQ(result.faults[0].code, emu::FaultCode::kHazard);
    EXPECT_THAT(result.faults[0].message, HasSubstr("the event MTE2_V is missing"));
  }
}

TEST(Faults, Event) {
  EXPECT_THAT(faults_of([] { WaitFlag<HardEvent::V_S>(0); }), ElementsAre("EVENT"));
  EXPECT_THAT(faults_of([] { SetFlag<HardEvent::V_S>(0); }), ElementsAre("EVENT"));
}

TEST(Faults, Deadlock) {
  Rig rig;
  rig.launch.block_dim = 3;
  EXPECT_THAT(rig.faults([] {
    const WithQueue unwound;
    if (GetBlockIdx() != 1) SyncAll();
  }),
              ElementsAre("DEADLOCK"));
}

TEST(Faults, ARaceIsOnlyAWarningForEqualValues) {
  Rig rig;
  rig.launch.block_dim = 2;
  const auto y = rig.global<float>(16);
  const auto store = [&](double value) { DataCopy(y[7 * GetBlockIdx()], ub(0, 8, {value}), 8); };
  EXPECT_THAT(rig.faults([&] { store(static_cast<double>(GetBlockIdx())); }),
              ElementsAre("GM_RACE"));
  EXPECT_THAT(rig.faults([&] { store(3); }), ElementsAre("GM_RACE (W)"));
}

TEST(Faults, CacheLine) {
  Rig rig;
  rig.launch.block_dim = 2;
  auto y = rig.global<float>(32);
  EXPECT_THAT(rig.faults([&] { y.SetValue(GetBlockIdx(), 1); }), ElementsAre("CACHE_LINE"));
  EXPECT_THAT(rig.faults([&] { y.SetValue(16 * GetBlockIdx(), 1); }), IsEmpty());
}

TEST(Faults, AUsersCoresMayAllStoreOneValueIntoALine) {
  Rig rig;
  rig.launch.block_dim = 3;
  rig.launch.is_users = true;
  auto y = rig.global<float>(16);
  const auto faults = [&](const std::function<void(int)>& store) {
    return rig.faults([&] {
      store(static_cast<int>(GetBlockIdx()));
      DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(y);
    });
  };
  EXPECT_THAT(faults([&](int) { y.SetValue(2, 7); }), ElementsAre("GM_RACE (W)"));
  EXPECT_THAT(faults([&](int core) { y.SetValue(2, core); }), testing::Contains("CACHE_LINE"));
  // The first core's second store is lost, or the last core's.
  for (const int busier : {0, 2}) {
    const auto store = [&](int core) {
      y.SetValue(2, 7);
      if (core == busier) y.SetValue(3, 7);
    };
    EXPECT_THAT(faults(store), testing::Contains("CACHE_LINE"));
  }
  EXPECT_THAT(faults([&](int) { y.SetValue(2, y.GetValue(2)); }), testing::Contains("GM_RACE"));
}

TEST(Faults, AUserMayHaveSeveralPipesIfOnlyOneHasBuffers) {
  Rig rig;
  const auto copied = [] {
    TPipe first;
    TPipe second;
    second = TPipe(first);
    TBuf<> buffer;
    first.InitBuffer(buffer, 32);
    Duplicate(buffer.Get<float>(), 1.0F, 8);
  };
  EXPECT_THAT(rig.faults(copied), ElementsAre("LIFETIME"));
  rig.launch.is_users = true;
  EXPECT_THAT(rig.faults(copied),
              testing::AllOf(testing::Not(IsEmpty()), testing::Each("LIFETIME (W)")));
  EXPECT_THAT(rig.faults([] {
    const WithQueue used;
    TPipe copy = used.pipe;
    TBuf<> buffer;
    copy.InitBuffer(buffer, 32);
  }),
              ElementsAre("LIFETIME"));
}

TEST(Faults, AUsersPipesMayBeUsedAndDestroyedInTurn) {
  Rig rig;
  rig.launch.is_users = true;
  const auto in_turn = [](bool reuses_first) {
    TPipe first;
    TPipe second;
    TBuf<> buffer;
    first.InitBuffer(buffer, 32);
    first.Destroy();
    (reuses_first ? first : second).InitBuffer(buffer, 32);
  };
  EXPECT_THAT(rig.faults([&] { in_turn(false); }), testing::Each("LIFETIME (W)"));
  EXPECT_THAT(rig.faults([&] { in_turn(true); }), testing::Contains("LIFETIME"));
}

TEST(Faults, Assert) {
  EXPECT_THAT(faults_of([] { ASSERT(GetBlockNum() == 2); }), ElementsAre("ASSERT"));
}

}  // namespace
}  // namespace tiletune::test
