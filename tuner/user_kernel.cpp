#include "tuner/user_kernel.h"

#include "tuner/user_arrays.h"

#include <set>

namespace tiletune {
namespace {

using emu::Depth;
using emu::FaultCode;

bool has_fault(const emu::RunResult& run, FaultCode code) {
  return std::ranges::count(run.faults, code, &emu::Fault::code) != 0;
}

std::span<const std::byte> bytes_in(const std::string& text) {
  return std::as_bytes(std::span(text));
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
      launcher_(spec_, *sources_, device_.generation, std::move(cache)) {
  problem_.l2 = l2;
}

std::string UserKernel::hash() const {
  return fmt::format("{:016x}", sources_->hash() ^ spec_.hash);
}

std::vector<std::filesystem::path> UserKernel::files() {
  if (const auto baseline = planner_.baseline(problem_, device_, {}).candidate)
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
  user::Run done = run(device, candidate, {.depth = timing_depth_});
  // A timing run reads zeros from UB, which may be what stopped it.
  const bool may_be_data = done.result.slowest.counts.scalar_reads != 0 || !done.result.finished;
  if (done.result.has_error() && may_be_data && timing_depth_ == Depth::kTiming &&
      !has_fault(done.result, FaultCode::kUbFull)) {
    done = run(device, candidate, {.depth = Depth::kValues});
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

// A plain pointer may have written what no instruction did. Such bytes do not follow the fill.
void UserKernel::find_unwritten(const Candidate& candidate, user::Run& done) {
  if (std::ranges::all_of(done.never_stored, &std::vector<Range>::empty)) return;
  const user::Run again =
      run(device_, candidate,
          {.depth = Depth::kValues, .keeps_results = true, .output_fill = emu::kPoison});
  const std::vector<user::Entry> entries = sources_->entries();
  const auto entry = std::ranges::find(entries, entry_name(spec_), &user::Entry::name);
  for (std::size_t i = 0; i < again.bytes.size(); ++i) {
    const user::Argument& argument = spec_.arguments[i];
    for (Range gap : done.never_stored[i]) {
      const auto untouched = [&](std::int64_t at) {
        return done.bytes[i][at] == '\0' && again.bytes[i][at] == '\xff';
      };
      while (gap.size() > 0 && !untouched(gap.begin)) ++gap.begin;
      while (gap.size() > 0 && !untouched(gap.end - 1)) --gap.end;
      if (gap.size() == 0) continue;
      // The expected array says whether zeros will do.
      done.result.faults.push_back(
          {FaultCode::kUninit,
           argument.expected.empty() ? emu::Severity::kError : emu::Severity::kWarning,
           {},
           fmt::format("{}: bytes {}..{} of the output {} are never written",
                       entry == entries.end() ? spec_.kernel.filename().string()
                                              : fmt::format("{}:{}", entry->file, entry->line),
                       gap.begin, gap.end, argument.name)});
      break;
    }
  }
}

user::Run UserKernel::run_for_results(const Candidate& candidate, bool shows_prints) {
  user::Run done =
      run(device_, candidate,
          {.depth = Depth::kValues, .keeps_results = true, .shows_prints = shows_prints});
  if (done.result.finished) find_unwritten(candidate, done);
  return done;
}

void UserKernel::choose_reference() {
  constexpr std::size_t kMostTries = 8;
  const std::lock_guard lock(choosing_);
  if (reference_) return;
  std::vector<Candidate> tries;
  if (auto baseline = planner_.baseline(problem_, device_, {}).candidate)
    tries.push_back(*baseline);
  reference_.emplace();
  for (std::size_t i = 0; reference_->empty(); ++i) {
    if (i == (spec_.baseline ? 1 : 0)) {
      const std::vector<Candidate> all =
          Strategy(planner_, problem_, device_, {}).list().candidates;
      const std::size_t count =
          spec_.knobs.empty() && i == 1 ? 0 : std::min(kMostTries, all.size());
      for (std::size_t n = 0; n < count; ++n) tries.push_back(all[n * all.size() / count]);
    }
    if (i == tries.size()) return;
    user::Run done = run_for_results(tries[i], false);
    if (done.result.has_error()) continue;
    reference_ = std::move(done.bytes);
    if (i != 0 || !spec_.baseline)
      warnings_.push_back("there is no sound baseline, so its place is taken by " +
                          to_string(tries[i].knobs));
  }
  for (std::size_t i = 0; i < reference_->size(); ++i) {
    const user::Argument& argument = spec_.arguments[i];
    if (!argument.is_result() || !argument.expected.empty()) continue;
    warnings_.push_back(fmt::format(
        "{} has no expected array, so it is only compared with the baseline's{}", argument.name,
        is_mostly_not_finite(argument, bytes_in((*reference_)[i]))
            ? ", which is mostly NaN or inf; give the inputs a range"
            : ""));
  }
}

Verdict UserKernel::judge(const user::Run& done) {
  ValueResult result;
  result.run = done.result;
  for (std::size_t i = 0; i < done.bytes.size() && !done.result.has_error(); ++i) {
    const user::Argument& argument = spec_.arguments[i];
    if (!argument.is_result()) continue;
    if (argument.expected.empty()) choose_reference();
    if (argument.expected.empty() && reference_->empty()) {
      result.mismatch = fmt::format(
          "there is nothing to compare {} with; give a sound baseline, or an expected array",
          argument.name);
    } else {
      compare(argument, bytes_in(done.bytes[i]),
              argument.expected.empty() ? bytes_in((*reference_)[i]) : argument.expected, result);
    }
  }
  return verdict_of(result);
}

Verdict UserKernel::verify(const Candidate& candidate) {
  const user::Run done = run_for_results(candidate, false);
  if (timing_depth_ == Depth::kTiming && done.result.finished &&
      run(device_, candidate, {}).result.time_us != done.result.time_us)
    timing_depends_on_data_ = true;
  return judge(done);
}

UserKernel::Shown UserKernel::show(const Candidate& candidate) {
  user::Run done = run_for_results(candidate, true);
  Shown shown{{candidate, done.result, judge(done)}, {}};
  note_ub(done, shown.outcome.candidate);
  shown.outcome.candidate.warnings = warnings_;
  if (done.result.finished) shown.bytes = std::move(done.bytes);
  return shown;
}

std::vector<Ranking> UserKernel::tune(TuneOptions options) {
  if (options.search.verify == VerifyScope::kBest) options.search.verify = VerifyScope::kTop;
  std::vector<Ranking> rankings = tiletune::tune(subject(), options);
  if (timing_depends_on_data_) {
    timing_depth_ = Depth::kValues;
    warnings_.emplace_back(
        "the timing depends on the data, so every candidate was run with values; the ranking holds "
        "for this data");
    rankings = tiletune::tune(subject(), options);
  }
  for (Ranking& ranking : rankings) {
    ranking.warnings.insert(ranking.warnings.begin(), warnings_.begin(), warnings_.end());
    // The floor takes it that every input is read.
    if (!ranking.ranking.empty())
      ranking.floor_us = std::min(ranking.floor_us, ranking.ranking[0].run.time_us);
  }
  return rankings;
}

}  // namespace tiletune
