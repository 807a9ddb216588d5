// The functions of mathematics, as whole operators.
#include "base/text.h"
#include "kernels/ops/activation/pointwise.h"

namespace tiletune::pointwise {
namespace {

const std::vector<fused::Tensor> kMostlyPositive{{.name = "x", .data = {0.01F, 8, 16}}};

Pointwise also_of_integers(Pointwise op) {
  op.takes_integers = true;
  return op;
}

std::vector<Pointwise> algebra() {
  return {
      also_of_integers({"neg", "-x", {{"Neg"}}, {"negative"}, "-x", [](Real x) { return -x; }}),
      also_of_integers({"abs", "|x|", {{"Abs"}}, {"absolute"}, "abs(x)", of_x(fused::abs)}),
      also_of_integers({"sign_op", "-1, 0 or 1", {{"Sign"}}, {}, "sign(x)", of_x(fused::sign)}),
      also_of_integers(
          {"square", "x * x", {{"Square"}}, {}, "x * x", [](Real x) { return x * x; }}),
      {"reciprocal", "1 / x", {{"Reciprocal"}, {"Inv"}}, {}, "1 / x", [](Real x) { return 1 / x; }},
      {"sqrt", "The square root", {{"Sqrt"}}, {}, "sqrt(x)", of_x(fused::sqrt), kMostlyPositive},
      {"rsqrt",
       "1 / sqrt(x)",
       {{"Rsqrt"}},
       {},
       "rsqrt(x)",
       [](Real x) { return 1 / sqrt(x); },
       kMostlyPositive}};
}

// CANN's Exp and Log have a base, a scale and a shift, and its Round has decimals.
ProfilerType assuming(std::string type, const std::string& what) {
  return {std::move(type), "t", {}, [=](const Task&, Reading& reading) {
            reading.assumed.push_back(what);
          }};
}

std::vector<Pointwise> functions() {
  const auto plain = [](const std::string& function, std::string summary, std::string type,
                        Real (*meaning)(Real)) {
    return Pointwise{function + "_op", std::move(summary), {{std::move(type)}}, {},
                     function + "(x)", of_x(meaning)};
  };
  return {
      {"exp_op", "e to the power x", {assuming("Exp", "base e")}, {}, "exp(x)", of_x(fused::exp)},
      {"expm1", "exp(x) - 1", {{"Expm1"}}, {}, "expm1(x)", of_x(fused::expm1)},
      {"log_op",
       "The natural logarithm",
       {assuming("Log", "base e")},
       {},
       "log(x)",
       of_x(fused::log),
       kMostlyPositive},
      {"log2_op", "The logarithm to base 2", {}, {}, "log2(x)", of_x(fused::log2), kMostlyPositive},
      {"log1p",
       "log(1 + x)",
       {{"Log1p"}},
       {},
       "log1p(x)",
       of_x(fused::log1p),
       {{.name = "x", .data = {-0.9F, 4, 16}}}},
      plain("sin", "The sine", "Sin", fused::sin),
      plain("cos", "The cosine", "Cos", fused::cos),
      plain("tan", "The tangent", "Tan", fused::tan),
      plain("atan", "The arc tangent", "Atan", fused::atan),
      plain("erf", "The error function", "Erf", fused::erf),
      plain("floor", "Rounds down", "Floor", fused::floor),
      plain("ceil", "Rounds up", "Ceil", fused::ceil),
      plain("trunc", "Rounds towards 0", "Trunc", fused::trunc),
      {"round_op",
       "Rounds to the nearest whole number, and ties to the even one",
       {assuming("Round", "no decimals"), {"Rint"}},
       {},
       "round(x)",
       of_x(fused::round)}};
}

// A scalar exponent is text, since the kernel is made for its value: x ** 2 is one multiplication.
fused::Meaning power_for(const Fields& attrs) {
  if (attrs.find("exponent") == nullptr) {
    return {{{{.name = "x", .data = {-1, 4, 16}}, {"y"}}, {{"z"}}, "z = pow(x, y)"},
            {{[](Real x, Real y) { return pow(x, y); }}}};
  }
  const std::optional<double> given = to_real(attrs.text("exponent"));
  if (!given || !(std::abs(*given) <= FLT_MAX)) {
    throw InputError("attribute 'exponent'",
                     fmt::format("'{}' is not a finite number of f32", attrs.text("exponent")),
                     "Write one such as 2 or -0.5");
  }
  const auto exponent = static_cast<float>(*given);
  return {{{{.name = "x", .data = {-1, 4, 16}}}, {{"z"}}, fmt::format("z = pow(x, {})", exponent)},
          {{[=](Real x) { return pow(x, exponent); }}}};
}

void read_power(const Task& task, Reading& reading) {
  const Task::Operand &base = task.input(0), &exponent = task.input(1);
  if (exponent.elements() == 1) {
    reading.inputs.pop_back();
    reading.assume("exponent", 2);
  } else if (base.elements() != 1 && (base.is_blocked() || exponent.is_blocked()) &&
             (base.format != exponent.format || base.shape != exponent.shape)) {
    throw inexact("Formats", "one operand is blocked, and the other is not alike");
  }
}

Op power() {
  return fused::make_op(
      {.name = "pow",
       .summary = "x to the power y, with broadcasting, or to a fixed exponent",
       .dtypes = fused::kAllTypes,
       .attributes = {{.name = "exponent",
                       .meaning = "number that takes the place of y",
                       .kind = Parameter::Kind::kText,
                       .optional = true,
                       .alias = "scalar"}},
       .profiler_types = {{"Pow", "tt", {}, read_power}, {"Pows", "tt", {}, read_power}},
       .aliases = {"PowTensorScalar", "PowTensorTensor", "PowScalarTensor"},
       .examples = {{"9x83:83", "f32"},
                    {"701", "bf16", "exponent=3"},
                    {"701", "f32", "exponent=-1.5"}}},
      fused::MeaningFor(power_for));
}

}  // namespace

std::vector<Op> math_ops() {
  std::vector<Op> ops = ops_of(algebra());
  for (const Op& op : ops_of(functions())) ops.push_back(op);
  ops.push_back(power());
  return ops;
}

}  // namespace tiletune::pointwise
