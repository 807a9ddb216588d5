#include "kernels/user/subject.h"

#include <set>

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

Problem with_l2(Problem problem, L2State l2) {
  problem.l2 = l2;
  return problem;
}

class SpecSubject final : public KernelSubject {
 public:
  SpecSubject(const std::shared_ptr<Kernel>& kernel, const Device& on, L2State l2)
      : KernelSubject(with_l2(Planner(*kernel->spec).problem(), l2), std::make_shared<Device>(on),
                      kernel->spec, kernel),
        planner_(*kernel->spec) {}

  [[nodiscard]] const OpPlanner& planner() const override { return planner_; }

 private:
  Planner planner_;
};

}  // namespace

KernelSubject::KernelSubject(Problem asked, SharedDevice on, std::shared_ptr<const Spec> spec,
                             std::shared_ptr<Kernel> kernel)
    : Subject(std::move(asked), std::move(on)),
      spec_(std::move(spec)),
      kernel_(std::move(kernel)),
      launcher_(*spec_, *kernel_, device.generation),
      judge_(*this, *spec_, place_of_entry(*spec_, *kernel_->sources),
             [this](const Candidate& candidate, const RunRequest& request) {
               return run(device, candidate, request);
             }) {}

// It also fills in what the run shows of UB. Nothing says which cores are alike, so all run.
Outcome KernelSubject::time_with(Candidate candidate, const Device& costs, Cores /*cores*/) const {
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

bool KernelSubject::watch(const Candidate& candidate, std::optional<std::int64_t> core,
                          emu::Observer& observer) const {
  constexpr std::size_t kMostSlices = 1'000'000;  // they come from the worker all at once
  const Run done =
      run(device, candidate,
          {.depth = Depth::kValues, .most_slices = kMostSlices, .recorded_core = core});
  for (const emu::Slice& slice : done.slices) observer.on_slice(slice);
  return done.slices.size() < kMostSlices;
}

emu::Journal KernelSubject::journal(const Candidate& candidate, std::int64_t core) const {
  return run(device, candidate,
             {.depth = timing_depth_, .recorded_core = core, .keeps_journal = true})
      .journal;
}

Verdict KernelSubject::verify(const Candidate& candidate) const {
  const Run done = judge_.run_for_results(candidate, false);
  if (timing_depth_ == Depth::kTiming && done.result.finished &&
      run(device, candidate, {}).result.time_us != done.result.time_us)
    timing_depends_on_data_ = true;
  return judge_.judge(done);
}

bool KernelSubject::starts_timing_with_values() const {
  return timing_depends_on_data_ && std::exchange(timing_depth_, Depth::kValues) == Depth::kTiming;
}
std::vector<std::string> KernelSubject::doubts() const {
  std::vector<std::string> all = judge_.warnings();
  for (const std::string& warning : kernel_->builds.warnings()) all.push_back(warning);
  return all;
}

std::vector<Array> KernelSubject::arrays() const {
  std::vector<Array> all;
  for (const Argument& argument : spec_->arguments) {
    const TensorType type{argument.shape, argument.dtype};
    const auto add = [&](bool is_input, const std::string& saved_as) {
      all.push_back({type, argument.name, is_input, saved_as, {}, argument.holds_bools});
    };
    if (argument.is_read()) add(true, "input_" + argument.name);
    // A project's input has a result only if the run changes it.
    if (argument.is_result() || (argument.is_read() && spec_->is_project))
      add(!argument.is_result(), argument.name);
  }
  return all;
}

// Its prints go to stderr. The spec has taken in the user's inputs already.
void KernelSubject::show(Outcome& outcome, std::span<Array> arrays) const {
  const Run done = judge_.run_for_results(outcome.candidate, spec_->effort.shows_prints);
  outcome.run = done.result;
  outcome.verdict = judge_.judge(done);
  note_ub(done, outcome.candidate);
  outcome.candidate.warnings = doubts();
  for (Array& array : done.result.finished ? arrays : std::span<Array>()) {
    const auto argument = std::ranges::find(spec_->arguments, array.name, &Argument::name);
    const auto result = std::as_bytes(std::span(done.bytes[argument - spec_->arguments.begin()]));
    array.elements = array.saved_as == array.name ? std::vector(result.begin(), result.end())
                                                  : argument->initial;
  }
}

Deployment KernelSubject::deployment(const Candidate& /*candidate*/) const {
  return {.constants = {{entry_name(*spec_),
                         std::ranges::none_of(spec_->arguments, &Argument::lacks_expected)}}};
}

std::string KernelSubject::hash() const {
  return fmt::format("{:016x}", kernel_->sources->hash() ^ spec_->hash);
}

std::vector<std::filesystem::path> KernelSubject::files() const {
  if (const auto first = baseline().candidate; first && !must_stop())
    kernel_->builds.of(instance_of(*first).defines);
  std::set<std::filesystem::path> named = kernel_->builds.headers_read();
  named.insert(spec_->path);
  named.insert(spec_->data_files.begin(), spec_->data_files.end());
  for (const Sources::File& file : kernel_->sources->files()) named.insert(file.path);
  std::set<std::filesystem::path> absolute;
  for (const std::filesystem::path& path : named)
    absolute.insert(std::filesystem::absolute(path).lexically_normal());
  return {absolute.begin(), absolute.end()};
}

Run KernelSubject::run(const Device& costs, const Candidate& candidate, RunRequest request) const {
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
  const std::vector<emu::Fault> before = launch_faults(candidate);
  Run done;
  done.result.finished = false;
  if (std::ranges::count(before, emu::Severity::kError, &emu::Fault::severity) == 0)
    done = launcher_.run(costs, candidate, request);
  done.result.faults.insert(done.result.faults.begin(), before.begin(), before.end());
  if (has_fault(done.result, FaultCode::kTimeout)) ++hangs_;
  if (done.result.finished) any_ended_ = true;
  return done;
}

std::unique_ptr<Subject> make_subject(Spec spec, std::unique_ptr<Sources> sources,
                                      const Device& device, L2State l2,
                                      const std::optional<std::filesystem::path>& cache) {
  return std::make_unique<SpecSubject>(
      std::make_shared<Kernel>(std::make_shared<Spec>(with_seeded_inputs(std::move(spec))),
                               std::move(sources), device.generation, cache),
      device, l2);
}

}  // namespace tiletune::user
