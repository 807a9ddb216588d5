// The ops that take or give indices, on random shapes and knobs, and on indices that are awkward.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "kernels/judge/element_codec.h"
#include "readers/profiles/task_problem.h"
#include "tests/support/complaints.h"
#include "tests/support/console.h"

namespace tiletune::indexed {
namespace {

using test::Case;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
T any_of(std::vector<T> values) {
  return *rc::gen::resize(100, rc::gen::elementOf(std::move(values)));
}
int any_number(std::vector<int> values) { return any_of(std::move(values)); }

ProblemText any_move(const std::string& op, bool stores_parts_of_blocks) {
  const int rows = any_number({1, 2, 7, 50, 300}), count = any_number({1, 3, 8, 33, 130});
  const int length = any_number({1, 1, 1, 2, 3, 8, 17, 64, 100, 700}) *
                     (op == "gather" || stores_parts_of_blocks ? 1 : 32);
  const auto index = any_of<std::string>({"i32", "i64"});
  const auto type = any_of<std::string>({"f16", "f32", "i8", "i64"});
  const int outer = any_number({1, 1, 3, 10});
  if (op == "gather") {
    return {
        op, fmt::format("{}x{}x{}:{}", outer, rows, length, count), type + ':' + index, {"axis=1"}};
  }
  if (op == "gather_elements") {
    return {op,
            fmt::format("{0}x{1}x{2}:{0}x{3}x{2}", outer, rows, any_number({1, 1, 2, 5}), count),
            type + ':' + index,
            {"axis=-2"}};
  }
  const int short_length = std::min(length, 704);
  if (op == "segment_sum") {
    return {op, fmt::format("{0}x{1}:{0}:{2}x{1}", count, short_length, rows),
            fmt::format("f32:{}:f32", index)};
  }
  if (op == "moe_combine") {
    return {op, fmt::format("{}x{}:{}:{}x{}", rows, short_length, count * outer, count, outer),
            fmt::format("{}:{}:f32", any_of<std::string>({"f16", "f32"}), index)};
  }
  return {op, fmt::format("{2}x{1}:{0}:{0}x{1}", count, short_length, count + rows - 1),
          fmt::format("{0}:{1}:{0}", type, index)};
}

ProblemText any_choice(const std::string& op) {
  const int columns = any_number({1, 5, 32, 60, 64, 160, 257, op == "top_k_op" ? 2500 : 512});
  const int k = std::min(columns, any_number({1, 2, 8, 9, 40, op == "top_k_op" ? 300 : 64}));
  ProblemText text{op,
                   fmt::format("{}x{}", any_number({1, 3, 20, 70}), columns),
                   any_of<std::string>({"f16", "f32"}),
                   {fmt::format("k={}", k)}};
  if (op == "top_k_op") {
    text.attrs.push_back(fmt::format("largest={}", any_number({0, 1})));
    return text;
  }
  text.shape += any_of<std::string>({"", fmt::format(":{}", columns)});
  text.attrs.push_back(fmt::format("scoring={};renormalize={};extra={}",
                                   any_of<std::string>({"softmax", "sigmoid"}), any_number({0, 1}),
                                   any_of<std::string>({"none", "scores", "places"})));
  return text;
}

Fields any_knobs(const Space& space) {
  const std::map<std::string, std::vector<std::int64_t>> values{
      {"cores", {1, 2, 3, 7, 48}}, {"buffers", {1, 2, 3, 4}}, {"tile", {1, 64, 256, 1000, 3000}}};
  const Family& family = space.families[any_number({0, 1, 2, 3}) % space.families.size()];
  Fields knobs = family.fixed;
  for (const Axis& axis : family.axes) knobs.set(axis.knob, any_of(values.at(axis.knob)));
  return knobs;
}

class IndexedKernel : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Ops, IndexedKernel,
                         testing::Values("gather", "gather_elements", "segment_sum", "scatter_rows",
                                         "moe_combine", "top_k_op", "moe_gating_top_k"),
                         [](const auto& op) { return op.param; });

TEST_P(IndexedKernel, IsRightWithAnyKnobsAndIsWhatItsOwnKnobsGive) {
  const std::string& op = GetParam();
  EXPECT_TRUE(rc::check([&] {
    const auto device = any_of<std::string>({"ascend910b1", "ascend310p3", "ascend310b4"});
    ProblemText text = op.find("top_k") != std::string::npos
                           ? any_choice(op)
                           : any_move(op, device != "ascend310p3");
    text.l2 = any_of<std::string>({"cold", "warm", "dirty"});
    const Case test(text, device);
    const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
    const Realized realized = space->realize(any_knobs(*space));
    const auto* candidate = std::get_if<Candidate>(&realized);
    // Where a core stands for others, their times differ a little.
    if (candidate == nullptr || candidate->steps * candidate->block_dim > 4000) RC_DISCARD();
    if (const std::string wrong = test::complaint(test, *candidate); !wrong.empty())
      RC_FAIL(test::describe(test, *candidate) + ": " + wrong);
    const auto again = std::get<Candidate>(space->realize(candidate->knobs));
    RC_ASSERT(test.op.planner.members(again)->bytes == test.op.planner.members(*candidate)->bytes);
  }));
}

std::vector<float> as_indices(std::vector<float> numbers) {
  for (float& number : numbers) number = travelling(DType::kI32, number);
  return numbers;
}

TEST(Indices, OutsideTheTableNeverLeadOutOfIt) {
  const NamedArrays inputs{{"table", {10, 20, 30}}, {"indices", as_indices({-1, 3, -4, 2e9, 1})}};
  for (const char* schedule : {"direct", "packed", "vector"}) {
    const ValueResult gathered =
        Case({"gather", "3:5", "f32"}).best_on(inputs, {{"schedule", schedule}});
    EXPECT_THAT(gathered.run.faults, testing::IsEmpty());
    const auto any_row = testing::AnyOf(10, 20, 30);
    EXPECT_THAT(gathered.tensors.at("y"), ElementsAre(30, any_row, any_row, any_row, 20));
  }

  const ValueResult added =
      Case({"segment_sum", "5:5:3", "f32"})
          .best_on({{"x", {1, 2, 4, 8, 16}}, {"indices", as_indices({1, -1, 3, 1, 2})}});
  EXPECT_THAT(added.run.faults, testing::IsEmpty());
  EXPECT_THAT(added.updated.at("sums"), ElementsAre(0, 9, 16));
}

TEST(TopK, TakesTheFirstOfEqualElementsAndNeverThePadding) {
  const float least = -HUGE_VALF;
  const ValueResult found = Case({"top_k_op", "6", "f32", {"k=5"}})
                                .best_on({{"x", {least, 2, least, HUGE_VALF, 2, least}}});
  EXPECT_THAT(found.tensors.at("values"), ElementsAre(HUGE_VALF, 2, 2, least, least));
  EXPECT_EQ(found.tensors.at("indices"), as_indices({3, 1, 4, 0, 2}));
}

// The judge sees only the pages that were touched, and those that should have been.
TEST(UpdatedTensors, FailIfACoreLeavesItsRowsOut) {
  for (const char* shape : {"90x200:90:300x200", "9000x512:9000:100000x512"}) {
    const Case test({"segment_sum", shape, "f32"});
    Candidate candidate = *test.subject()->baseline().candidate;
    const Sample sample = choose_sample(test.on_npu(), candidate);
    EXPECT_EQ(run_values(test.on_npu(), candidate, {DataKind::kPlain, sample}).mismatch, "");
    Sample fewer = sample;
    fewer.cores = {{0, 1}};
    EXPECT_THAT(run_values(test.on_npu(), candidate, {DataKind::kPlain, fewer}).mismatch,
                HasSubstr("sums["));
  }
}

TEST(UpdatedTensors, AreSavedAlthoughTheUserGaveThem) {
  const ScratchFolder folder;
  const std::string run = "tiletune run segment_sum --shape 3:3:2 --dtype f32";
  const test::Finished done =
      test::shell(folder.path, fmt::format("{0} --save a && {0} --input sums=a/out.npy --save b && "
                                           "test -s b/out.npy && ! cmp a/out.npy b/out.npy",
                                           run));
  EXPECT_EQ(done.code, 0) << done.err;
}

Task::Operand floats(Shape shape) { return {std::move(shape), "FLOAT", "ND"}; }
Task::Operand integers(Shape shape) { return {std::move(shape), "INT32", "ND"}; }

TEST(IndexedRows, OfAProfileAreTakenOnlyIfTheyAreTheSameWork) {
  const WorkloadRow row = problem_of({"GatherV2",
                                      "",
                                      {floats({4, 9, 5}), integers({2, 3}), integers({1})},
                                      {floats({4, 2, 3, 5})}});
  EXPECT_THAT(row.problem.attrs, ElementsAre("axis=1"));
  EXPECT_THAT(row.assumed, ElementsAre("indices"));
  // With batch_dims, with two tensors of indices, and along the first axis.
  EXPECT_THROW(problem_of({"GatherV2", "", {floats({4, 9}), integers({4, 3})}, {floats({4, 3})}}),
               InputError);
  EXPECT_THROW(
      problem_of({"Index",
                  "",
                  {floats({4, 9}), integers({2}), integers({1}), integers({4}), integers({4})},
                  {floats({4})}}),
      InputError);
  EXPECT_THROW(problem_of({"TopKV2", "", {floats({8, 4})}, {floats({2, 4}), integers({2, 4})}}),
               InputError);
}

}  // namespace
}  // namespace tiletune::indexed
