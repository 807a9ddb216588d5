#include "tuner/recording.h"

#include "kernels/emulator/recorder.h"
#include "tuner/user_kernel.h"

namespace tiletune {

Recording record(const Subject& subject, const Candidate& candidate,
                 std::optional<std::int64_t> core) {
  emu::Recorder recorder(Recording::kMostSlices, core);
  if (subject.user != nullptr) {
    recorder.slices = subject.user->record(candidate, Recording::kMostSlices, core);
  } else {
    execute(subject, candidate,
            {.cores = core ? candidate.classes : std::vector<CoreClass>{}, .observer = &recorder});
  }
  const bool truncated = recorder.slices.size() == Recording::kMostSlices;
  return {std::move(recorder.slices), truncated};
}

}  // namespace tiletune
