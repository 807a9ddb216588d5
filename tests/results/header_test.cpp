// The exported header, compiled alone, with each of its answers run on the emulator.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <random>

#include "kernels/ops/groupnorm/groupnorm_tiling.h"
#include "kernels/ops/power/plan/power_tiling.h"
#include "planner/patterns/map/map_tiling.h"
#include "planner/patterns/rows/rows_tiling.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/tuner/random_problems.h"

namespace tiletune::test {
namespace {

constexpr std::string_view kTunedModel = R"(op,shape,dtype,attrs
groupnorm,2x320x32x32,f16,groups=32
groupnorm,4x64x8x8,f32,groups=8
mean,65536x128,f32,
mean,65536x256,f32,
mean,8x4096,f16,
power,300000,f32,exponent=2
power,20000,f16,exponent=2.5
)";

constexpr std::string_view kAsker = R"(#include "tiletune_tuned.h"
#include <cstdio>
#include <vector>
using namespace tiletune::tuned;
typedef std::vector<int64_t> Shape;
template <class Answer> void say(const Answer& a) {
  const uint64_t head[] = {a.found, a.fallback, a.block_dim, a.tiling_key, a.temp_bytes, a.workspace_bytes};
  std::fwrite(head, sizeof head, 1, stdout);
  std::fwrite(&a.tiling, sizeof a.tiling, 1, stdout);
}
int main() {
)";

struct Question {
  ProblemText text;
  std::string arguments;  // of make_dims, after the element's size
  std::int64_t cores = 48;
  std::int64_t ub_bytes = 196608;
  bool over_an_axis = false;

  // The platform leaves out what the system keeps.
  [[nodiscard]] std::int64_t reported_ub_bytes() const {
    return ub_bytes - features_of(kDefaultGeneration).ub_guard_bytes;
  }
};

struct Answered {
  bool found;
  bool fallback;
  Candidate candidate;
};

template <class Value>
Value take(std::string_view& bytes) {
  Value value;
  std::memcpy(&value, bytes.substr(sizeof value).data() - sizeof value, sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

Answered next_answer(const std::string& op, std::string_view& bytes) {
  const auto head = take<std::array<std::int64_t, 6>>(bytes);
  Candidate c;
  c.tiling = op == "power"       ? std::any(take<power::Tiling>(bytes))
             : is_map(op)        ? std::any(take<map::Tiling>(bytes))
             : op == "groupnorm" ? std::any(take<groupnorm::Tiling>(bytes))
                                 : std::any(take<rows::Tiling>(bytes));
  c.block_dim = head[2];
  c.tiling_key = head[3];
  c.stack_bytes = head[4];
  c.workspace_bytes = head[5];
  c.crosses_cores = c.workspace_bytes != 0;
  for (std::int64_t core = 0; core < c.block_dim; ++core) c.classes.push_back({core, 1});
  return {head[0] != 0, head[1] != 0, c};
}

std::vector<Answered> ask(const std::vector<Question>& questions,
                          const std::string& more_rows = "") {
  std::string program(kAsker);
  for (const Question& q : questions) {
    const Shape shape = parse_shapes(q.text.shape)[0];
    program += fmt::format(
        "say({0}::lookup({0}::make_dims{7}(Shape{{{1}}}.data(), {2}, {3}{4}), {5}, {6}));\n",
        q.text.op, fmt::join(shape, ","), shape.size(), q.text.dtype == "f32" ? 4 : 2, q.arguments,
        q.cores, q.reported_ub_bytes(), q.over_an_axis ? "_over" : "");
  }
  const ScratchFolder folder;
  write_atomically({{folder / "model.csv", std::string(kTunedModel) + more_rows},
                    {folder / "ask.cpp", program + "}\n"}});
  const Finished done = shell(folder.path, R"(
      tiletune tune model.csv --top 1 --out out >&2
      tiletune export out/tuned.yaml --as header --out . >&2
      c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror ask.cpp -o ask
      ./ask)");
  EXPECT_EQ(done.code, 0) << done.err;
  std::string_view bytes = done.out;
  std::vector<Answered> answers;
  for (const Question& q : questions) answers.push_back(next_answer(q.text.op, bytes));
  return answers;
}

// The chip is shrunk to the question's, so that a tiling that does not fit it faults.
Case case_of(const Question& q) {
  Case asked(q.text);
  asked.device.cores = q.cores;
  asked.device.ub_bytes = q.ub_bytes;
  return asked;
}

void expect_sound(const Question& q, const Answered& answer) {
  SCOPED_TRACE(fmt::format("{} {} {}{}, {} cores, {} B", q.text.op, q.text.shape, q.text.dtype,
                           q.arguments, q.cores, q.ub_bytes));
  ASSERT_TRUE(answer.found);
  EXPECT_LE(answer.candidate.block_dim, q.cores);
  const Verdict verdict = case_of(q).subject()->verify(answer.candidate);
  EXPECT_EQ(verdict.failure + verdict.hard_failure, "");
}

Question random_question(std::mt19937& random) {
  const auto up_to = [&](double most) {
    return std::llround(std::pow(most, static_cast<double>(random()) / std::mt19937::max()));
  };
  Question q{{"", "", random() % 2 == 0 ? "f16" : "f32"}, ""};
  const auto kind = random() % 3;
  if (kind == 0) {
    const std::int64_t groups = up_to(40);
    q.text = {"groupnorm",
              to_string(Shape{up_to(6), groups * up_to(24), up_to(3000)}),
              q.text.dtype,
              {fmt::format("groups={}", groups)}};
    q.arguments = fmt::format(", {}", groups);
  } else if (kind == 1) {
    const std::int64_t length = up_to(1e6);
    q.text = {"mean", to_string(Shape{up_to(2e6 / static_cast<double>(length)), length}),
              q.text.dtype};
  } else {
    const double exponent = std::array{2.0, 2.5, -1.0, 0.5, 3.0}[random() % 5];
    q.text = {
        "power", std::to_string(up_to(1e6)), q.text.dtype, {fmt::format("exponent={}", exponent)}};
    q.arguments = fmt::format(", false, power::kTensorScalar, {}", exponent);
  }
  if (random() % 4 == 0) q.cores = up_to(40);
  if (random() % 4 == 0) q.ub_bytes = 131072;
  return q;
}

TEST(ExportedHeader, GivesTunedShapesTheirOwnTilingAndNobodyElse) {
  const std::vector<Question> questions{
      {{"groupnorm", "2x320x32x32", "f16", {"groups=32"}}, ", 32"},
      {{"mean", "65536x128", "f32"}, ""},
      {{"mean", "8388624x256", "bf16"}, ""},
      {{"mean", "65536x192", "f32"}, ""},
      {{"mean", "8388624x256", "bf16"}, "", 8},
      {{"groupnorm", "2x321x8", "f16"}, ", 32"}};
  const std::vector<Answered> answers = ask(questions, "mean,8388624x256,bf16,\n");
  for (std::size_t i = 0; i < 5; ++i) {
    expect_sound(questions[i], answers[i]);
    EXPECT_EQ(answers[i].fallback, i >= 3) << i;
  }
  EXPECT_FALSE(answers[5].found);
  const Case tuned = case_of(questions[0]);
  EXPECT_DOUBLE_EQ(tuned.subject()->time(answers[0].candidate).run.time_us,
                   tuned.tuned().ranking.at(0).run.time_us);

  const Candidate& huge = answers[2].candidate;
  std::int64_t elements = 0;
  for (std::int64_t core = 0; core < huge.block_dim; ++core)
    elements += 256 * find_op("mean").planner.units_of_core(huge, core).size();
  EXPECT_EQ(elements, 2'147'487'744);
}

TEST(ExportedHeader, TheRowAndMapOpsHaveFallbacksToo) {
  std::vector<Question> questions{
      {{"softmax", "3x70x129", "f16", {"axis=1"}}, ", 1", 48, 196608, true},
      {{"l2norm", "3x700x129", "f32", {"axis=1", "eps=0.5"}}, ", 1, 0.5F", 48, 196608, true},
      {{"mean", "2x900x40", "f32", {"axis=1"}}, ", 1, 2", 48, 196608, true},
      {{"add", "7x1x300:50x1", "f32"}, ", false, Shape{50, 1}.data(), 2"}};
  for (const char* op : {"layernorm", "rmsnorm", "softmax", "l2norm", "add", "mul"}) {
    for (const char* shape : {"64x256", "1x1", "3000x77", "50x5000", "3x20001", "1x151936"}) {
      const std::string shapes = is_map(op) ? fmt::format("{0}:{0}", shape) : shape;
      questions.insert(questions.end(),
                       {{{op, shapes, "f16"}, ""}, {{op, shapes, "f32"}, "", 5, 65536}});
    }
  }
  const std::vector<Answered> answers = ask(
      questions,
      "layernorm,64x256,f16,\nrmsnorm,64x256,f16,\nsoftmax,64x256,f16,\nadd,64x256:64x256,f16,\n"
      "mul,64x256:64x256,f16,\nl2norm,64x256,f16,\n");
  for (std::size_t i = 0; i < questions.size(); ++i) {
    expect_sound(questions[i], answers[i]);
    EXPECT_EQ(answers[i].fallback,
              !questions[i].text.shape.starts_with("64x256") || questions[i].text.dtype != "f16");
  }
}

TEST(ExportedHeader, FallbacksFitVerifyAndAreNearlyAsFastAsAFreshTune) {
  std::mt19937 random(1);
  std::vector<Question> questions(500);
  std::ranges::generate(questions, [&] { return random_question(random); });
  const std::vector<Answered> answers = ask(questions);
  double ratios = 0;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    expect_sound(questions[i], answers[i]);
    if (!answers[i].found || i % 5 != 0) continue;  // tuning all would take minutes
    const Case asked = case_of(questions[i]);
    ratios += asked.subject()->time(answers[i].candidate).run.time_us /
              asked.tuned({.search = {.top = 1}, .explain = false}).ranking.at(0).run.time_us;
  }
  RecordProperty("mean_ratio", std::to_string(ratios / 100));
  EXPECT_LE(ratios / 100, 1.2);
}

}  // namespace
}  // namespace tiletune::test
