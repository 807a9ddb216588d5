// The Windows pattern under any knobs, and the windows that are guessed for a profile's rows.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "base/errors.h"
#include "readers/profiles/task_problem.h"
#include "tests/support/complaints.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

class WindowProblems {
 public:
  std::int64_t within(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(engine_() % (most - least + 1));
  }
  std::string one_of(const std::vector<std::string>& words) {
    return words[within(0, std::ssize(words) - 1)];
  }

  ProblemText next() {
    const std::string op =
        one_of({"max_pool", "max_pool_with_argmax", "max_pool_with_argmax", "max_pool_grad",
                "max_pool_grad", "avg_pool", "avg_pool_grad", "adaptive_avg_pool",
                "adaptive_avg_pool_grad", "resize", "resize_grad"});
    const std::string format = one_of({"nchw", "nhwc", "nc1hwc0"});
    const bool is_small = within(0, 3) == 0;
    std::array<std::int64_t, 2> image{within(4, is_small ? 5 : 12), within(4, is_small ? 5 : 44)};
    std::vector<std::string> attrs{"format=" + format};
    if (op.starts_with("max") || op.starts_with("avg")) {
      const std::array kernel{within(1, 4), within(1, 4)}, stride{within(1, 3), within(1, 3)};
      const std::array pads{within(0, kernel[0] - 1), within(0, kernel[1] - 1),
                            within(0, kernel[0] - 1), within(0, kernel[1] - 1)};
      attrs.push_back(fmt::format("kernel={};stride={};pads={}", fmt::join(kernel, ":"),
                                  fmt::join(stride, ":"), fmt::join(pads, ":")));
      if (op.starts_with("avg")) attrs.push_back(one_of({"count_include_pad=0", ""}));
      if (op != "avg_pool_grad") attrs.push_back(one_of({"ceil_mode=1", ""}));
      if (op == "avg_pool_grad") {
        attrs.push_back(fmt::format("size={}", fmt::join(image, ":")));
        for (const int axis : {0, 1})
          image[axis] =
              (image[axis] + pads[axis] + pads[axis + 2] - kernel[axis]) / stride[axis] + 1;
      }
    } else {
      const std::array size{within(1, is_small ? 2 : 15), within(1, is_small ? 2 : 40)};
      attrs.push_back(fmt::format("size={}", fmt::join(size, ":")));
    }
    if (op.starts_with("resize")) {
      attrs.push_back("mode=" +
                      one_of({"nearest", "linear", "nearest_exact", "linear_asymmetric"}));
      attrs.push_back(one_of({"align_corners=1", "", ""}));
    }
    const std::int64_t channels = format == "nc1hwc0" ? 16 : within(1, 40);
    const std::string shape = format == "nchw"
                                  ? fmt::format("{}x{}", channels, fmt::join(image, "x"))
                                  : fmt::format("2x{}x{}", fmt::join(image, "x"), channels);
    return {op, shape, one_of({"f16", "f32"}), attrs};
  }

 private:
  std::mt19937 engine_{7};
};

TEST(Windows, AnyKnobsGiveTheRightAnswerOnEveryGeneration) {
  WindowProblems random;
  int checked = 0;
  for (int turn = 0; turn < 200; ++turn) {
    const ProblemText text = random.next();
    const bool has_mask = text.op.starts_with("max_pool_") && text.attrs[0] == "format=nc1hwc0";
    const Case test(text, random.one_of({"ascend910b1", "ascend310b4",
                                         has_mask ? "ascend910b4" : "ascend310p3"}));
    const Fields knobs{{"cores", random.within(1, std::min<std::int64_t>(test.device.cores, 5))},
                       {"depth", random.within(1, 48)},
                       {"columns", random.within(1, 60)},
                       {"rows", random.within(1, 9)},
                       {"buffers", random.within(1, 3)},
                       {"bypass_l2", 0}};
    const Realized made = test.op.planner.space(test.problem, test.device)->realize(knobs);
    const auto* candidate = std::get_if<Candidate>(&made);
    if (candidate == nullptr) continue;
    ++checked;
    EXPECT_EQ(complaint(test, *candidate), "") << describe(test, *candidate);
  }
  EXPECT_GT(checked, 150);
}

TEST(Windows, AMaskMarksTheFirstOfEqualMaximaAndNeverThePadding) {
  const Case test({"max_pool_with_argmax",
                   "1x1x1x3x16",
                   "f32",
                   {"kernel=1:2;stride=1;pads=0:1:0:0;format=nc1hwc0"}});
  std::vector<float> x(48, -HUGE_VALF);
  x[2 * 16 + 3] = 1;
  const std::vector<float> mask = test.best_on({{"x", x}}).tensors.at("argmax");
  std::vector<float> expected(64);
  expected[1] = expected[32] = 0xffff;
  expected[2] = 0xffff - 8;
  expected[32 + 2] = 8;
  EXPECT_EQ(mask, expected);
}

TEST(Windows, ImpossibleWindowsAreRefused) {
  const auto refusal = [](const std::string& op, const std::string& shape,
                          const std::string& attrs) {
    try {
      static_cast<void>(Case({op, shape, "f16", {attrs}}).listed());
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_THAT(refusal("max_pool", "4x5x5", "kernel=7"), HasSubstr("larger than the padded image"));
  EXPECT_THAT(refusal("max_pool", "4x5x5", "kernel=2;pads=2"),
              HasSubstr("smaller than the kernel"));
  EXPECT_THAT(refusal("max_pool", "4x5x5", "kernel=2;stride=0"),
              HasSubstr("stride must be from 1"));
  EXPECT_THAT(refusal("avg_pool_grad", "4x5x5", "kernel=2;size=20"), HasSubstr("is pooled to 10"));
  EXPECT_THAT(refusal("adaptive_avg_pool", "4x200x200", "size=1"), HasSubstr("reduce_mean"));
}

std::string read_as(const Task& task) {
  const Op& op = find_op(task.type);
  const std::vector<ProfilerType>& types = op.planner.info().profiler_types;
  return problem_of(task, op, *std::ranges::find(types, task.type, &ProfilerType::name)).title();
}

TEST(Windows, AreGuessedFromAProfilesShapes) {
  const auto blocked = [](Shape shape, const char* type = "FLOAT") {
    return Task::Operand{std::move(shape), type, "NC1HWC0"};
  };
  const Task::Operand x = blocked({2, 4, 112, 112, 16}), y = blocked({2, 4, 56, 56, 16});
  const Task::Operand mask = blocked({2, 4, 9, 197, 16}, "UINT16");
  EXPECT_THAT(read_as({"MaxPoolWithArgmaxV1", "", {x}, {y, mask}}),
              HasSubstr("kernel=3:3;stride=2:2;pads=1:1:1:1"));
  EXPECT_THAT(read_as({"MaxPoolWithArgmax", "", {x}, {y, mask}}), HasSubstr("pads=0:0:1:1"));
  EXPECT_THAT(read_as({"MaxPoolV3", "", {x}, {y}}),
              HasSubstr("kernel=2:2;stride=2:2;pads=0:0:0:0"));
  EXPECT_THAT(
      read_as(
          {"MaxPoolGradWithArgmaxV1", "", {x, y, blocked({2, 64, 9, 9, 197, 16}, "UINT16")}, {x}}),
      HasSubstr(":2x4x9x197x16 "));
  EXPECT_THAT(read_as({"ResizeNearestNeighborV2GradD", "", {x}, {y}}),
              HasSubstr("size=56:56;mode=nearest"));
  EXPECT_THROW(read_as({"MaxPool3D",
                        "",
                        {{{1, 8, 4, 6, 6}, "FLOAT", "NCDHW"}},
                        {{{1, 8, 2, 3, 3}, "FLOAT", "NCDHW"}}}),
               InputError);
}

}  // namespace
}  // namespace tiletune::test
