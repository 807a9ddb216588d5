#include "tuner/subjects/user_kernel.h"

#include <set>

namespace tiletune {
namespace {

using emu::Depth;
using emu::FaultCode;

bool has_fault(const emu::RunResult& run, FaultCode code) {
  return std::ranges::count(run.faults, code, &emu::Fault::code) != 0;
}

std::string place_of_entry(const user::Spec& spec, const user::Sources& sources) {
  const std::vector<user::Entry> entries = sources.entries();
  const auto entry = std::ranges::find(entries, entry_name(spec), &user::Entry::name);
  return entry == entries.end() ? spec.kernel.filename().string()
                                : fmt::format("{}:{}", entry->file, entry->line);
}

void note_ub(const user::Run& done, Candidate& candidate) {
  candidate.ub_bytes = emu::used_bytes(done.result.placements);
  candidate.crosses_cores = done.result.slowest.counts.cross_core != 0;
  std::any_cast<user::Instance&>(candidate.tiling).ub_map = done.ub_map;
}

}  // namespace

UserKernel::UserKernel(user::Spec spec, std::unique_ptr<user::Sources> sources, Device device,
                       L2State l2, std::optional<std::filesystem::path> cache)
    : spec_(user::with_seeded_inputs(std::move(spec))),
      sources_(std::move(sources)),
      device_(std::move(device)),
      problem_(planner_.problem()),
      launcher_(spec_, *sources_, device_.generation, std::move(cache)),
      judge_(planner_, spec_, device_, place_of_entry(spec_, *sources_),
             [this](const Candidate& candidate, const user::RunRequest& request) {
               return run(device_, candidate, request);
             }) {
  problem_.l2 = l2;
}

std::unique_ptr<UserKernel> read_kernel(const std::filesystem::path& spec,
                                        const KernelSetting& setting) {
  KernelFiles files = read_kernel_files(spec, setting);
  return std::make_unique<UserKernel>(std::move(files.spec), std::move(files.sources),
                                      setting.device, setting.l2, setting.cache);
}

std::string UserKernel::hash() const {
  return fmt::format("{:016x}", sources_->hash() ^ spec_.hash);
}

std::vector<std::filesystem::path> UserKernel::files() {
  if (const auto baseline = planner_.baseline(problem_, device_, {}).candidate;
      baseline && !must_stop())
    launcher_.builds().of(user::instance_of(*baseline).defines);
  std::set<std::filesystem::path> named = launcher_.builds().headers_read();
  named.insert(spec_.path);
  named.insert(spec_.data_files.begin(), spec_.data_files.end());
  for (const user::Sources::File& file : sources_->files()) named.insert(file.path);
  std::set<std::filesystem::path> absolute;
  for (const std::filesystem::path& path : named)
    absolute.insert(std::filesystem::absolute(path).lexically_normal());
  return {absolute.begin(), absolute.end()};
}

user::Run UserKernel::run(const Device& device, const Candidate& candidate,
                          user::RunRequest request) {
  // Waiting out each of a thousand candidates would take hours.
  constexpr int kHangsToGiveUp = 6;
  if (hangs_ >= kHangsToGiveUp && !any_ended_) {
    user::Run skipped;
    skipped.result.finished = false;
    skipped.result.faults.push_back({FaultCode::kTimeout,
                                     emu::Severity::kError,
                                     {},
                                     "it was not run, since no candidate before it had ended"});
    return skipped;
  }
  request.l2 = problem_.l2;
  user::Run done = launcher_.run(device, candidate, request);
  if (has_fault(done.result, FaultCode::kTimeout)) ++hangs_;
  if (done.result.finished) any_ended_ = true;
  return done;
}

Outcome UserKernel::time(const Device& device, Candidate candidate) {
  user::Run done = run(device, candidate, {.depth = timing_depth_, .purpose = Purpose::kSearch});
  // A timing run reads zeros from UB, which may be what stopped it.
  const bool may_be_data = done.result.slowest.counts.scalar_reads != 0 || !done.result.finished;
  if (done.result.has_error() && may_be_data && timing_depth_ == Depth::kTiming &&
      !has_fault(done.result, FaultCode::kUbFull)) {
    done = run(device, candidate, {.depth = Depth::kValues, .purpose = Purpose::kSearch});
    if (!done.result.has_error()) timing_depends_on_data_ = true;
  }
  note_ub(done, candidate);
  return {std::move(candidate), std::move(done.result), {}};
}

std::vector<emu::Slice> UserKernel::record(const Candidate& candidate, std::size_t most_slices,
                                           std::optional<std::int64_t> core) {
  return run(device_, candidate,
             {.depth = Depth::kValues, .most_slices = most_slices, .recorded_core = core})
      .slices;
}

Verdict UserKernel::verify(const Candidate& candidate) {
  const user::Run done = judge_.run_for_results(candidate, false);
  if (timing_depth_ == Depth::kTiming && done.result.finished &&
      run(device_, candidate, {}).result.time_us != done.result.time_us)
    timing_depends_on_data_ = true;
  return judge_.judge(done);
}

UserKernel::Shown UserKernel::show(const Candidate& candidate) {
  user::Run done = judge_.run_for_results(candidate, true);
  Shown shown{{candidate, done.result, judge_.judge(done)}, {}};
  note_ub(done, shown.outcome.candidate);
  shown.outcome.candidate.warnings = judge_.warnings();
  if (done.result.finished) shown.bytes = std::move(done.bytes);
  return shown;
}

std::vector<Ranking> UserKernel::tune(TuneOptions options) {
  if (options.search.verify == VerifyScope::kBest) options.search.verify = VerifyScope::kTop;
  std::vector<Ranking> rankings = tiletune::tune(subject(), options);
  std::string doubt;
  if (timing_depends_on_data_) {
    timing_depth_ = Depth::kValues;
    std::vector<Ranking> again = tiletune::tune(subject(), options);
    if (std::ranges::any_of(again, &Ranking::stopped)) {
      doubt =
          "the timing depends on the data, and there was no time to run every candidate with "
          "values";
      for (Ranking& ranking : rankings) ranking.stopped = true;
    } else {
      doubt =
          "the timing depends on the data, so every candidate was run with values; the ranking "
          "holds "
          "for this data";
      rankings = std::move(again);
    }
  }
  std::vector<std::string> warnings = judge_.warnings();
  if (!doubt.empty()) warnings.push_back(doubt);
  for (Ranking& ranking : rankings) {
    ranking.warnings.insert(ranking.warnings.begin(), warnings.begin(), warnings.end());
    // The floor takes it that every input is read.
    if (!ranking.ranking.empty())
      ranking.floor_us = std::min(ranking.floor_us, ranking.ranking[0].run.time_us);
  }
  return rankings;
}

}  // namespace tiletune
