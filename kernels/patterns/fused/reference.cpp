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

  void add(Real term, double times = 1) {
    if (!adds_) return void(so_far_ = max(so_far_, term));
    so_far_ = {so_far_.value + times * term.value, so_far_.error + times * term.error};
    sizes_ += times * std::abs(term.value);
    count_ += times;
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
  static constexpr std::int64_t kBundle = 256;  // of groups
  static constexpr double kLimit = 1e-4;        // any would do, as the scales say what is allowed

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
    const bool holds_bits = output_of(tensor).holds_bits;
    const std::int64_t each = holds_bits ? 8 : 1, end = (first + std::ssize(values)) * each;
    const DType type = holds_bits ? DType::kBool : plan_->tensors[tensor].dtype;
    for (std::int64_t at = first * each; at < end;) {
      const bool was_judged = work_out(tensor, at, end - at);
      for (const Real& result : results_) {
        Real stored = std::isinf(result.error) ? result : as_stored(type, result);
        const std::int64_t i = (holds_bits ? at / 8 : at) - first;
        if (holds_bits) stored = with_bit(at % 8, stored, {values[i], scales[i]});
        values[i] = stored.value;
        scales[i] = !was_judged                ? kNotJudged
                    : std::isinf(stored.error) ? kAnyValue
                                               : stored.error / kLimit;
        ++at;
      }
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {kLimit}; }

 private:
  [[nodiscard]] const Tensor& output_of(std::size_t tensor) const {
    return plan_->recipe.outputs[tensor - plan_->recipe.inputs.size()];
  }

  // One doubtful bit leaves its byte open.
  static Real with_bit(std::int64_t place, Real bit, Real byte) {
    const bool is_open = bit.error > 0.5 || (place != 0 && byte.error < 0);
    return {(place == 0 ? 0 : byte.value) + bit.value * (1 << place),
            is_open ? HUGE_VAL : bit.error};
  }

  // Of a large problem: both ends of each output, and one in eight of the stretches between.
  // Stretches go by groups where they can, as each group that is touched must be read whole.
  [[nodiscard]] bool is_judged(const Mapping& output, const Point& point) const {
    const std::int64_t all = element_count(plan_->whole);
    if (all <= kFullyJudgedElements) return true;
    const std::int64_t size = elements_.group_size();
    const bool is_total = output_of(output.tensor).role == kPerPosition;
    const std::int64_t count = is_total ? size : all / size;
    const std::int64_t stretch = is_total || size > 1 ? 1 : Elements::kLongestRun;
    const std::int64_t index = is_total ? output.index_at(point) : elements_.group_at(point);
    const std::int64_t run = is_total == elements_.is_last_reduced()
                                 ? std::max(stretch, std::min(kBundle, elements_.length()))
                                 : 1;
    const std::int64_t start = index - (run == 1 ? 0 : point.back() % run);
    const std::int64_t reach = std::max(run, count / 512);
    return start < reach || start + run + reach > count || scrambled(1, start) % 8 == 0;
  }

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

  // Fills results_ with at least one, and no more than lie side by side in the space. Returns false
  // if they are not judged.
  bool work_out(std::size_t tensor, std::int64_t element, std::int64_t most) {
    for (std::size_t i = 0;; ++i) {
      const Mapping& output = elements_.outputs().at(i);
      const auto point =
          output.tensor == tensor ? elements_.point_of(output, element) : std::nullopt;
      if (!point) continue;
      const std::int64_t longest = plan_->axes.empty() ? Elements::kLongestRun : kBundle;
      const std::int64_t in_bundle = longest - point->back() % longest;
      const std::int64_t count =
          output.strides.back() != 1
              ? 1
              : std::min({most, in_bundle, elements_.length() - point->back()});
      const Term& term = definition_.results[i];
      results_.resize(count);
      if (!is_judged(output, *point)) {
        std::ranges::fill(results_, Real(0, HUGE_VAL));
        return false;
      }
      if (output_of(tensor).role == kPerPosition) {
        add_up_groups(term, *point);
      } else {
        for_each_element(*point, count,
                         [&](std::int64_t at, const Real* values) { results_[at] = term(values); });
      }
      return true;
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
    const Real* statistics = statistics_at(point);
    elements_.read_run(point, count);
    visit_run(count, statistics, definition_.statistics.size(), visit);
  }

  // `statistics` are those of the run's first group, and the next groups' follow.
  template <class Visit>
  void visit_run(std::int64_t count, const Real* statistics, std::size_t known, Visit visit) {
    const std::size_t between = elements_.is_last_reduced() ? 0 : definition_.statistics.size();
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
    const std::int64_t within = elements_.is_last_reduced() ? 0 : point.back() % kBundle;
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
    const std::int64_t groups = is_one ? 1 : std::min(kBundle, elements_.length() - start.back());
    const std::size_t each = definition_.statistics.size();
    std::vector<Real> all(groups * each);
    for (std::size_t which = 0; which < each; ++which) {
      const Statistic& statistic = definition_.statistics[which];
      std::vector folds(groups, Accumulator(statistic.fold));
      elements_.for_each_run(start, true, groups, [&](const Point& point, std::int64_t count) {
        elements_.read_run(point, count);
        const bool is_uniform = is_one && elements_.is_run_uniform();
        visit_run(is_uniform ? 1 : count, all.data(), which,
                  [&](std::int64_t at, const Real* values) {
                    folds[is_one ? 0 : at].add(statistic.term(values),
                                               is_uniform ? static_cast<double>(count) : 1);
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
