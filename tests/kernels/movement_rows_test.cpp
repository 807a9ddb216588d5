// What the ops that move elements make of a profile's rows, and which problems they refuse.
#include <gtest/gtest.h>

#include "base/text.h"
#include "readers/profiles/task_problem.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

// "2x3 NCHW;4" has an f32 tensor in NCHW and one in ND.
std::vector<Task::Operand> moved_operands(std::string_view list) {
  std::vector<Task::Operand> operands;
  for (const std::string_view one : split(list, ";")) {
    const std::vector<std::string_view> words = split(one, " ");
    operands.push_back({parse_shapes(words[0], true)[0], "FLOAT",
                        words.size() > 1 ? std::string(words[1]) : "ND"});
  }
  return operands;
}

// The op, its shapes, its attributes and those that are assumed; or else why there is none.
std::string move_in(const std::string& type, std::string_view inputs, std::string_view outputs) {
  try {
    const WorkloadRow row =
        problem_of({type, type, moved_operands(inputs), moved_operands(outputs)});
    return fmt::format("{} {} {} ({})", row.problem.op, row.problem.shape,
                       fmt::join(row.problem.attrs, " "), fmt::join(row.assumed, " "));
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(MovementRows, InferWhatTheShapesTellAndAssumeTheRest) {
  const std::array<std::string, 4> kRows[]{
      {"Transpose", "4x9x7;3", "9x4x7", "transpose 4x9x7 perm=1:0:2 ()"},
      {"TransposeD", "2x8x8x3", "2x8x8x3", "transpose 2x8x8x3 perm=0:2:1:3 (perm)"},
      {"ConfusionTransposeD", "8x6x16x16 FRACTAL_NZ", "3x2x4x2x16x16 FRACTAL_NZ",
       "transpose 1x8x3x512 perm=0:2:1:3 (perm)"},
      {"ConfusionTransposeD", "3x2x5x8", "15x16", "transpose 3x2x5x8 perm=0:2:1:3 (perm)"},
      {"TransData", "2x3x9x9 NCHW", "2x1x9x9x8 NC1HWC0",
       "trans_data 2x3x9x9 from=nchw to=nc1hwc0 c0=8 ()"},
      {"TransData", "20 NCHW", "1x2x1x1x16 NC1HWC0",
       "trans_data 1x20x1x1 from=nchw to=nc1hwc0 c0=16 (from)"},
      {"TransData", "3x2x16x16 FRACTAL_NZ", "20x40",
       "trans_data 3x2x16x16 to=nd from=fractal_nz size=20:40 ()"},
      {"StridedSliceD", "8x25", "8", "slice 8x25 size=8:1 begin=0:0 step=1:1 (begin step)"},
      {"StridedSliceGrad", "3;3;3;3;6x7", "6x5x7",
       "slice_grad 6x1x7 to=6:5:7 begin=0:0:0 step=1:1:1 (begin step)"},
      {"ConcatV2", "4x2;4x0;4x3;1", "4x5", "concat_op 4x2:4x3 axis=1 ()"},
      {"Pack", "2x5;2x5", "2x2x5", "stack 2x5:2x5 axis=0 (axis)"},
      {"SplitV", "4x5;2;1", "4x2;4x3", "split 4x5 axis=1 sizes=2:3 ()"},
      {"TileD", "7x1", "2x7x9", "tile 7x1 multiples=2:1:9 ()"},
      {"PadD", "4x5", "4x8", "pad 4x5 before=0:1 after=0:2 (before after)"},
      {"AsStrided", "6x36;2;2;1", "6x12",
       "as_strided 6x36 size=6:12 stride=36:1 offset=0 (stride offset)"}};
  for (const auto& [type, inputs, outputs, expected] : kRows)
    EXPECT_EQ(move_in(type, inputs, outputs), expected);
}

TEST(MovementRows, AreRefusedUnlessTheOpDoesJustThat) {
  const std::array<std::string, 4> kRows[]{
      {"TransData", "32x1x3x3 NCHW", "18x1x16x16 FRACTAL_Z", "weights in groups"},
      {"TransData", "2x1x4x4x16 NC1HWC0", "1x2x16x16 FRACTAL_NZ", "no conversion"},
      {"ConfusionTransposeD", "15x16", "3x2x8x5", "not those of a split"},
      {"SliceD", "2x2x4x4x16 NC1HWC0", "2x16x4x4 NCHW", "also converts"},
      {"ViewCopy", "90;2;2;1;6x5;2;2;1", "90", "copies a part"},
      {"AsStrided", "6x36;2;2;1", "6x0", "empty"},
      {"ConcatD", "4x2;3x3", "4x5", "no axis"}};
  for (const auto& [type, inputs, outputs, expected] : kRows) {
    const std::string reason = move_in(type, inputs, outputs);
    EXPECT_NE(reason.find(expected), std::string::npos) << reason;
  }
}

TEST(MovementProblems, AreRefusedWithTheCause) {
  const std::array<std::string, 4> kProblems[]{
      {"transpose", "4x5", "perm=1:-1", "axis 1 twice"},
      {"transpose", "2x2x2x2x2x2x2x2x2", "", "more than 8 axes"},
      {"slice", "4x5", "begin=1:1;size=3:3;step=1:2", "room for 1 to 2"},
      {"as_strided", "20", "size=4:5;stride=6:1", "to 22, but x has 20"},
      {"pad", "4", "before=4;mode=reflect", "from 0 to 3"},
      {"tile", "65536", "multiples=65536", "2^31"},
      {"split", "4x5", "axis=1;num_split=2", "do not make up the 5"},
      {"unstack", "33x2", "", "more than 32 parts"},
      {"concat_op", "4x5:3x5", "axis=1", "elsewhere than on axis 1"},
      {"trans_data", "2x2x16x16", "from=fractal_nz;to=nd;size=20:40", "[3, 2, 16, 16]"}};
  for (const auto& [op, shape, attrs, expected] : kProblems) {
    try {
      make_problem(find_op(op).planner, {op, shape, "f16", {attrs}});
      ADD_FAILURE() << op << " takes " << attrs;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(expected), std::string::npos) << error.what();
    }
  }
}

TEST(MovementProblems, ConcatGoesByTheDevice) {
  const ProblemText text{"concat", "4x5:4x3", "f16", {"axis=1"}};
  const Case on_npu({"copy", "1", "f16"});
  EXPECT_EQ(op_for(text, &on_npu.device).planner.name(), "concat_op");
  EXPECT_EQ(op_for(text).planner.name(), "concat");
}

}  // namespace
}  // namespace tiletune::test
