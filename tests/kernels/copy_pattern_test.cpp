// The Copy pattern: random problems of each op on it, with random knobs, on every generation.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "kernels/patterns/copy/candidates.h"
#include "kernels/patterns/copy/copy_lookup.h"
#include "planner/npu/areas.h"
#include "tests/support/complaints.h"

namespace tiletune::test {
namespace {

class CopyDice {
 public:
  explicit CopyDice(std::uint64_t seed) : bits_(seed) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + i64(bits_() % (most - least + 1));
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  // Extents of one, ragged ones and whole blocks.
  Shape shape(std::int64_t rank, std::int64_t most_elements = 6000) {
    Shape extents(rank, 1);
    for (std::int64_t& extent : extents) {
      extent = one_of({between(1, 4), between(1, 12), between(1, 70), 16 * between(1, 4),
                       between(1, most_elements)});
      extent = std::min(extent, most_elements);
      most_elements /= extent;
    }
    shuffle(extents);
    return extents;
  }
  void shuffle(Shape& list) {
    for (std::int64_t i = 1; i < std::ssize(list); ++i) std::swap(list[i], list[between(0, i)]);
  }
  // One number for each extent.
  Shape along(const Shape& shape, const std::function<std::int64_t(std::int64_t)>& pick) {
    Shape list;
    for (const std::int64_t extent : shape) list.push_back(between(0, 2) == 0 ? 0 : pick(extent));
    return list;
  }

 private:
  std::mt19937_64 bits_;
};

std::string listed(std::string_view name, const Shape& list) {
  return fmt::format("{}={}", name, fmt::join(list, ":"));
}

ProblemText random_transpose(CopyDice& dice) {
  Shape perm(dice.between(1, 5));
  std::iota(perm.begin(), perm.end(), 0);
  dice.shuffle(perm);
  return {"transpose", to_string(dice.shape(std::ssize(perm), 10000)), "", {listed("perm", perm)}};
}

ProblemText random_slice(CopyDice& dice) {
  const Shape whole = dice.shape(dice.between(1, 4));
  const Shape begin = dice.along(whole, [&](std::int64_t n) { return dice.between(0, n - 1); });
  Shape step, size;
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    step.push_back(dice.one_of({1, 1, 1, 1, 2, 3, -1, -2}));
    const std::int64_t most =
        1 + (step[axis] > 0 ? whole[axis] - 1 - begin[axis] : -begin[axis]) / step[axis];
    size.push_back(dice.one_of({most, dice.between(1, most)}));
  }
  const std::vector attrs{listed("begin", begin), listed("step", step)};
  ProblemText text = dice.between(0, 1) == 0
                         ? ProblemText{"slice", to_string(whole), "", {listed("size", size)}}
                         : ProblemText{"slice_grad", to_string(size), "", {listed("to", whole)}};
  text.attrs.insert(text.attrs.end(), attrs.begin(), attrs.end());
  return text;
}

ProblemText random_border(CopyDice& dice) {
  const Shape x = dice.shape(dice.between(1, 3), 2000);
  const auto inside = [&](std::int64_t n) {
    return dice.between(0, std::min<std::int64_t>(n - 1, 20));
  };
  Shape before = dice.along(x, inside), after = dice.along(x, inside);
  if (dice.between(0, 3) == 0) return {"roll", to_string(x), "", {listed("shifts", before)}};
  const std::string mode =
      dice.one_of({"constant", "constant", "reflect", "symmetric", "edge", "wrap"});
  if (mode != "constant" && x.size() == 3) before[0] = after[0] = 0;
  return {"pad",
          to_string(x),
          "",
          {listed("before", before), listed("after", after), "value=1;mode=" + mode}};
}

ProblemText random_view(CopyDice& dice) {
  const Shape x = dice.shape(dice.between(1, 3), 300);
  if (dice.between(0, 2) == 0) {
    const Shape stride = dice.along(x, [&](std::int64_t) { return dice.between(-40, 40); });
    return {
        "as_strided", "26000", "", {listed("size", x), listed("stride", stride), "offset=13000"}};
  }
  Shape multiples = dice.shape(std::ssize(x), 60);
  return {"tile", to_string(x), "", {listed("multiples", multiples)}};
}

ProblemText random_join(CopyDice& dice) {
  Shape part = dice.shape(dice.between(1, 3), 200), sizes;
  const std::int64_t axis = dice.between(0, std::ssize(part) - 1);
  std::vector<std::string> shapes;
  for (std::int64_t count = dice.between(1, 5); count > 0; --count) {
    sizes.push_back(part[axis] = dice.shape(1, 70)[0]);
    shapes.push_back(to_string(part));
  }
  const std::string attr = fmt::format("axis={}", axis);
  if (dice.between(0, 2) != 0)
    return {"concat_op", fmt::to_string(fmt::join(shapes, ":")), "", {attr}};
  part[axis] = std::reduce(sizes.begin(), sizes.end());
  return {"split", to_string(part), "", {attr, listed("sizes", sizes)}};
}

ProblemText random_conversion(CopyDice& dice) {
  const std::string blocked = dice.one_of({"nc1hwc0", "nc1hwc0", "fractal_z", "fractal_nz"});
  const std::string plain =
      blocked == "fractal_nz" ? "nd" : dice.one_of({"nchw", "nchw", "nhwc", "hwcn"});
  const Shape x =
      dice.shape(plain == "nd" ? dice.between(2, 3) : 4, blocked == "nc1hwc0" ? 2000 : 500);
  const ProblemText packing{
      "trans_data",
      to_string(x),
      "f16",
      {fmt::format("from={};to={};c0={}", plain, blocked, dice.one_of({8, 16, 32}))}};
  if (dice.between(0, 1) == 0) return packing;
  const Case there(packing);
  return {"trans_data",
          to_string(there.op.kernels->tensors(there.problem, {})[1].shape),
          "",
          {fmt::format("from={};to={}", blocked, plain), listed("size", x)}};
}

// What an exported operator would do for a problem that was not tuned.
Candidate untuned(const Case& test, const copying::Dims& dims) {
  const tiling::Chip chip{target_of(test.device), 20, 40, 800};
  const auto answer = copying::fallback({}, dims, {chip, 32768, false, false});
  EXPECT_TRUE(answer.found) << describe(test, {});
  return copying::candidate_of(test.problem, test.device, answer.tiling, {});
}

void expect_right_with_any_knobs(ProblemText (*random_problem)(CopyDice&)) {
  constexpr int kSeeds = 40;
  for (int seed = 0; seed < kSeeds; ++seed) {
    CopyDice dice(seed);
    ProblemText text = random_problem(dice);
    text.dtype = dice.one_of({"u8", "f16", "f16", "f32", "f32", "i64"});
    const Case test(text, dice.one_of({"ascend910b1", "ascend310p3", "ascend310b4"}));
    const auto space = test.op.planner.space(test.problem, test.device);
    std::vector<Candidate> all;
    for (const Family& family : space->families) {
      Fields knobs = family.fixed;
      knobs.set("cores", dice.between(1, 8));
      knobs.set("width", dice.one_of({1, 16, 100, 65536}));
      knobs.set("tile", dice.one_of({dice.between(1, 200), dice.between(200, 2500)}));
      knobs.set("buffers", dice.between(1, 4));
      knobs.set("bypass_l2", 0);
      all.push_back(std::get<Candidate>(space->realize(knobs)));
    }
    all.push_back(untuned(test, copying::tiling_of(all.at(0)).dims));
    for (const Candidate& candidate : all)
      EXPECT_EQ(complaint(test, candidate), "") << describe(test, candidate);
  }
}

TEST(CopyPattern, Transposes) { expect_right_with_any_knobs(random_transpose); }
TEST(CopyPattern, SlicesAndPutsBack) { expect_right_with_any_knobs(random_slice); }
TEST(CopyPattern, PadsAndRolls) { expect_right_with_any_knobs(random_border); }
TEST(CopyPattern, RepeatsAndTakesViews) { expect_right_with_any_knobs(random_view); }
TEST(CopyPattern, JoinsAndSplits) { expect_right_with_any_knobs(random_join); }
TEST(CopyPattern, ConvertsFormats) { expect_right_with_any_knobs(random_conversion); }

TEST(CopyPattern, NoticesABoxThatIsOffByOne) {
  const Case test({"slice", "9x70", "f16", {"size=9:64"}});
  Candidate wrong = test.listed().candidates.at(0);
  ++std::any_cast<copying::Tiling&>(wrong.tiling).dims.boxes[0].from;
  EXPECT_TRUE(complaint(test, wrong).starts_with("y[0] is ")) << complaint(test, wrong);
}

TEST(CopyPattern, LoadsWhatIsBroadcastOnceForEachCore) {
  const Case test({"broadcast_to", "1x4096", "f16", {"to=64:4096"}});
  const Listing list = test.listed({{"method", "direct"}, {"cores", 1}, {"tile", 4096}});
  EXPECT_EQ(test.subject()->time(list.candidates.at(0)).run.slowest.counts.transfers, 1 + 64);
}

}  // namespace
}  // namespace tiletune::test
