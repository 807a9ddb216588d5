#include "tuner/recording.h"

#include "kernels/emulator/recorder.h"
#include "tuner/subjects/user_kernel.h"

namespace tiletune {

Recording record(const Subject& subject, const Candidate& candidate) {
  emu::Recorder recorder(Recording::kMostSlices, std::nullopt);
  if (subject.user != nullptr) {
    recorder.slices = subject.user->record(candidate, Recording::kMostSlices, std::nullopt);
  } else {
    execute(subject, candidate, {.observer = &recorder});
  }
  const bool truncated = recorder.slices.size() == Recording::kMostSlices;
  return {std::move(recorder.slices), truncated};
}

bool watch_core(const Subject& subject, const Candidate& candidate, std::int64_t core,
                emu::Observer& observer) {
  if (subject.user == nullptr) {
    execute(subject, candidate, {.cores = candidate.classes, .observer = &observer});
    return true;
  }
  const std::vector<emu::Slice> slices =
      subject.user->record(candidate, Recording::kMostSlices, core);
  for (const emu::Slice& slice : slices) observer.on_slice(slice);
  return slices.size() < Recording::kMostSlices;
}

}  // namespace tiletune
