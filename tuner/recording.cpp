#include "tuner/recording.h"

namespace tiletune {
namespace {

class Recorder final : public emu::Observer {
 public:
  explicit Recorder(std::optional<std::int64_t> core) : core_(core) {}

  void on_restart() override { recording = {}; }
  void on_slice(const emu::Slice& slice) override {
    if (core_ && slice.core != *core_) return;
    recording.truncated = recording.slices.size() == Recording::kMostSlices;
    if (!recording.truncated) recording.slices.push_back(slice);
  }

  Recording recording;

 private:
  std::optional<std::int64_t> core_;
};

}  // namespace

Recording record(const Subject& subject, const Candidate& candidate,
                 std::optional<std::int64_t> core) {
  Recorder recorder(core);
  execute(subject, candidate,
          {.cores = core ? candidate.classes : std::vector<CoreClass>{}, .observer = &recorder});
  return std::move(recorder.recording);
}

}  // namespace tiletune
