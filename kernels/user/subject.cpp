#include "kernels/user/subject.h"

#include <atomic>
#include <set>

#include "kernels/user/judge/result_judge.h"

namespace tiletune::user {
namespace {

using emu::Depth;
using emu::FaultCode;

bool has_fault(const emu::RunResult& run, FaultCode code) {
  return std::ranges::count(run.faults, code, &emu::Fault::code) != 0;
}

std::string place_of_entry(const Spec& spec, const Sources& sources) {
  const std::vector<Entry> entries = sources.entries();
  const auto entry = std::ranges::find(entries, entry_name(spec), &Entry::name);
  return entry == entries.end() ? spec.kernel.filename().string()
                                : fmt::format("{}:{}", entry->file, entry->line);
}

void note_ub(const Run& done, Candidate& candidate) {
  candidate.ub_bytes = emu::used_bytes(done.result.placements);
  candidate.crosses_cores = done.result.slowest.counts.cross_core != 0;
  std::any_cast<Instance&>(candidate.tiling).ub_map = done.ub_map;
}

class KernelSubject final : public Subject {
 public:
  KernelSubject(Spec spec, std::unique_ptr<Sources> sources, const Device& on, L2State l2,
                const std::optional<std::filesystem::path>& cache)
      : Subject({}, std::make_shared<Device>(on)),
        spec_(with_seeded_inputs(std::move(spec))),
        sources_(std::move(sources)),
        launcher_(spec_, *sources_, device.generation, cache),
        judge_(planner_, spec_, device, place_of_entry(spec_, *sources_),
               [this](const Candidate& candidate, const RunRequest& request) {
                 return run(device, candidate, request);
               }) {
    problem = planner_.problem();
    problem.l2 = l2;
  }

  [[nodiscard]] const OpPlanner& planner() const override { return planner_; }

  // It also fills in what the run shows of UB. Nothing says which cores are alike, so all run.
  [[nodiscard]] Outcome time_with(Candidate candidate, const Device& costs,
                                  Cores /*cores*/) const override {
    Run done = run(costs, candidate, {.depth = timing_depth_, .purpose = Purpose::kSearch});
    // A timing run reads zeros from UB, which may be what stopped it.
    const bool may_be_data = done.result.slowest.counts.scalar_reads != 0 || !done.result.finished;
    if (done.result.has_error() && may_be_data && timing_depth_ == Depth::kTiming &&
        !has_fault(done.result, FaultCode::kUbFull)) {
      done = run(costs, candidate, {.depth = Depth::kValues, .purpose = Purpose::kSearch});
      if (!done.result.has_error()) timing_depends_on_data_ = true;
    }
    note_ub(done, candidate);
    return {std::move(candidate), std::move(done.result)};
  }

  bool watch(const Candidate& candidate, std::optional<std::int64_t> core,
             emu::Observer& observer) const override {
    constexpr std::size_t kMostSlices = 1'000'000;  // they come from the worker all at once
    const Run done =
        run(device, candidate,
            {.depth = Depth::kValues, .most_slices = kMostSlices, .recorded_core = core});
    for (const emu::Slice& slice : done.slices) observer.on_slice(slice);
    return done.slices.size() < kMostSlices;
  }

  [[nodiscard]] emu::Journal journal(const Candidate& candidate, std::int64_t core) const override {
    return run(device, candidate,
               {.depth = timing_depth_, .recorded_core = core, .keeps_journal = true})
        .journal;
  }

  [[nodiscard]] Verdict verify(const Candidate& candidate) const override {
    const Run done = judge_.run_for_results(candidate, false);
    if (timing_depth_ == Depth::kTiming && done.result.finished &&
        run(device, candidate, {}).result.time_us != done.result.time_us)
      timing_depends_on_data_ = true;
    return judge_.judge(done);
  }
  // No test has run this kernel's other tilings, and a user may well pick a runner-up.
  [[nodiscard]] VerifyScope least_verified() const override { return VerifyScope::kTop; }
  bool starts_timing_with_values() const override {
    return timing_depends_on_data_ &&
           std::exchange(timing_depth_, Depth::kValues) == Depth::kTiming;
  }
  [[nodiscard]] std::vector<std::string> doubts() const override {
    std::vector<std::string> all = judge_.warnings();
    for (const std::string& warning : launcher_.builds().warnings()) all.push_back(warning);
    return all;
  }

  [[nodiscard]] std::vector<Array> arrays() const override {
    std::vector<Array> all;
    for (const Argument& argument : spec_.arguments) {
      const TensorType type{argument.shape, argument.dtype};
      if (argument.is_read()) all.push_back({type, argument.name, true, "input_" + argument.name});
      if (argument.is_result()) all.push_back({type, argument.name, false, argument.name});
    }
    return all;
  }

  // Its prints go to stderr. The spec has taken in the user's inputs already.
  void show(Outcome& outcome, std::span<Array> arrays) const override {
    const Run done = judge_.run_for_results(outcome.candidate, true);
    outcome.run = done.result;
    outcome.verdict = judge_.judge(done);
    note_ub(done, outcome.candidate);
    outcome.candidate.warnings = doubts();
    for (Array& array : done.result.finished ? arrays : std::span<Array>()) {
      const auto argument = std::ranges::find(spec_.arguments, array.name, &Argument::name);
      const auto result = std::as_bytes(std::span(done.bytes[argument - spec_.arguments.begin()]));
      array.elements =
          array.is_input ? argument->initial : std::vector(result.begin(), result.end());
    }
  }

  [[nodiscard]] Deployment deployment(const Candidate& /*candidate*/) const override {
    return {.constants = {{entry_name(spec_),
                           std::ranges::none_of(spec_.arguments, &Argument::lacks_expected)}}};
  }

  [[nodiscard]] std::string hash() const override {
    return fmt::format("{:016x}", sources_->hash() ^ spec_.hash);
  }
  // Only a build shows which headers it reads, and other defines may read others.
  [[nodiscard]] bool hash_covers_all() const override { return false; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const override {
    if (const auto first = baseline().candidate; first && !must_stop())
      launcher_.builds().of(instance_of(*first).defines);
    std::set<std::filesystem::path> named = launcher_.builds().headers_read();
    named.insert(spec_.path);
    named.insert(spec_.data_files.begin(), spec_.data_files.end());
    for (const Sources::File& file : sources_->files()) named.insert(file.path);
    std::set<std::filesystem::path> absolute;
    for (const std::filesystem::path& path : named)
      absolute.insert(std::filesystem::absolute(path).lexically_normal());
    return {absolute.begin(), absolute.end()};
  }

 private:
  Run run(const Device& costs, const Candidate& candidate, RunRequest request) const {
    // Waiting out each of a thousand candidates would take hours.
    constexpr int kHangsToGiveUp = 6;
    if (hangs_ >= kHangsToGiveUp && !any_ended_) {
      Run skipped;
      skipped.result.finished = false;
      skipped.result.faults.push_back({FaultCode::kTimeout,
                                       emu::Severity::kError,
                                       {},
                                       "it was not run, since no candidate before it had ended"});
      return skipped;
    }
    request.l2 = problem.l2;
    Run done = launcher_.run(costs, candidate, request);
    if (has_fault(done.result, FaultCode::kTimeout)) ++hangs_;
    if (done.result.finished) any_ended_ = true;
    return done;
  }

  Spec spec_;
  std::unique_ptr<Sources> sources_;
  Planner planner_{spec_};

  // What the runs so far have built and shown.
  mutable Launcher launcher_;
  mutable ResultJudge judge_;
  mutable Depth timing_depth_ = Depth::kTiming;
  mutable std::atomic<bool> timing_depends_on_data_ = false;
  mutable std::atomic<int> hangs_ = 0;
  mutable std::atomic<bool> any_ended_ = false;
};

}  // namespace

std::unique_ptr<Subject> make_subject(Spec spec, std::unique_ptr<Sources> sources,
                                      const Device& device, L2State l2,
                                      const std::optional<std::filesystem::path>& cache) {
  return std::make_unique<KernelSubject>(std::move(spec), std::move(sources), device, l2, cache);
}

}  // namespace tiletune::user
