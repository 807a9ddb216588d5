// The Fused pattern on random shapes, axes, types and knobs, with ops that use all that it has.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "kernels/patterns/fused/fused_op.h"
#include "tests/support/complaints.h"

namespace tiletune::fused {
namespace {

using test::Case;

Op op_of(const std::string& name, Meaning meaning) {
  return make_op({.name = name, .summary = name, .dtypes = kAllTypes}, std::move(meaning));
}

const std::map<std::string, Op>& trial_ops() {
  struct Normed {
    Real x, mask, scale, gamma, n, sum, most;
  };
  static const std::map<std::string, Op> kOps{
      {"choices",
       op_of("choices",
             {{.inputs = {{"a"}, {"b"}, {"c"}},
               .outputs = {{"y"}, {"less", kWhole, DType::kBool}},
               .formula = "less = a < b; y = where(less, a * 3 - c, abs(b) + c)"},
              {{[](Real a, Real b, Real c) { return where(a < b, a * 3 - c, abs(b) + c); },
                [](Real a, Real b) { return a < b; }}}})},
      {"passes",
       op_of("passes",
             {{.inputs = {{"x", kWhole}, {"mask"}, {"scale", kPerGroup}, {"gamma", kPerPosition}},
               .outputs = {{"y"}, {"most", kPerGroup}},
               .formula = "d = x + mask - mean(x); most = amax(d); y = d * scale * gamma - most",
               .axes = UsualAxes::kLast},
              {{[](const Normed& e) {
                  return (e.x + e.mask - e.sum / e.n) * e.scale * e.gamma - e.most;
                },
                [](const Normed& e) { return e.most; }},
               {sum_of([](Real x) { return x; }),
                largest_of([](const Normed& e) { return e.x + e.mask - e.sum / e.n; })}}})},
      {"totals",
       op_of("totals", {{.inputs = {{"x", kWhole}},
                         .outputs = {{"sums", kPerGroup, DType::kF32}, {"totals", kPerPosition}},
                         .formula = "sums = sum(x); totals = total(x * position)",
                         .axes = UsualAxes::kLast,
                         .has_indices = true},
                        {{[](Real, Real, Real, Real, Real, Real sum) { return sum; },
                          [](Real x, Real position) { return x * position; }},
                         {sum_of([](Real x) { return x; })}}})}};
  return kOps;
}

template <class T>
T one_of(std::vector<T> values) {
  return *rc::gen::resize(100, rc::gen::elementOf(std::move(values)));
}

Shape any_shape() {
  while (true) {
    Shape shape(one_of<std::size_t>({1, 2, 2, 3, 3, 4}));
    for (std::int64_t& extent : shape)
      extent = one_of<std::int64_t>({1, 2, 3, 7, 16, 16, 33, 64, 100, 257, 3001});
    if (element_count(shape) <= 30'000) return shape;
  }
}

std::string repeating(Shape shape) {
  for (std::int64_t& extent : shape) extent = one_of<std::int64_t>({1, extent, extent});
  return to_string(shape);
}

ProblemText any_problem(const std::string& op, bool has_bf16) {
  const Shape shape = any_shape();
  const auto any_float = [&] {
    return one_of<std::string>({"f16", "f32", has_bf16 ? "bf16" : "f32"});
  };
  ProblemText text{op, to_string(shape), any_float()};
  text.l2 = one_of<std::string>({"cold", "warm", "dirty"});
  if (op == "choices") {
    const auto any_type = [&] {
      return one_of<std::string>({any_float(), any_float(), "i8", "i32", "bool"});
    };
    text.shape = fmt::format("{}:{}:{}", repeating(shape), repeating(shape), repeating(shape));
    text.dtype = one_of<std::string>(
        {text.dtype, "i64", "i32", fmt::format("{}:{}:{}", any_type(), any_type(), any_type())});
    return text;
  }
  if (op == "passes") text.shape += ':' + one_of<std::string>({"1", repeating(shape)});
  std::string axes = "axes=" + std::to_string(*rc::gen::resize(
                                   100, rc::gen::inRange<std::size_t>(0, shape.size())));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (axes.find(std::to_string(axis)) == std::string::npos && one_of<int>({0, 0, 1}) != 0)
      axes += fmt::format(":{}", axis);
  }
  text.attrs = {axes};
  return text;
}

Fields any_tiling(const Space& space) {
  const std::map<std::string, std::vector<std::int64_t>> values{
      {"cores", {1, 2, 3, 7, 48}}, {"buffers", {1, 2, 3, 4}},
      {"bypass_l2", {0, 0, 5}},    {"row_axis", {1, 2, 3}},
      {"width", {8, 40, 64, 999}}, {"tile", {64, 100, 256, 1000, 3000}},
      {"fuse", {0, 1, 1, 2}},      {"unroll", {1, 2, 4}}};
  Fields knobs;
  for (const Axis& axis : space.families[0].axes)
    knobs.set(axis.knob, one_of(values.at(axis.knob)));
  return knobs;
}

class FusedKernel : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Ops, FusedKernel, testing::Values("choices", "passes", "totals"),
                         [](const auto& op) { return op.param; });

TEST_P(FusedKernel, IsRightWithAnyKnobsAndIsWhatItsOwnKnobsGive) {
  EXPECT_TRUE(rc::check([&] {
    const auto device = one_of<std::string>(
        {"ascend910b1", "ascend310p3", "ascend310b4", "ascend950pr", "ascend950dt"});
    const Case test(trial_ops().at(GetParam()),
                    any_problem(GetParam(), !device.starts_with("ascend310")), device);
    const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
    for (int tries = 0; tries < 3; ++tries) {
      const Realized realized = space->realize(space->outline(any_tiling(*space)).knobs);
      const auto* candidate = std::get_if<Candidate>(&realized);
      if (candidate == nullptr || candidate->steps * candidate->block_dim > 400'000) continue;
      if (const std::string wrong = test::complaint(test, *candidate); !wrong.empty())
        RC_FAIL(test::describe(test, *candidate) + ": " + wrong);
      const auto again = std::get<Candidate>(space->realize(candidate->knobs));
      RC_ASSERT(test.op.planner.members(again)->bytes ==
                test.op.planner.members(*candidate)->bytes);
    }
  }));
}

// The tolerance follows the definition, so it must still be tight where nothing cancels.
TEST(FusedVerdicts, AFormulaThatIsSlightlyWrongFails) {
  for (const auto& [formula, shape] : {std::pair{"y = x / sqrt(mean(x * x) + 0.001)", "9x300"},
                                       {"y = x / sqrt(sum(x * x) / (count(x) - 1))", "9x3000"},
                                       {"y = x / sqrt(mean(x * x)) * 1.0001", "5000x1000"}}) {
    const Op op = op_of(
        "wrong",
        {{.inputs = {{"x"}}, .outputs = {{"y"}}, .formula = formula, .axes = UsualAxes::kLast},
         {{[](Real x, Real n, Real sum) { return x / sqrt(sum / n); }},
          {sum_of([](Real x) { return x * x; })}}});
    const Case test(op, {"wrong", shape, "f32"}, "ascend910b1");
    const Verdict verdict = test.subject()->verify(*test.subject()->baseline().candidate);
    EXPECT_EQ(verdict.verified, Verified::kFailed) << formula;
  }
}

TEST(FusedVerdicts, OneThatJudgesOnlySomeResultsSaysSo) {
  for (const auto& [shape, verified] :
       {std::pair{"500x1000", Verified::kFull}, {"5000x1000", Verified::kSampled}}) {
    const Case test({"rms_norm_grad", shape, "f16"});
    EXPECT_EQ(test.subject()->verify(*test.subject()->baseline().candidate).verified, verified);
  }
}

}  // namespace
}  // namespace tiletune::fused
