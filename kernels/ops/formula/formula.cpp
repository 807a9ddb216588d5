// The op whose formula is the user's.
#include <algorithm>

#include "base/text.h"
#include "kernels/npu/launches.h"
#include "kernels/ops/formula/evaluation.h"
#include "kernels/ops/formula/exported_names.h"
#include "kernels/ops/formula/unfused.h"
#include "kernels/patterns/fused/fused_op.h"
#include "kernels/patterns/fused/reference.h"
#include "kernels/patterns/fused/sources.h"
#include "planner/formula/syntax.h"

namespace tiletune::formula {
namespace {

OpInfo formula_info() {
  using enum Parameter::Kind;
  return {
      .name = "formula",
      .summary = "One fused kernel for an element-wise formula, such as y = silu(a) * b",
      .dtypes = fused::kAllTypes,
      .attributes = {{.name = "results",
                      .meaning = "names to store, such as y:s (those that are not read again)",
                      .kind = kText,
                      .optional = true},
                     {.name = "to",
                      .meaning = "type of all results, or of each, such as f16:f32",
                      .kind = kText,
                      .optional = true},
                     {.name = "stock",
                      .meaning = "what you run now: each op as a kernel of its own, or one for all",
                      .kind = kChoice,
                      .choices = {"unfused", "fused"},
                      .optional = true},
                     {.name = "expr", .meaning = "formula", .kind = kText}},
      .examples = {{"37x83:83", "f16", "stock=fused;expr=y = silu(a) * b"},
                   {"5x9x33:9x1:1", "f32", "expr=s = a + b; y = where(s > c, s, 0); big = s > 1"},
                   {"70:70", "i32", "expr=y = a // b + a % 3"}}};
}

std::vector<std::string_view> listed_in(const Fields& attrs, std::string_view name) {
  if (attrs.find(name) == nullptr) return {};
  return split(attrs.text(name), ":,");
}

Calculation calculation_in(const Fields& attrs) {
  return calculation_of(attrs.text("expr"), listed_in(attrs, "results"));
}

fused::Recipe recipe_of(const Fields& attrs) {
  const Calculation calculation = calculation_in(attrs);
  const std::vector<std::string_view> types = listed_in(attrs, "to");
  if (types.size() > 1 && types.size() != calculation.results.size()) {
    throw InputError(
        "attribute 'to'",
        fmt::format("it lists {} types for {} results", types.size(), calculation.results.size()),
        "Give one for all, or one for each");
  }
  fused::Recipe recipe{{}, {}, attrs.text("expr")};
  for (const std::string& name : calculation.inputs) recipe.inputs.push_back({name});
  for (const Calculation::Result& result : calculation.results) {
    const std::string& name = result.name;
    fused::Tensor output{name};
    // An input that is assigned stays as it was, and `out` is how the first result is saved.
    const auto is_taken = [&] {
      return std::ranges::count(calculation.inputs, output.name) != 0 ||
             (output.name == "out" && !recipe.outputs.empty()) ||
             (output.name != name && recipe.formula.find(output.name) != std::string::npos);
    };
    while (is_taken()) output.name += "_out";
    if (output.name != name) recipe.formula += fmt::format("; {} = {}", output.name, name);
    if (calculation.quantities[result.quantity].is_truth) output.dtype = DType::kBool;
    if (!types.empty()) output.dtype = parse_dtype(types[recipe.outputs.size() % types.size()]);
    recipe.outputs.push_back(std::move(output));
  }
  return recipe;
}

const Op& formula_op();

class FormulaPlanner final : public fused::Planner {
 public:
  FormulaPlanner() : Planner(formula_info(), /*has_groups=*/false, recipe_of) {}

  void complete(Problem& problem) const override {
    problem.attrs.set("expr", on_one_line(problem.attrs.text("expr")));
    Planner::complete(problem);
  }

  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const override {
    return Planner::tiling_fields(main_launch_of(candidate));
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate& candidate) const override {
    return Planner::ub_map(main_launch_of(candidate));
  }
  [[nodiscard]] std::optional<Members> members(const Candidate& candidate) const override {
    return Planner::members(main_launch_of(candidate));
  }

 private:
  [[nodiscard]] Baseline stock(const Problem& problem, const Device& device,
                               Budget budget) const override {
    const Value* kind = problem.attrs.find("stock");
    if (kind == nullptr || *kind == Value("unfused")) {
      if (auto apart = unfused(formula_op(), calculation_in(problem.attrs), problem, device))
        return std::move(*apart);
    }
    return Planner::stock(problem, device, budget);
  }
};

class FormulaKernels final : public OpKernels {
 public:
  explicit FormulaKernels(const FormulaPlanner& planner)
      : planner_(planner), fused_(fused::make_kernels(planner, {})) {}

  [[nodiscard]] std::vector<TensorSpec> tensors(const Problem& problem,
                                                const Candidate& candidate) const override {
    return fused_->tensors(problem, candidate);
  }

  void run(const Problem& problem, const Candidate& candidate,
           std::span<std::uint8_t* const> arguments) const override {
    fused_->run(problem, candidate, arguments);
  }

  // The attributes have all gone into the kernel, so the operator has none.
  [[nodiscard]] KernelSources sources(const OpInfo& info, const Features& chip,
                                      const Problem& problem) const override {
    fused::Plan plan = *fused::plan_on(chip, planner_.plan(problem));
    make_names_exportable(plan.recipe);
    return fused::sources_of({info.name, info.summary, info.dtypes}, plan, problem);
  }

  // One negative number under a root would leave nothing but NaN to check.
  [[nodiscard]] Generator generator(const Problem& problem, DataKind kind) const override {
    fused::Plan plan = *planner_.plan(problem);
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
      if (is_float(problem.inputs[i].dtype) && element_count(problem.inputs[i].shape) == 1)
        plan.recipe.inputs[i].data = {0.25F, 0.9F, 1};
    }
    return fused::make_generator(plan, kind);
  }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Problem& problem,
                                                     const Candidate& candidate,
                                                     InputReader inputs) const override {
    const auto& plan = fused::tiling_of(candidate).plan;
    return fused::make_reference(
        plan, definition_of(calculation_in(problem.attrs), plan->program.in_integers),
        std::move(inputs));
  }

 private:
  const FormulaPlanner& planner_;
  std::unique_ptr<OpKernels> fused_;
};

const Op& formula_op() {
  static const FormulaPlanner kPlanner;
  static const FormulaKernels kKernels(kPlanner);
  static const Op kOp{kPlanner, &kKernels};
  return kOp;
}

}  // namespace
}  // namespace tiletune::formula

namespace tiletune {

std::vector<Op> formula_ops() { return {formula::formula_op()}; }

}  // namespace tiletune
