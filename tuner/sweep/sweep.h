// Hunts for the shapes that break a project.
//
// It sets out from one call (starts.h), varies its extents (tuner/check/pattern.h) at the places
// that the host code itself shows (extents.h), and shrinks each distinct failure. Every step rests
// only on the steps before it and on counts of instructions, so the threads change nothing.
#pragma once

#include "base/document.h"
#include "readers/project/project_text.h"
#include "tuner/check/checked.h"
#include "tuner/check/pattern.h"
#include "tuner/search/pool.h"

namespace tiletune::check {

// One shape in one combination of types.
struct Probe {
  // What tells one failure from another.
  [[nodiscard]] Signature signature() const;

  std::size_t start = 0;  // which combination
  Point point{};
  std::int64_t elements = 0;                                  // of the largest tensor
  std::vector<std::pair<std::string, std::string>> shapes{};  // of the ports that the user named
  std::vector<std::pair<std::string, std::string>> dtypes{};  // of all ports
  Problem::Flags flags{};  // its shapes, types and files, as `check` takes them
  Checked checked{};       // without its subject and its arrays
  Json entry{};            // null if the host code has failed
};

struct Sweep {
  struct Failure {
    std::size_t smallest;  // among the probes
    std::int64_t probes;
  };

  std::vector<Probe> probes;      // by size
  std::vector<Failure> failures;  // distinct ones, the smallest first
  std::vector<Failure> limits;
  std::size_t combinations = 0;
  std::vector<std::string> warnings;  // what was assumed or left out
  bool stopped = false;

  [[nodiscard]] std::int64_t count(Status status) const;
};

struct SweepOptions {
  L2State l2 = L2State::kCold;
  // A subject holds its tensors, so it is described at once and not kept.
  std::function<Json(const Subject&, const Outcome&)> describe;
  Progress progress{};
};

// Throws InputError, HostFailed, or Stopped if that comes before any result.
Sweep sweep(const SharedProject& project, const project::CallText& text,
            const SweepOptions& options);

}  // namespace tiletune::check
