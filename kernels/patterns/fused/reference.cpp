#include "kernels/patterns/fused/reference.h"

#include <unordered_map>

#include "base/arithmetic.h"
#include "kernels/patterns/fused/elements.h"

namespace tiletune::fused {
namespace {

class Accumulator {
 public:
  explicit Accumulator(Statistic::Fold fold)
      : adds_(fold == Statistic::Fold::kSum), so_far_(adds_ ? 0 : -HUGE_VAL) {}

  void add(Real term) {
    if (!adds_) return void(so_far_ = max(so_far_, term));
    so_far_ = {so_far_.value + term.value, so_far_.error + term.error};
    sizes_ += std::abs(term.value);
    ++count_;
  }

  // Any order of adding is honest, and one by one the errors grow as the root of the count.
  [[nodiscard]] Real result() const {
    constexpr double kMostSteps = 128;
    if (!adds_ || count_ == 1) return so_far_;
    if (std::isfinite(sizes_) && sizes_ > FLT_MAX) return {so_far_.value, HUGE_VAL};
    const double steps = std::min(2 + std::sqrt(count_) / 4, kMostSteps);
    return rounded(so_far_.value,
                   so_far_.error + (std::isfinite(sizes_) ? steps * kStepError * sizes_ : 0));
  }

 private:
  bool adds_;
  Real so_far_;
  double sizes_ = 0;
  double count_ = 0;
};

class DefinedReference final : public Reference {
  static constexpr double kLimit = 1e-4;  // any would do, as the scales say what is allowed

 public:
  DefinedReference(std::shared_ptr<const Plan> plan, Definition definition, InputReader read)
      : plan_(std::move(plan)),
        definition_(std::move(definition)),
        elements_(*plan_, std::move(read)) {
    const std::size_t values = elements_.first_statistic() + definition_.statistics.size();
    const auto takes_too_many = [=](const Term& term) { return term.values_taken() > values; };
    if (definition_.results.size() != elements_.outputs().size() ||
        std::ranges::any_of(definition_.results, takes_too_many))
      throw std::logic_error("a definition does not fit its recipe: " + plan_->recipe.formula);
  }

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const DType type = plan_->tensors[tensor].dtype;
    for (std::size_t done = 0; done < values.size();) {
      for (const Real& result :
           results_from(tensor, first + i64(done), i64(values.size() - done))) {
        const Real stored = as_stored(type, result);
        values[done] = stored.value;
        scales[done++] = std::isinf(stored.error) ? kAnyValue : stored.error / kLimit;
      }
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {kLimit}; }

 private:
  // With the rounding of the store.
  [[nodiscard]] Real as_stored(DType type, Real x) const {
    constexpr double kNearlyExact = 0x1p-10;
    if (is_float(type))
      return {x.value, x.error + unit_in_last_place(type, std::abs(x.value) + x.error)};
    if (type == DType::kBool) return where(x, 1, 0) + Real(0, kNearlyExact);
    const double span = size_bytes(type) == 1 ? 0x1p8 : 0x1p32,
                 least = type == DType::kU8 ? 0 : -span / 2;
    const bool is_beyond = !(x.value - x.error > least - 1 && x.value + x.error < least + span);
    if (!plan_->program.in_integers) {
      const double slack = std::trunc(x.value + x.error) - std::trunc(x.value - x.error);
      return {std::trunc(x.value), is_beyond ? HUGE_VAL : slack + kNearlyExact};
    }
    const double wrapped = x.value - span * std::floor((x.value - least) / span);
    const bool is_known = std::abs(x.value) < 0x1p53 && (type != DType::kI64 || wrapped == x.value);
    return {wrapped, is_known ? kNearlyExact : HUGE_VAL};
  }

  // At least one, and no more than lie side by side in the space.
  const std::vector<Real>& results_from(std::size_t tensor, std::int64_t element,
                                        std::int64_t most) {
    for (std::size_t i = 0;; ++i) {
      const Mapping& output = elements_.outputs().at(i);
      const auto point =
          output.tensor == tensor ? elements_.point_of(output, element) : std::nullopt;
      if (!point) continue;
      const std::int64_t in_bundle = Elements::kLongestRun - point->back() % Elements::kLongestRun;
      const std::int64_t count =
          output.strides.back() != 1
              ? 1
              : std::min({most, in_bundle, elements_.length() - point->back()});
      const Term& term = definition_.results[i];
      results_.resize(count);
      if (plan_->recipe.outputs[tensor - plan_->recipe.inputs.size()].role == kPerPosition) {
        add_up_groups(term, *point);
      } else {
        for_each_element(*point, count,
                         [&](std::int64_t at, const Real* values) { results_[at] = term(values); });
      }
      return results_;
    }
  }

  void add_up_groups(const Term& term, const Point& start) {
    std::vector totals(results_.size(), Accumulator(Statistic::Fold::kSum));
    const bool along_run = elements_.is_last_reduced();
    elements_.for_each_run(
        start, false, std::ssize(totals), [&](const Point& point, std::int64_t count) {
          for_each_element(point, count, [&](std::int64_t at, const Real* values) {
            totals[along_run ? at : 0].add(term(values));
          });
        });
    std::ranges::transform(totals, results_.begin(), &Accumulator::result);
  }

  template <class Visit>
  void for_each_element(const Point& point, std::int64_t count, Visit visit) {
    visit_run(point, count, statistics_at(point), definition_.statistics.size(), visit);
  }

  // `statistics` are those of the run's first group, and the next groups' follow.
  template <class Visit>
  void visit_run(const Point& point, std::int64_t count, const Real* statistics, std::size_t known,
                 Visit visit) {
    const std::size_t between = elements_.is_last_reduced() ? 0 : definition_.statistics.size();
    elements_.read_run(point, count);
    for (std::int64_t at = 0; at < count; ++at, statistics += between) {
      Real* values = elements_.element(at);
      if (known != 0) std::copy_n(statistics, known, values + elements_.first_statistic());
      visit(at, values);
    }
  }

  // Groups that lie side by side are worked out together, as a bundle.
  const Real* statistics_at(const Point& point) {
    constexpr std::size_t kMostKept = 1 << 20;
    const std::size_t each = definition_.statistics.size();
    if (each == 0) return nullptr;
    const std::int64_t within =
        elements_.is_last_reduced() ? 0 : point.back() % Elements::kLongestRun;
    const std::int64_t key = elements_.group_at(point) - within;
    if (!bundles_.contains(key)) {
      if (kept_ > kMostKept) {
        bundles_.clear();
        kept_ = 0;
      }
      Point start = point;
      start.back() -= within;
      kept_ += (bundles_[key] = bundle_from(start)).size() + 4;
    }
    return &bundles_[key][within * each];
  }

  std::vector<Real> bundle_from(const Point& start) {
    const bool is_one = elements_.is_last_reduced();
    const std::int64_t groups =
        is_one ? 1 : std::min(Elements::kLongestRun, elements_.length() - start.back());
    const std::size_t each = definition_.statistics.size();
    std::vector<Real> all(groups * each);
    for (std::size_t which = 0; which < each; ++which) {
      const Statistic& statistic = definition_.statistics[which];
      std::vector folds(groups, Accumulator(statistic.fold));
      elements_.for_each_run(start, true, groups, [&](const Point& point, std::int64_t count) {
        visit_run(point, count, all.data(), which, [&](std::int64_t at, const Real* values) {
          folds[is_one ? 0 : at].add(statistic.term(values));
        });
      });
      for (std::int64_t group = 0; group < groups; ++group)
        all[group * each + which] = folds[group].result();
    }
    return all;
  }

  std::shared_ptr<const Plan> plan_;
  Definition definition_;
  Elements elements_;
  std::vector<Real> results_;
  std::unordered_map<std::int64_t, std::vector<Real>> bundles_;  // by their first group
  std::size_t kept_ = 0;
};

}  // namespace

std::unique_ptr<Reference> make_reference(std::shared_ptr<const Plan> plan, Definition definition,
                                          InputReader read) {
  return std::make_unique<DefinedReference>(std::move(plan), std::move(definition),
                                            std::move(read));
}

}  // namespace tiletune::fused
