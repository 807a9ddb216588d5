// One run of one call of a project, and what it has shown.
#pragma once

#include <memory>

#include "kernels/project/launch/subject.h"

namespace tiletune::check {

using SharedProject = std::shared_ptr<const project::Project>;

enum class Status {
  kClean,
  kFault,
  kLimit,     // of a sweep: it fails, but only since it counts elements in 32 bits
  kRefused,   // the host code has returned a failure
  kUnproven,  // the run was cut off, or its failure may be the test data's
};
const char* name(Status status);

// What makes two faults the same, whatever the shape. A wrong value has no code.
struct Signature {
  std::optional<emu::FaultCode> code{};
  std::string file{};
  int line = 0;

  friend bool operator==(const Signature&, const Signature&) = default;
};
Signature signature_of(const emu::Fault& fault);

struct Checked {
  // It goes before all others, and takes the place of a cut value's fault at its line.
  void add_error(emu::Fault fault);
  // Turns the failure into a doubt.
  void excuse(Status as, const std::string& reason);

  // Of a huge call, whose kernel may need more than its time without being wrong.
  void excuse_slowness();

  [[nodiscard]] bool fails() const { return status == Status::kFault; }
  [[nodiscard]] Signature signature() const;
  [[nodiscard]] bool fails_with(emu::FaultCode code) const {
    return fails() && signature().code == code;
  }

  Status status = Status::kClean;
  std::string failure{};              // the first error, or the wrong value
  std::vector<emu::Fault> faults{};   // errors first
  std::vector<std::string> doubts{};  // why it is unproven, or a limit
  bool has_values = false;
  bool was_cut_off = false;

  // Null and empty if the host code has failed.
  std::shared_ptr<const Subject> subject{};
  std::optional<Outcome> outcome{};
  std::vector<Array> arrays{};
};

struct Way {
  L2State l2 = L2State::kCold;
  user::Effort effort{.shows_prints = false};
  bool keeps_arrays = false;
  const framework::Answer* answer = nullptr;  // in place of the TilingFunc's
};

// Throws InputError, or Stopped.
Checked run_call(const SharedProject& project, const project::Call& call, const Way& way);
Checked host_failure(const project::HostFailed& failure);

// With the text of its line, if that is the host's. A kernel's faults have theirs.
emu::Fault with_host_line(emu::Fault fault);

// Of the largest tensor, and of all together. Neither overflows.
std::int64_t most_elements(const project::Call& call);
std::int64_t total_bytes(const project::Call& call);

}  // namespace tiletune::check
