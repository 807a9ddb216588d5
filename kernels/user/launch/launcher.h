// Runs one candidate of a user's kernel on the emulator, in a worker.
#pragma once

#include <atomic>
#include "kernels/emulator/chip.h"
#include "kernels/user/compile/kernel.h"
#include "kernels/user/launch/pointer_checks.h"
#include "planner/user/planner.h"

namespace tiletune::user {

struct RunRequest {
  emu::Depth depth = emu::Depth::kTiming;
  Purpose purpose = Purpose::kProof;
  L2State l2 = L2State::kCold;
  bool keeps_results = false;
  bool shows_prints = false;
  Filling filling{emu::kPoison};  // of a value run
  std::uint64_t jitter_seed = 0;
  std::size_t most_slices = 0;
  std::optional<std::int64_t> recorded_core{};  // empty: all
  bool keeps_journal = false;                   // of that core
  bool keeps_footprints = false;
};

struct Run {
  emu::RunResult result;
  std::vector<UbRegion> ub_map;
  // For each argument, if results were kept. An input has bytes only if the run has changed it.
  std::vector<std::string> bytes;
  std::vector<std::vector<Range>> never_stored;  // as far as the emulator saw
  std::vector<emu::Slice> slices;
  emu::Journal journal;
  std::vector<Footprint> footprints;          // for each argument, if they were kept
  std::vector<std::uintptr_t> unknown_sites;  // of accesses through pointers
};

class Launcher {
 public:
  // Every input of the spec must have its data.
  Launcher(const Spec& spec, Kernel& kernel, Generation generation);

  // Safe from any thread. A compile error, a crash and an endless loop come back as faults.
  Run run(const Device& device, const Candidate& candidate, const RunRequest& request);

 private:
  Run run_once(const Build& build, const Device& device, const Candidate& candidate,
               const RunRequest& request);
  std::string run_here(const Library& library, const KnownSites& sites, const Device& device,
                       const Candidate& candidate, const RunRequest& request) const;
  emu::Fault fault_of(const WorkerEnd& end, const Build& build);
  void add_source_details(Run& run) const;

  const Spec& spec_;
  const Sources& sources_;
  Builds& builds_;
  std::deque<SharedBytes> initial_;  // for each argument
  bool keeps_system_workspace_;
  bool is_framework_;
  bool points_into_ub_;
  bool has_tables_;
  std::int32_t cores_per_block_;
  // Watching memory for races takes time, so a project's inputs are read-only until one is written.
  std::atomic<bool> writes_inputs_ = false;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::vector<std::uintptr_t>>, emu::Site> crash_sites_;
  std::map<std::string, KnownSites> pointer_sites_;  // by library
};

}  // namespace tiletune::user
