#include "tuner/insight/recording.h"

#include "kernels/emulator/recorder.h"

namespace tiletune {

Recording record(const Subject& subject, const Candidate& candidate) {
  emu::Recorder recorder(Recording::kMostSlices, std::nullopt);
  const bool is_whole = subject.watch(candidate, std::nullopt, recorder) &&
                        recorder.slices.size() < Recording::kMostSlices;
  return {std::move(recorder.slices), !is_whole};
}

}  // namespace tiletune
