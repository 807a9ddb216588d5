// A remembered vector step must never stand in for a call that differs from it.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;

// One of a few values for everything that a call and its surroundings can differ in.
struct Choices {
  enum Which {
    kCall,
    kForm,
    kState,
    kLanes,
    kRepeats,
    kDst,
    kSize,
    kSource,
    kBlockStride,
    kRepeatStride,
    kDevice,
    kCount
  };
  std::array<int, kCount> made{};

  template <class T>
  [[nodiscard]] T of(Which which, std::initializer_list<T> values) const {
    return values.begin()[made[which] % values.size()];
  }
};

template <class T, bool kSetsMask>
void issue_chosen(const Choices& c) {
  using enum Choices::Which;
  const auto dst = ub<T>(c.of(kDst, {0, 32, 4096, 8192}), c.of(kSize, {64, 256, 4096}));
  const auto a = ub<T>(c.of(kSource, {0, 256, 65536}), 4096);
  const auto b = ub<T>(16384, 4096);
  const int lanes = c.of(kLanes, {1, 8, 63, 64});
  const int repeats = c.of(kRepeats, {0, 1, 2, 9});
  const int block = c.of(kBlockStride, {0, 1, 2});
  const int repeat = c.of(kRepeatStride, {0, 1, 8, 16});
  const BinaryRepeatParams strides(1, block, 1, 8, repeat, 8);
  switch (c.of(kCall, {0, 1, 2, 3, 4, 5})) {
    case 0:
      return Add<T, kSetsMask>(dst, a, b, lanes, repeats, strides);
    case 1:
      return Div<T, kSetsMask>(dst, a, b, lanes, repeats, strides);
    case 2:
      return Add(dst, a, b, lanes);
    case 3:
      return BlockReduceSum<T, kSetsMask>(dst, a, repeats, lanes, 1, block, repeat);
    case 4:
      return WholeReduceSum<T, kSetsMask>(dst, a, lanes, repeats, repeat, block, 8);
    default:
      return WholeReduceMax<T, kSetsMask>(dst, a, lanes, repeats, repeat, block, 8);
  }
}

void run_chosen(const Choices& c) {
  const int state = c.of(Choices::kState, {0, 1, 2, 3});
  if (state == 1) SetVectorMask<float>(5);
  if (state == 2) ReduceMax(ub(131072, 8), ub(140000, 8), ub(150016, 8), 8);
  if (state == 3) {
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(200);
  }
  c.of<void (*)(const Choices&)>(
      Choices::kForm,
      {issue_chosen<float, true>, issue_chosen<float, false>, issue_chosen<half, true>})(c);
  Abs<float, false>(ub(100000, 100), ub(120000, 100), MASK_PLACEHOLDER, 2, {});  // shows the mask
}

std::string summary_of(const emu::RunResult& result) {
  std::string text = std::to_string(result.slowest.cycles);
  for (const emu::Fault& fault : result.faults) text += "\n" + fault.message;
  return text;
}

RC_GTEST_PROP(StepMemo, ACallGivesTheSameAfterItsNeighboursAsOnANewChip, ()) {
  static std::array rigs{Rig(), Rig(), Rig("ascend310p3")};
  rigs[1].device.vector.least_cycles = 40;
  const auto any_choice = rc::gen::resize(100, rc::gen::inRange(0, 12));
  Choices choices;
  for (int& choice : choices.made) choice = *any_choice;
  for (int& choice : choices.made) {
    choice = *any_choice;
    Rig& rig = rigs[choices.of(Choices::kDevice, {0, 1, 2})];
    rig.launch.depth = emu::Depth::kTiming;
    const std::string warm = summary_of(rig.run([&] { run_chosen(choices); }));
    RC_ASSERT(warm == summary_of(std::make_unique<emu::Chip>()->run(rig.launch)));
  }
}

TEST(StepMemo, ARepeatedCallIsStillCheckedAgainstWhatCameBetween) {
  Rig rig;
  const auto x = rig.global<float>(64);
  const auto twice = [&](const auto& between) {
    return rig.faults([&] {
      TPipe pipe;
      TQue<TPosition::VECCALC, 1> queue;
      pipe.InitBuffer(queue, 1, 256);
      auto tensor = queue.AllocTensor<float>();
      Duplicate(tensor, 1.0F, 64);
      for (int turn = 0; turn < 2; ++turn) {
        Abs(tensor, tensor, 64);
        if (turn == 0) between(queue, tensor);
      }
      queue.FreeTensor(tensor);
    });
  };
  EXPECT_THAT(twice([](auto&, auto) {}), testing::IsEmpty());
  EXPECT_THAT(twice([](auto& queue, auto tensor) { queue.EnQue(tensor); }),
              testing::ElementsAre("LIFETIME"));
  EXPECT_THAT(twice([&](auto&, auto tensor) {
                PipeBarrier<PIPE_ALL>();
                DataCopy(x, tensor, 64);
              }),
              testing::ElementsAre("HAZARD"));
}

}  // namespace
}  // namespace tiletune::test
