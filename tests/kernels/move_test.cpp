// Ops that exist only here, to show that a description and a definition are all that a Move needs.
#include <gmock/gmock.h>

#include <numeric>

#include "base/text.h"
#include "kernels/gpu/check.h"
#include "kernels/gpu/opencl.h"
#include "kernels/patterns/move/definition.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

OpInfo move_info(const char* name, const char* attribute) {
  return {.name = name,
          .summary = "",
          .attributes = {{.name = attribute, .meaning = "", .kind = Parameter::Kind::kText},
                         move::layout_attribute()},
          .knobs = move::knobs_after(
              choice_of("schedule", "", {"runs", "gather", "transpose", "coordinates"}))};
}

template <class Number>
std::vector<Number> numbers_in(const Problem& problem, const char* attribute) {
  std::vector<Number> numbers;
  for (const std::string_view piece : split(problem.attrs.text(attribute), ":"))
    numbers.push_back(to_integer(piece).value());
  return numbers;
}

Shape coordinates_in(const Shape& shape, std::int64_t element) {
  Shape c(shape.size());
  for (std::size_t d = shape.size(); d-- > 0; element /= shape[d]) c[d] = element % shape[d];
  return c;
}

// Empty outside the shape.
std::optional<std::int64_t> element_in(const Shape& shape, const Shape& c) {
  std::int64_t element = 0;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    if (c[d] < 0 || c[d] >= shape[d]) return std::nullopt;
    element = element * shape[d] + c[d];
  }
  return element;
}

// As numpy.transpose(x, order).
struct Transpose final : move::Planner {
  Transpose() : move::Planner(move_info("transpose", "order")) {}

  void complete(Problem& problem) const override { move::set_formats(problem); }
  [[nodiscard]] move::Move describe(const Problem& problem) const override {
    const move::Layout seen =
        move::Layout(problem.inputs[0]).transposed(numbers_in<std::size_t>(problem, "order"));
    move::Move transpose(problem, {seen.extents, problem.dtype()});
    transpose.sources = {seen};
    return transpose;
  }
};

struct Transposed final : move::Definition {
  Transposed(const Problem& problem, const move::Move& move)
      : Definition(problem, move), order(numbers_in<std::size_t>(problem, "order")) {}

  [[nodiscard]] gpu::Origin source_of(std::int64_t element) const override {
    const Shape to = coordinates_in(destination.shape, element);
    Shape from(to.size());
    for (std::size_t d = 0; d < to.size(); ++d) from[order[d]] = to[d];
    return {0, element_in(sources[0].shape, from).value()};
  }
  [[nodiscard]] std::optional<std::int64_t> target_of(gpu::Origin element) const override {
    const Shape from = coordinates_in(sources[0].shape, element.at);
    Shape to;
    for (const std::size_t d : order) to.push_back(from[d]);
    return element_in(destination.shape, to);
  }

  std::vector<std::size_t> order;
};

// So many zeros on both sides of each dimension. A negative number slices instead.
struct Pad final : move::Planner {
  Pad() : move::Planner(move_info("pad", "zeros")) {}

  void complete(Problem& problem) const override { move::set_formats(problem); }
  [[nodiscard]] move::Move describe(const Problem& problem) const override {
    const Shape zeros = numbers_in<std::int64_t>(problem, "zeros");
    Shape shape = problem.shape();
    for (std::size_t d = 0; d < shape.size(); ++d) shape[d] += 2 * zeros[d];
    move::Move pad(problem, {shape, problem.dtype()});
    pad.corner = zeros;
    return pad;
  }
};

struct Padded final : move::Definition {
  using Definition::Definition;

  static std::optional<std::int64_t> recentred(const Shape& from, const Shape& to,
                                               std::int64_t element) {
    Shape c = coordinates_in(from, element);
    for (std::size_t d = 0; d < c.size(); ++d) c[d] += (to[d] - from[d]) / 2;
    return element_in(to, c);
  }
  [[nodiscard]] gpu::Origin source_of(std::int64_t element) const override {
    const auto from = recentred(destination.shape, sources[0].shape, element);
    return {from ? 0 : gpu::Origin::kZero, from.value_or(0)};
  }
  [[nodiscard]] std::optional<std::int64_t> target_of(gpu::Origin element) const override {
    return recentred(sources[0].shape, destination.shape, element.at);
  }
};

std::unique_ptr<Subject> move_subject(const Op& op, const char* shape, const char* attrs) {
  return op.subject(make_problem(op.planner, {"", shape, "f16", {attrs}}),
                    std::make_shared<Device>(builtin_device("arc-a770")));
}

// Tunes it, and returns the winner's schedule.
std::string expect_sound_move(const Op& op, const char* shape, const char* attrs) {
  SCOPED_TRACE(std::string(shape) + " " + attrs);
  const std::unique_ptr<Subject> subject = move_subject(op, shape, attrs);
  const Listing listing = Strategy(op.planner, subject->problem, subject->device, {}).list();
  for (const Candidate& candidate : listing.candidates) {
    const Verdict verdict = subject->verify(candidate);
    EXPECT_FALSE(verdict.rules_out()) << to_string(candidate.knobs) << ": " << verdict.failure;
  }
  const Ranking ranking = tune(*subject, {.explain = false})[0];
  const Outcome& best = ranking.ranking.at(0);
  EXPECT_THAT(best.verdict.verified, testing::AnyOf(Verified::kFull, Verified::kSampled));
  EXPECT_LE(best.run.time_us, ranking.stock.value().run.time_us);
  const std::unique_ptr<gpu::Copy> copy = op.copy(subject->problem);
  EXPECT_EQ(gpu::Bench(0, *copy, true).measure(gpu::tiling_of(best.candidate), 1).failure, "");
  return best.candidate.knobs.text("schedule");
}

gpu::Words moved_count(const Op& op, const char* shape, const char* attrs) {
  const std::unique_ptr<Subject> subject = move_subject(op, shape, attrs);
  std::map<int, gpu::Words> inputs{{0, gpu::Words(element_count(subject->problem.shape()))}};
  std::iota(inputs[0].begin(), inputs[0].end(), 1);
  return gpu::check(*op.copy(subject->problem),
                    gpu::tiling_of(subject->baseline().candidate.value()),
                    {.inputs = &inputs, .keeps_output = true})
      .output;
}

TEST(Move, ATransposeIsTunedAndVerified) {
  const Op op = move::make_op<Transpose, Transposed>();
  EXPECT_THAT(moved_count(op, "2x3", "order=1:0"), testing::ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_NE(expect_sound_move(op, "3x19x5x7", "order=2:0:3:1;layout=aBcd16b"), "runs");
  EXPECT_NE(expect_sound_move(op, "301x517", "order=1:0"), "runs");
  // It undoes the layout, so no element changes its place in memory.
  EXPECT_EQ(expect_sound_move(op, "2x8x5x6", "order=0:2:3:1;layout=nhwc"), "runs");
}

TEST(Move, SoAreAPadAndASlice) {
  const Op op = move::make_op<Pad, Padded>();
  EXPECT_THAT(moved_count(op, "3x2", "zeros=-1:1"), testing::ElementsAre(0, 3, 4, 0));
  expect_sound_move(op, "3x19x9", "zeros=1:-3:2;layout=aBc8b");
  expect_sound_move(op, "400x300", "zeros=-7:-1");
}

struct Pieced {
  const char* schedule;
  const char* shape;
  const char* dtype;
  const char* attrs;
};

// Every candidate of the schedule is verified on the emulator, and the first is run by OpenCL too.
TEST(Move, ShortRunsAndCutBlocksAreMovedInWholeVectors) {
  for (const Pieced& one : std::initializer_list<Pieced>{
           {"gather", "37x1:37x1", "f16", "axis=1"},
           {"gather", "2x3x9x5:2x0x9x5:2x4x9x5", "u8", "layout=acdb;scales=2::0.5"},
           {"gather", "2x21x3x6:2x7x3x6", "f16", "layout=aBcd16b;dst_layout=aBcd16b;scales=-1:-1"},
           {"gather", "1x24x3x5:1x20x3x5", "f64", "layout=aBcd16b;dst_layout=aBcd8b"},
           {"transpose", "2x21x4x6:2x7x4x6", "f16", "layout=aBcd16b"},
           {"transpose", "3x8x5x5:2x8x5x5", "f32",
            "axis=0;layout=acdb;dst_layout=abcd;dst_dtype=i8"}}) {
    SCOPED_TRACE(one.shape);
    const Case join({"concat", one.shape, one.dtype, {one.attrs}}, "h100");
    const std::unique_ptr<gpu::Copy> copy = join.op.copy(join.problem);
    std::vector<Candidate> candidates =
        Strategy(join.op.planner, join.problem, join.device, {}).list().candidates;
    std::erase_if(candidates, [&](const Candidate& other) {
      return other.knobs.text("schedule") != one.schedule;
    });
    ASSERT_FALSE(candidates.empty());
    for (const Candidate& candidate : candidates) {
      const gpu::Checked checked = gpu::check(*copy, gpu::tiling_of(candidate), {.hard = true});
      EXPECT_THAT(checked.faults, testing::IsEmpty()) << to_string(candidate.knobs);
      EXPECT_EQ(checked.mismatch, "") << to_string(candidate.knobs);
    }
    EXPECT_EQ(gpu::Bench(0, *copy, true).measure(gpu::tiling_of(candidates[0]), 1).failure, "");
  }
}

TEST(Move, AnInputsLayoutIsInItsType) {
  const Case join({"concat", "2x3x4:2x5x4", "f16", {"layout=acb:aBc8b"}}, "arc-a770");
  EXPECT_EQ(join.problem.inputs[0].format.name, "acb");
  EXPECT_EQ(join.problem.inputs[1].format.name, "aBc8b");
  const Case copy({"reshape", "6x10", "f16", {"to=60;src_padding=1:2:3:4"}}, "mali-g710");
  EXPECT_THAT(copy.problem.inputs[0].format.margins, testing::ElementsAre(1, 2, 3, 4));
}

}  // namespace
}  // namespace tiletune::test
