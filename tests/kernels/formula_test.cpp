#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "kernels/npu/sources.h"
#include "kernels/ops/formula/calculation.h"
#include "tests/support/complaints.h"

namespace tiletune::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Case formula_case(const std::string& expr, const std::string& shape,
                  const std::string& dtype = "f32", const std::string& attrs = "",
                  std::string_view device = "ascend910b1") {
  return Case({"formula", shape, dtype, {attrs, "expr=" + expr}}, device);
}

std::string refusal_of(const std::string& expr, const std::string& shape = "8") {
  try {
    formula_case(expr, shape);
  } catch (const InputError& error) {
    return error.what();
  }
  return "taken";
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

float value_at(const std::string& expr, float x) {
  const ValueResult result = formula_case(expr, "1").best_on({{"x", {x}}});
  EXPECT_TRUE(result.passed()) << expr << ": " << result.mismatch;
  return result.tensors.at("y")[0];
}

// Every size of f32, the numbers around 1 closely, and the special values.
std::vector<float> all_sorts_of_numbers() {
  std::vector<float> all{0, HUGE_VALF, NAN};
  for (int i = -1260; i < 1280; i += 3) all.push_back(std::exp2(static_cast<float>(i) / 10));
  for (int i = 1; i < 1280; ++i)
    all.push_back(static_cast<float>(i) / (i % 2 == 0 ? 128.0F : 12.7F));
  for (std::size_t i = 0, count = all.size(); i < count; ++i) all.push_back(-all[i]);
  return all;
}

TEST(Formula, EachFunctionKeepsItsPromiseOverAllOfF32) {
  NamedArrays inputs{{"a", all_sorts_of_numbers()}};
  std::mt19937 dice(1);
  for (const char* other : {"b", "c"}) std::ranges::shuffle(inputs[other] = inputs["a"], dice);
  for (const formula::Meaning& function : formula::meanings()) {
    const std::string operands = std::string("a, b, c").substr(0, 3 * function.operands - 2);
    const std::string expr = fmt::format("y = {}({})", function.name, operands);
    const std::string size = std::to_string(inputs["a"].size());
    EXPECT_EQ(formula_case(expr, size).stock_on(inputs).mismatch, "") << expr;
    // Where subnormals are flushed, the promise ends at a beta whose reciprocal is one.
    const std::string flushed =
        expr == "y = softplus(a, b)" ? "y = softplus(a, clamp(b, -8e37, 8e37))" : expr;
    EXPECT_EQ(
        formula_case(flushed, size, "f32", "stock=fused", "ascend950pr").stock_on(inputs).mismatch,
        "")
        << flushed << " in registers";
  }
}

class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : dice_(seed) {}

  std::string one_of(const std::vector<std::string>& choices) {
    return choices[dice_() % choices.size()];
  }

  std::string expression(int depth) {
    if (depth == 0 || dice_() % 8 == 0)
      return one_of({"a", "b", "c", "a", "b", "c", "0", "1", "2", "-3", "0.5", "0.1"});
    // The first few are the arithmetic, of which real formulas mostly consist.
    const std::span<const formula::Meaning> all = formula::meanings();
    const std::size_t choices = dice_() % 2 == 0 ? 4 : all.size();
    const formula::Meaning& function = all[dice_() % choices];
    std::vector<std::string> operands(function.operands);
    for (std::string& operand : operands) operand = expression(depth - 1);
    return fmt::format("{}({})", function.name, fmt::join(operands, ", "));
  }

 private:
  std::mt19937 dice_;
};

TEST(Formula, RandomOnesAgreeWithTheirReference) {
  const std::vector<std::string> shapes{"3x5x19", "3x5x19", "5x19", "19", "5x1", "3x1x1", "1"};
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomFormulas random(seed);
    const std::string first = random.expression(3), second = random.expression(2);
    std::string shape, dtype;
    for (const char* input : {"a=", ":b=", ":c="}) {
      shape += input + random.one_of(shapes);
      dtype += input + random.one_of({"f32", "f32", "f16", "bf16"});
    }
    const std::string expr = fmt::format("y = {}; z = a * b + c + {}", first, second);
    const Case test = formula_case(expr, shape, dtype);
    const std::vector<Candidate> all = test.listed().candidates;
    const Candidate& one = all[seed % all.size()];
    EXPECT_EQ(complaint(test, one), "") << describe(test, one);
  }
}

TEST(Formula, RandomOnesAreRightInRegistersAndOnMemory) {
  const std::vector<std::string> rows{"1", "3", "30"}, columns{"3", "19", "64", "200", "333"};
  for (unsigned seed = 0; seed < 30; ++seed) {
    RandomFormulas random(seed);
    const std::string row = random.one_of(rows), column = random.one_of(columns);
    const std::string whole = fmt::format("2x{}x{}", row, column);
    std::string shape = "a=" + whole, dtype = "a=" + random.one_of({"f32", "f16", "bf16"});
    for (const char* input : {":b=", ":c="}) {
      shape += input + random.one_of({whole, column, row + "x1", "2x1x1", "1"});
      dtype += input + random.one_of({"f32", "f16", "bf16", "i8", "i32", "bool"});
    }
    const std::string first = random.expression(3), second = random.expression(2);
    const Case test = formula_case(fmt::format("y = {}; z = a * b + c + {}", first, second), shape,
                                   dtype, "", "ascend950pr");
    const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
    for (const std::int64_t fuse : {0, 1, 2}) {
      const Fields wish{{"cores", 1 + seed % 3},
                        {"row_axis", 1},
                        {"tile", 700},
                        {"buffers", 2},
                        {"bypass_l2", 0},
                        {"fuse", fuse},
                        {"unroll", 1 << (seed + fuse) % 3}};
      const auto one = std::get<Candidate>(space->realize(space->outline(wish).knobs));
      EXPECT_EQ(one.knobs.integer("fuse") == 0, fuse == 0);
      EXPECT_EQ(complaint(test, one), "") << describe(test, one);
    }
  }
}

TEST(Formula, InRegistersItNeedsNoTemporariesAndIsFaster) {
  const Case test = formula_case("y = gelu(a) * b", "512x4096", "bf16", "", "ascend950pr");
  const auto with = [&](std::int64_t fuse) {
    const Fields knobs{{"cores", 8},     {"tile", 4096}, {"buffers", 2},
                       {"bypass_l2", 0}, {"fuse", fuse}, {"unroll", 4}};
    return std::get<Candidate>(test.op.planner.space(test.problem, test.device)->realize(knobs));
  };
  EXPECT_EQ(with(1).stack_bytes, 0);
  EXPECT_GT(with(0).stack_bytes, 0);
  EXPECT_LT(test.subject()->time(with(1)).run.time_us, test.subject()->time(with(0)).run.time_us);
}

TEST(Formula, OperatorsBindAsInPython) {
  const std::vector<std::pair<std::string, float>> at_three{
      {"y = -x ** 2", -9},
      {"y = 2 ** x ** 0", 2},
      {"y = 12 / x / 2 - x - 1", -2},
      {"y = -7 // x * 10 + -7 % x", -28},
      {"y = 5 if x > 1 and not x > 4 else 6", 5},
      {"y = x < 0 ? 1 : x < 5 ? 2 : 3", 2},
      {"torch.clamp(x, max=2).pow(3) + F.relu(-x, inplace=True)", 8},
      {"t = x + 1  # four\nt = t * t\n\ny = (t -\n x)", 13},
      {"y = (1 - 0.999) * 1000 * x", 3}};
  for (const auto& [expr, value] : at_three) EXPECT_FLOAT_EQ(value_at(expr, 3), value) << expr;
}

TEST(Formula, AnErrorPointsAtItsColumn) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {"y = silu(a) * * b", "column 15: '*' cannot stand here"},
      {"y = silu(a", "column 11: it ends too soon"},
      {"y = sigmod(a)", "column 5: the function 'sigmod' is unknown. Did you mean 'sigmoid'?"},
      {"y = _within(a, 1)", "column 5: the function '_within' is unknown"},
      {"y = 2 * max(a)", "column 9: max takes 2 operands, not 1"},
      {"t = a\ny = t / sum(t)", "line 2, column 9: a formula works element by element"},
      {"y = a $ b", "\n  y = a $ b\n        ^ here"},
      {"y = a * 1e39", "column 9: f32 cannot hold this number"},
      {"y = clamp(a, min='</script>')", "column 18: ''' cannot stand here"},
      {"a + 1 = b", "column 1: only a name can be assigned"},
      {"y = 1", "it has no input"},
      {"y = " + repeated("(", 65) + "a" + repeated(")", 65),
       "column 70: it is nested more than 64"},
      {"y = " + repeated("-", 5000) + "a", "nested more than 64"},
      {"y = a" + repeated("+a", 4000), "more than 256 operations"},
      {"y = a" + repeated(".abs()", 5000), "longer than 8,192 characters"}};
  for (const auto& [expr, message] : errors) EXPECT_THAT(refusal_of(expr), HasSubstr(message));
  EXPECT_EQ(refusal_of("y = " + repeated("abs(", 64) + "a" + repeated(")", 64)), "taken");
  EXPECT_THAT(refusal_of("y = a + b", "a=8"), HasSubstr("the input b has none"));
  EXPECT_THAT(refusal_of("y = a + b", "a=8:b=3"), HasSubstr("of b does not broadcast"));
}

std::vector<std::string> tensors_of(const Case& test) {
  std::vector<std::string> all;
  for (const Array& one : test.subject()->arrays())
    all.push_back(fmt::format("{} {}", one.name, name(one.dtype)));
  return all;
}

TEST(Formula, ItsResultsAreWhatIsNotReadAgainUnlessTheyAreNamed) {
  const std::string step = "m = 0.9 * m + g; w = w - m; fell = g < 0";
  EXPECT_THAT(tensors_of(formula_case(step, "8", "f16")),
              ElementsAre("m f16", "g f16", "w f16", "w_out f16", "fell bool"));
  EXPECT_THAT(tensors_of(formula_case(step, "8", "f16", "results=w:m;to=f16:f32")),
              ElementsAre("m f16", "g f16", "w f16", "w_out f16", "m_out f32"));
}

TEST(Formula, OtherAttributesMayFollowItInAList) {
  const Case test(
      {"formula", "8", "f16:b=f32", {"expr=s = max(a, b); y = s + 1;to=bf16; results=s"}});
  EXPECT_THAT(tensors_of(test), ElementsAre("a f16", "b f32", "s bf16"));
  EXPECT_THAT(refusal_of("t = a\nto = t"), HasSubstr("line 2, column 1: this is the name of an"));
}

TEST(Formula, AnExportHasNeitherCommentsNorNamesThatCxxWouldMistake) {
  const Case test = formula_case("y = int * a + A + workspace # */ #error \\", "8");
  const KernelSources sources =
      test.op.kernels->sources(test.op.planner.info(), test.device.features(), test.problem);
  EXPECT_THAT(sources.interface.input_names(),
              ElementsAre("tensor_0", "a", "tensor_2", "tensor_3"));
  EXPECT_THAT(sources.kernel.definitions, HasSubstr("+ workspace\"\nstruct Body"));
}

TEST(FasterGeluV2, IsRightForSubnormals) {
  for (const char* division : {"high_performance=0", "high_performance=1"}) {
    const Case test({"gelu", "4", "f32", {"form=faster_v2", division}});
    EXPECT_EQ(test.best_on({{"x", {6e-39F, -6e-39F, 0, -1e-11F}}}).mismatch, "") << division;
  }
}

double stock_us(const Case& test) {
  const auto subject = test.subject();
  return subject->time(subject->baseline().candidate.value()).run.time_us;
}

TEST(Formula, StockIsEachOpLaunchedAloneOnItsOwnShapeAndType) {
  const double apart = stock_us(formula_case("sigmoid(x)", "4096", "f16")) +
                       stock_us(formula_case("x * y", "4096:64x4096", "f16:f32")) +
                       stock_us(formula_case("x", "64x4096", "f32", "to=bf16"));
  EXPECT_DOUBLE_EQ(stock_us(formula_case("sigmoid(a) * b", "4096:64x4096", "f16:f32", "to=bf16")),
                   apart);
}

TEST(Formula, FusionSavesAboutWhatTheTrafficPredicts) {
  const std::string expr = "y = silu(a) * b", shape = "16384x11008";
  EXPECT_NEAR(stock_us(formula_case(expr, shape, "bf16")) /
                  stock_us(formula_case(expr, shape, "bf16", "stock=fused")),
              5.0 / 3, 0.2);
}

}  // namespace
}  // namespace tiletune::test
