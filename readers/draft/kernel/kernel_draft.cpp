#include "readers/draft/kernel/kernel_draft.h"

#include "kernels/project/layout/includes.h"
#include "readers/draft/kernel/signature.h"
#include "readers/draft/kernel/surroundings.h"
#include "readers/draft/kernel/tensor_sizes.h"
#include "readers/draft/knobs.h"

namespace tiletune::draft {
namespace {

// A large problem is the better one to tune, but many kernels hold all of theirs in UB.
constexpr std::array<Scale, 3> kScales{
    {{1 << 20, 8, 256, 1}, {1 << 14, 8, 64, 16}, {1 << 10, 1, 32, 2}}};

}  // namespace

Draft kernel_draft(const std::filesystem::path& kernel, const user::Entry& entry,
                   const std::vector<std::filesystem::path>& include_dirs, const Trials& trials) {
  const Device& device = trials.setting().device;
  Draft blank{std::filesystem::absolute(kernel)};
  const std::filesystem::path home = resolved(kernel).parent_path();
  blank.include_dirs = project::follow_includes({resolved(kernel)}, home, include_dirs).folders;
  std::erase(blank.include_dirs, home);
  const user::Sources sources(kernel, blank.include_dirs, std::nullopt);
  blank.defines = build_defines(sources);
  const Outline outline(text_around(blank, entry.name, device.features()));
  Signature signature(sources, outline, entry, trials.setting());

  std::optional<Draft> best;
  int most_progress = -1;
  std::set<std::string> tried;
  for (const Scale& scale : kScales) {
    Sketch sketch = signature.sketch(blank, host_launch(outline, entry.name, device, scale), scale);
    if (!tried.insert(spec_text(sketch.draft, home)).second) continue;
    const Trial trial = size_and_settle(sketch, scale, sources, trials);
    if (trial.is_clean()) {
      add_knobs(sketch.draft, trial, sources, trials);
      return sketch.draft;
    }
    if (trial.progress() > most_progress) best = std::move(sketch.draft);
    most_progress = std::max(most_progress, trial.progress());
    if (trial.is_hopeless() || trial.hung()) break;
  }
  return *best;
}

}  // namespace tiletune::draft
