#include "kernels/subject.h"

#include <algorithm>
#include "base/embedded.h"
#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"

#include <cmath>
#include <utility>

namespace tiletune {

Baseline Subject::baseline(Budget budget) const {
  // Far more instructions than another way's would take long to emulate, and longer on the chip.
  constexpr std::int64_t kAlwaysFine = 1 << 12;
  constexpr std::int64_t kTimesTheFewest = 4;
  Baseline usual = planner().baseline(problem, device, budget);
  std::vector<Baseline> ways = std::exchange(usual.rivals, {});
  if (ways.empty()) return usual;
  if (usual.candidate && usual.sound) ways.insert(ways.begin(), std::move(usual));
  const auto steps = [](const Baseline& way) { return way.candidate->steps; };
  const std::int64_t most_steps =
      std::max(kAlwaysFine, kTimesTheFewest * steps(*std::ranges::min_element(ways, {}, steps)));
  std::erase_if(ways, [&](const Baseline& way) { return steps(way) > most_steps; });

  std::vector<double> times_us(ways.size(), HUGE_VAL);
  for_each_in_parallel(ways.size() == 1 ? 0 : ways.size(), [&](std::size_t i) {
    try {
      // The first core has a full share, and the last one the odd tile.
      Candidate sample = *ways[i].candidate;
      if (sample.classes.size() > 2) {
        const CoreClass last = sample.classes.back();
        sample.classes = {{0, sample.block_dim - last.size}, last};
      }
      const emu::RunResult run = time(std::move(sample)).run;
      if (!run.has_error()) times_us[i] = run.time_us;
    } catch (const Stopped&) {
      times_us[i] = HUGE_VAL;  // whichever is chosen will not get its own run either
    }
  });
  return std::move(ways[std::ranges::min_element(times_us) - times_us.begin()]);
}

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
    arrays.push_back({tensor,
                      tensor.name,
                      is_input,
                      &tensor == &main ? "out" : (is_input ? "input_" : "") + tensor.name,
                      {},
                      tensor.dtype == DType::kBool});
  }
  return arrays;
}

}  // namespace tiletune
