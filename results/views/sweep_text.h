// What `check --sweep` has found, for a terminal and for scripts.
#pragma once

#include "tuner/sweep/sweep.h"

namespace tiletune {

class SweepView {
 public:
  // `shared_flags` are those of every command that repeats a probe.
  SweepView(const project::Project& project, const check::Sweep& sweep, std::string folder,
            Problem::Flags shared_flags);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Json json() const;
  // Empty unless it exits with 1.
  [[nodiscard]] std::string failure() const;

 private:
  [[nodiscard]] std::string command_for(const check::Probe& probe) const;
  [[nodiscard]] std::string failure_lines(const check::Sweep::Failure& failure) const;
  [[nodiscard]] bool shows_little() const;
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] Json probe_json(const check::Probe& probe) const;

  const project::Project& project_;
  const check::Sweep& sweep_;
  std::string folder_;
  Problem::Flags shared_flags_;
};

}  // namespace tiletune
