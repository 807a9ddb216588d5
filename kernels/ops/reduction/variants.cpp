#include "kernels/ops/reduction/variants.h"

#include <list>

namespace tiletune::rowwise {
namespace {

// For each value of the full op's inputs: what stands in for it, if it is not there.
using StandIns = std::vector<std::optional<Real>>;

Term with_stand_ins(Term term, StandIns stand_ins) {
  constexpr std::size_t kMostTaken = 16;
  if (term.values_taken() > kMostTaken) throw std::logic_error("a term takes too many values");
  stand_ins.resize(term.values_taken());
  const auto taken = static_cast<std::size_t>(
      std::ranges::count_if(stand_ins, [](const auto& one) { return !one.has_value(); }));
  if (taken == stand_ins.size()) return term;
  return {[term, stand_ins](const Real* values) {
            std::array<Real, kMostTaken> all;
            for (std::size_t i = 0; const std::optional<Real>& one : stand_ins)
              all[i++] = one ? *one : *values++;
            return term(all.data());
          },
          taken};
}

std::vector<std::string> names_in_formula(const Tensor& tensor) {
  if (tensor.is_halved) return {tensor.name + "_1", tensor.name + "_2"};
  return {tensor.name};
}

class PreparingPlanner final : public Planner {
 public:
  PreparingPlanner(OpInfo info, const MeaningFor& meaning_for, void (*prepare)(Problem&))
      : Planner(std::move(info), /*has_groups=*/false,
                [=](const Fields& attrs) { return meaning_for(attrs).recipe; }),
        prepare_(prepare),
        kernels_(make_kernels(*this, meaning_for)) {}

  void complete(Problem& problem) const override {
    prepare_(problem);
    Planner::complete(problem);
  }
  [[nodiscard]] Op op() const { return {*this, kernels_.get()}; }

 private:
  void (*prepare_)(Problem&);
  std::unique_ptr<OpKernels> kernels_;
};

}  // namespace

Meaning trimmed(Meaning meaning, const std::vector<Optional>& optionals) {
  const auto absence_of = [&](const Tensor& tensor) -> const Optional* {
    const auto found = std::ranges::find(optionals, tensor.name, &Optional::tensor);
    return found == optionals.end() || found->is_there ? nullptr : &*found;
  };
  Recipe& recipe = meaning.recipe;
  StandIns stand_ins;
  for (const Tensor& input : recipe.inputs) {
    for (const std::string& name : names_in_formula(input)) {
      stand_ins.emplace_back();
      if (const Optional* absent = absence_of(input)) {
        stand_ins.back() = absent->stand_in;
        recipe.formula.insert(0, fmt::format("{} = {}; ", name, absent->stand_in));
      }
    }
  }
  std::vector<Term> results;
  auto term = meaning.definition.results.begin();
  for (const Tensor& output : recipe.outputs) {
    for (const auto end = term + std::ssize(names_in_formula(output)); term != end; ++term) {
      if (absence_of(output) == nullptr) results.push_back(with_stand_ins(*term, stand_ins));
    }
  }
  meaning.definition.results = std::move(results);
  for (Statistic& one : meaning.definition.statistics)
    one.term = with_stand_ins(one.term, stand_ins);
  std::erase_if(recipe.inputs, absence_of);
  std::erase_if(recipe.outputs, absence_of);
  return meaning;
}

Parameter presence_of(const std::string& input, bool fallback) {
  return switch_of("has_" + input, "presence of the input " + input, fallback ? 1 : 0);
}

Optional optional_addend(const Fields& attrs, const std::string& input) {
  return {input, is_on(attrs, "has_" + input), kNoAddend};
}

Optional optional_factor(const Fields& attrs, const std::string& input) {
  return {input, is_on(attrs, "has_" + input), kNoFactor};
}

Parameter epsilon(double fallback) {
  return {.name = "eps",
          .meaning = "term added under the root",
          .kind = Parameter::Kind::kPositiveReal,
          .fallback = fallback,
          .alias = "epsilon"};
}

Parameter float_type_of(std::string name, const std::string& tensors) {
  return choice_of(std::move(name), "type of " + tensors, {"f32", "f16", "bf16"});
}

DType type_in(const Fields& attrs, std::string_view name) { return parse_dtype(attrs.text(name)); }

Parameter given_spread() {
  return choice_of("given", "statistic that was saved beside the mean", {"rstd", "variance"});
}

Op make_prepared_op(OpInfo info, const MeaningFor& meaning_for, void (*prepare)(Problem&)) {
  static std::list<PreparingPlanner> all;
  return all.emplace_back(std::move(info), meaning_for, prepare).op();
}

}  // namespace tiletune::rowwise
