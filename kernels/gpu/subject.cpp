#include "kernels/gpu/subject.h"

#include <cstring>

#include <mutex>

#include "kernels/gpu/check.h"
#include "kernels/gpu/cost.h"

namespace tiletune::gpu {
namespace {

Verdict verdict_of(const Checked& checked) {
  Verdict verdict({0, checked.mismatch}, checked.faults);
  if (checked.sampled && verdict.failure.empty()) verdict.verified = Verified::kSampled;
  return verdict;
}

// Padding holds ones.
Words stored_words(const Copy& copy, std::size_t source, const Array& array) {
  const std::int64_t step = size_bytes(array.dtype);
  Words words(copy.sources[source].stored_elements, ~std::uint64_t{0} >> (64 - 8 * step));
  for (std::int64_t i = 0; i < element_count(array.shape); ++i)
    std::memcpy(&words[copy.stored_at(source, i)], &array.elements[i * step], step);
  return words;
}

class CopySubject final : public Subject {
 public:
  CopySubject(const Planner& planner, CopyMaker copy, Problem asked, SharedDevice on)
      : Subject(std::move(asked), std::move(on)), planner_(planner), make_copy_(copy) {}

  [[nodiscard]] const OpPlanner& planner() const override { return planner_; }

  [[nodiscard]] Outcome time_with(Candidate candidate, const Device& costs,
                                  Cores /*cores*/) const override {
    give_up_if_late(Purpose::kSearch);
    emu::RunResult run = estimate(*shared_copy(), tiling_of(candidate), costs);
    return {std::move(candidate), std::move(run)};
  }
  // All of the model's constants are assumed.
  [[nodiscard]] bool resolves_small_changes() const override { return false; }

  [[nodiscard]] Verdict verify(const Candidate& candidate) const override {
    const auto& copy = shared_copy();
    Verdict verdict = verdict_of(check(*copy, tiling_of(candidate), {}));
    verdict.hard_failure = check(*copy, tiling_of(candidate), {.hard = true}).mismatch;
    return verdict;
  }

  [[nodiscard]] std::vector<Array> arrays() const override {
    const auto& copy = shared_copy();
    std::vector<TensorSpec> tensors;
    for (const Buffer& source : copy->sources)
      tensors.push_back({{source.shape, source.dtype}, source.name, TensorSpec::Role::kInput});
    const Buffer& last = copy->destination;
    tensors.push_back({{last.shape, last.dtype}, last.name, TensorSpec::Role::kOutput});
    return arrays_of(tensors);
  }

  void show(Outcome& outcome, std::span<Array> arrays) const override {
    if (!arrays.empty()) outcome.verdict = run_on(outcome.candidate, arrays);
    Subject::show(outcome, arrays);
  }

  [[nodiscard]] Deployment deployment(const Candidate& candidate) const override {
    Deployment::OpenCl opencl{shared_copy(), tiling_of(candidate), {}};
    if (candidate.drop_in) opencl.vendor_file = planner_.vendor_file(problem, device, candidate);
    return {.opencl = std::move(opencl)};
  }

 private:
  // Not until it is needed, since a workload's subjects all exist from its start.
  const std::shared_ptr<const Copy>& shared_copy() const {
    std::call_once(made_, [&] { copy_ = make_copy_(problem); });
    return copy_;
  }

  Verdict run_on(const Candidate& candidate, std::span<Array> arrays) const {
    const auto& copy = shared_copy();
    std::map<int, Words> given;
    for (int id = 0; id < std::ssize(copy->sources); ++id) {
      if (!arrays[id].elements.empty()) given[id] = stored_words(*copy, id, arrays[id]);
    }
    const Checked checked =
        check(*copy, tiling_of(candidate), {.inputs = &given, .keeps_output = true});
    for (int id = 0; id < std::ssize(arrays); ++id) {
      Array& array = arrays[id];
      if (given.contains(id)) continue;
      const std::int64_t step = size_bytes(array.dtype);
      array.elements.resize(array.bytes());
      for (std::int64_t i = 0; i < element_count(array.shape); ++i) {
        const std::int64_t at = copy->stored_at(id, i);
        const std::uint64_t bits =
            array.is_input ? copy->test_bits({id, at}, false) : checked.output[at];
        std::memcpy(&array.elements[i * step], &bits, step);
      }
    }
    return verdict_of(checked);
  }

  const Planner& planner_;
  CopyMaker make_copy_;
  mutable std::once_flag made_;
  mutable std::shared_ptr<const Copy> copy_;
};

}  // namespace

std::unique_ptr<Subject> make_subject(const Planner& planner, CopyMaker copy, Problem problem,
                                      SharedDevice device) {
  return std::make_unique<CopySubject>(planner, copy, std::move(problem), std::move(device));
}

}  // namespace tiletune::gpu
