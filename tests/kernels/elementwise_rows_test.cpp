// The problems that element-wise ops and optimizers read from the rows of a profile.
#include <gtest/gtest.h>

#include "base/text.h"
#include "readers/profiles/task_problem.h"

namespace tiletune {
namespace {

// "SHAPE TYPE [FORMAT]" for each, with ';' between. A scalar's shape is "-".
std::vector<Task::Operand> operands_in(std::string_view text) {
  std::vector<Task::Operand> all;
  for (const std::string_view one : split(text, ";")) {
    if (one.empty()) continue;
    const std::vector<std::string_view> words = split(one, " ");
    all.push_back({words[0] == "-" ? Shape{} : parse_shapes(words[0])[0], std::string(words[1]),
                   std::string(words.size() > 2 ? words[2] : "ND")});
  }
  return all;
}

struct ProfiledRow {
  const char* op;
  const char* type;
  const char* inputs;
  const char* outputs;
  const char* problem;  // "SHAPES TYPES [ATTRIBUTES]", or empty if it must be refused
};

std::string problem_read_from(const ProfiledRow& row) {
  const Op& op = find_op(row.op);
  const auto& types = op.planner.info().profiler_types;
  const Task task{row.type, "", operands_in(row.inputs), operands_in(row.outputs)};
  try {
    const ProblemText text =
        problem_of(
            task, op,
            types.at(std::ranges::find(types, row.type, &ProfilerType::name) - types.begin()))
            .problem;
    return std::string(
        trim(fmt::format("{} {} {}", text.shape, text.dtype, fmt::join(text.attrs, " "))));
  } catch (const InputError&) {
    return "";
  }
}

TEST(ElementwiseRows, AreTakenOnlyAsTheSameWork) {
  const std::vector<ProfiledRow> rows{
      {"add_op", "Add", "3x2x16x16 FLOAT FRACTAL_NZ;48 FLOAT", "3x2x16x16 FLOAT FRACTAL_NZ",
       "3x2x16x16:3x1x1x16 f32"},
      {"add_op", "Add", "3x2x16x16 FLOAT FRACTAL_NZ;32x1 FLOAT", "3x2x16x16 FLOAT FRACTAL_NZ",
       "3x2x16x16:1x2x16x1 f32"},
      {"add_op", "Add", "1x1x16x16 FLOAT FRACTAL_NZ;16x16 FLOAT", "1x1x16x16 FLOAT FRACTAL_NZ", ""},
      {"add_op", "BiasAdd", "2x5x7x7 FLOAT NCHW;5 FLOAT", "2x5x7x7 FLOAT", "2x5x7x7:5x1x1 f32"},
      {"add_op", "BiasAdd", "2x7x7x7 FLOAT NHWC;7 FLOAT", "2x7x7x7 FLOAT", "2x7x7x7:7 f32"},
      {"div", "Div", "8 INT32;8 INT32", "8 INT32", ""},
      {"mul_add", "FusedMulAddN", "8 FLOAT;8 FLOAT;- FLOAT", "8 FLOAT", "8:1:8 f32"},
      {"add_n", "AddN", "8 FLOAT", "8 FLOAT", "8 f32 n=1"},
      {"where", "Select", "4 BOOL;4x4 FLOAT;4x4 FLOAT", "4x4 FLOAT", "4x1:4x4:4x4 bool:f32:f32"},
      {"maximum_bound_grad", "MaximumGrad", "9 FLOAT;- FLOAT;9 FLOAT", "9 FLOAT;- FLOAT",
       "9:9:1 f32"},
      {"maximum_grad", "MaximumGrad", "9 FLOAT;- FLOAT;9 FLOAT", "9 FLOAT;- FLOAT", ""},
      {"dropout_byte_mask", "DropOutDoMaskV3", "256 FLOAT;32 UINT8;- FLOAT", "256 FLOAT", ""},
      {"cast", "Cast", "8 FLOAT", "8 DT_BF16", "8 f32 to=bf16"},
      {"cast", "Cast", "8 FLOAT", "8 DOUBLE", ""},
      {"fill", "Fill", "1 INT64;- INT32", "61 INT32", "61 i32 value=1"},
      {"fill", "MemSet", "- UNDEFINED", "- UNDEFINED", ""},
      {"one_hot", "OneHot", "5 INT64;1 INT64;- FLOAT;- FLOAT", "5x9 FLOAT",
       "5:1:1 i64:f32:f32 depth=9"},
      {"one_hot", "OneHot", "5 INT64;1 INT64;- FLOAT;- FLOAT", "9x5 FLOAT", ""},
      {"lamb_apply", "LambApplyWeightAssign", "- FLOAT;- FLOAT;1 FLOAT;8 FLOAT;8 FLOAT", "8 FLOAT",
       "8:8:1:1:1 f32"},
      {"foreach_add_list", "ForeachAddList", "2x3 FLOAT;9 FLOAT;2x3 FLOAT;9 FLOAT;- FLOAT",
       "6 FLOAT;9 FLOAT", "2x3:9 f32"},
      {"foreach_add_list", "ForeachAddList", "6 FLOAT;9 FLOAT;9 FLOAT;6 FLOAT;- FLOAT", "", ""},
      {"foreach_copy", "ForeachCopy", "6 DT_BF16", "6 FLOAT", ""}};
  for (const ProfiledRow& row : rows)
    EXPECT_EQ(problem_read_from(row), row.problem) << row.type << " of " << row.inputs;
}

}  // namespace
}  // namespace tiletune
