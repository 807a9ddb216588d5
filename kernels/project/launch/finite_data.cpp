#include "kernels/project/launch/finite_data.h"

#include "kernels/user/judge/arrays.h"
#include "kernels/user/launch/launcher.h"

namespace tiletune::project {
namespace {

// A run with an error counts as 0, since no range would mend it.
std::int64_t results_not_finite(const user::Spec& spec, const Project& project,
                                const Candidate& candidate) {
  user::Launcher launcher(spec, *project.kernel(), project.device().generation);
  const user::Run run = launcher.run(project.device(), candidate,
                                     {.depth = emu::Depth::kValues, .keeps_results = true});
  std::int64_t count = 0;
  for (std::size_t i = 0; i < run.bytes.size() && !run.result.has_error(); ++i) {
    if (run.bytes[i].empty()) continue;
    const auto [nans, infinities] =
        user::count_not_finite(spec.arguments[i], std::as_bytes(std::span(run.bytes[i])));
    count += nans + infinities;
  }
  return count;
}

}  // namespace

user::Spec with_finite_results(const user::Spec& spec, const Project& project,
                               const Candidate& candidate) {
  // The usual one; then those of a logarithm or an arcsine, and of an inverse hyperbolic cosine.
  constexpr auto kRanges =
      std::to_array<std::pair<double, double>>({{-1, 2}, {0.1, 0.9}, {1.1, 3}});
  user::Spec best;
  std::int64_t fewest = INT64_MAX;
  for (const auto& range : kRanges) {
    user::Spec tried = spec;
    bool is_free = false;
    for (user::Argument& argument : tried.arguments) {
      if (!argument.is_read() || !argument.initial.empty() || !is_float(argument.dtype)) continue;
      argument.range = range;
      is_free = true;
    }
    tried = user::with_seeded_inputs(std::move(tried));
    const std::int64_t count = is_free ? results_not_finite(tried, project, candidate) : 0;
    if (count < fewest) best = std::move(tried);
    fewest = std::min(fewest, count);
    if (fewest == 0) break;
  }
  return best;
}

}  // namespace tiletune::project
