#include "kernels/subject.h"

#include "base/embedded.h"
#include "base/errors.h"
#include "base/text.h"

namespace tiletune {

void Subject::show(Outcome& outcome, std::span<Array> /*arrays*/) const {
  if (!outcome.is_timed()) outcome.run = time(outcome.candidate, Cores::kAll).run;
  if (outcome.verdict.verified == Verified::kNo) outcome.verdict = verify(outcome.candidate);
}

std::string Subject::hash() const {
  return fmt::format("{:016x}", stable_hash(problem.op, stable_hash(model_hash())));
}

std::vector<Array> Subject::arrays_of(const std::vector<TensorSpec>& tensors) {
  using enum TensorSpec::Role;
  constexpr std::int64_t kMostElements = std::int64_t{1} << 27;
  const TensorSpec& main = *std::ranges::find(tensors, kOutput, &TensorSpec::role);
  std::vector<Array> arrays;
  for (const TensorSpec& tensor : tensors) {
    if (tensor.role == kWorkspace) continue;
    if (element_count(tensor.shape) > kMostElements) {
      throw InputError(
          tensor.name,
          fmt::format("{} elements are more than the 2^27 that --input and --save can hold",
                      with_commas(element_count(tensor.shape))),
          "Run a smaller batch, or leave those flags out");
    }
    const bool is_input = tensor.role == kInput;
    arrays.push_back({tensor, tensor.name, is_input,
                      &tensor == &main ? "out" : (is_input ? "input_" : "") + tensor.name});
  }
  return arrays;
}

}  // namespace tiletune
