// Runs drafts as `run --kernel` would.
#pragma once

#include "base/files.h"
#include "kernels/emulator/fault.h"
#include "kernels/user/launch/argument_memory.h"
#include "readers/draft/draft.h"
#include "readers/spec/kernel_spec.h"

namespace tiletune::draft {

struct Trial {
  std::string failure{};                  // empty if it ran clean
  std::optional<emu::FaultCode> fault{};  // the first error
  bool is_refused = false;                // as a spec
  bool is_finished = false;
  double time_us = 0;
  std::vector<std::string> results{};  // their bytes
  std::vector<user::Footprint> footprints{};

  [[nodiscard]] bool is_clean() const { return failure.empty(); }
  // Whether other numbers or other data could not mend it.
  [[nodiscard]] bool is_hopeless() const { return is_refused || fault == emu::FaultCode::kCompile; }
  [[nodiscard]] bool hung() const { return fault == emu::FaultCode::kTimeout; }
  // More is nearer to a clean run.
  [[nodiscard]] int progress() const {
    return is_clean() ? 3 : is_finished ? 2 : is_hopeless() ? 0 : 1;
  }
};

// Of its baseline. A probe has footprints in place of results.
Trial trial_of(const Subject& subject);
Trial probe_of(const Subject& subject);

class Trials {
 public:
  // A build holds the name of its spec, so the real name lets `run` find it in the cache.
  Trials(KernelSetting setting, const std::filesystem::path& spec_name)
      : setting_(std::move(setting)), spec_(folder_.path / spec_name) {}

  [[nodiscard]] const KernelSetting& setting() const { return setting_; }

  [[nodiscard]] Trial run(const Draft& draft) const;
  [[nodiscard]] Trial probe(const Draft& draft) const;
  // If the usual test data fail, it gives the inputs a range that gets further. It also sets the
  // draft's failure.
  Trial settle(Draft& draft) const;

 private:
  Trial with_subject(const Draft& draft, Trial (*use)(const Subject&)) const;

  KernelSetting setting_;
  ScratchFolder folder_;
  std::filesystem::path spec_;
};

}  // namespace tiletune::draft
