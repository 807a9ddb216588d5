// All the knobs of one call of a project, and the launch that any values of them give.
#pragma once

#include <mutex>

#include "kernels/project/knobs/adjustable.h"

namespace tiletune::project::tuning {

class Knobs {
 public:
  // A kernel's constants become adjustable if they are `asked` for, or without that if they count
  // or size its buffers. Compiles host code. Throws InputError, or HostFailed.
  Knobs(std::shared_ptr<const Project> project, Call call,
        const std::optional<std::vector<std::string>>& asked);

  [[nodiscard]] const Project& project() const { return *project_; }
  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const SourceFiles& files() const { return files_; }
  // The project whose kernel runs the candidates. With no values set, it acts as the user's does.
  [[nodiscard]] const std::shared_ptr<const Project>& adjustable() const;
  [[nodiscard]] std::filesystem::path original_of(const std::filesystem::path& path) const;

  [[nodiscard]] const std::vector<Knob>& all() const { return knobs_; }
  // The name as a user may type it. Throws InputError.
  [[nodiscard]] const Knob& named(std::string_view name) const;
  [[nodiscard]] std::vector<const Knob*> changed_in(const Fields& values) const;

  // Knobs that are left out keep their own values. Safe from any thread.
  [[nodiscard]] Realized realize(const Fields& values) const;
  [[nodiscard]] const Candidate& own_candidate() const { return own_; }

 private:
  void add_answer_knobs();
  void add_kernel_knobs(const std::vector<Number>& numbers);
  void add_host_knobs(const std::vector<Number>& numbers);
  void give_slots(const std::optional<std::vector<std::string>>& asked);
  void keep_those_that_matter();
  void note_effects(Knob& knob) const;
  void settle_names();
  [[nodiscard]] framework::Answer answer_with(const SlotValues& values) const;

  std::shared_ptr<const Project> project_;
  Call call_;
  SourceFiles files_;
  Candidate own_;
  std::vector<Knob> knobs_;
  std::unique_ptr<Copy> copy_;

  mutable std::mutex mutex_;
  mutable std::map<SlotValues, framework::Answer> answers_;
};

// In all that the kernel is told.
bool is_same_launch(const Candidate& one, const Candidate& other);

}  // namespace tiletune::project::tuning
