#include "kernels/user/judge/result_judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "planner/search/strategy.h"

namespace tiletune::user {
namespace {

// Poison is a NaN or -1, which a maximum, a minimum or a comparison can hide. In every type these
// are very large, very negative, and zero.
constexpr std::array kOtherGarbage{std::byte{0x7b}, std::byte{0xfb}, std::byte{0}};

std::span<const std::byte> bytes_in(const std::string& text) {
  return std::as_bytes(std::span(text));
}

// A library call may have written what the emulator did not see. Such bytes do not follow the fill.
std::optional<Range> first_never_written(const std::vector<Range>& never_stored,
                                         std::span<const std::byte> once,
                                         std::span<const std::byte> again, std::byte garbage) {
  const auto untouched = [&](std::int64_t at) {
    return once[at] == emu::kPoison && again[at] == garbage;
  };
  for (Range gap : never_stored) {
    while (gap.size() > 0 && !untouched(gap.begin)) ++gap.begin;
    while (gap.size() > 0 && !untouched(gap.end - 1)) --gap.end;
    if (gap.size() > 0) return gap;
  }
  return std::nullopt;
}

bool shows_undefined_read(const emu::Fault& fault) {
  return fault.code == emu::FaultCode::kUninit || fault.code == emu::FaultCode::kBounds;
}

bool may_rest_on_garbage(const Run& done) {
  // What is done through a reference to an element of UB counts as a write, but may be a read.
  return std::ranges::any_of(done.result.faults, shows_undefined_read) ||
         done.result.slowest.counts.scalar_writes != 0 ||
         !std::ranges::all_of(done.never_stored, &std::vector<Range>::empty);
}

}  // namespace

ResultJudge::ResultJudge(const Subject& subject, const Spec& spec, std::string entry, Runner run)
    : subject_(subject), spec_(spec), entry_(std::move(entry)), run_(std::move(run)) {}

Run ResultJudge::run_with_values(const Candidate& candidate, RunRequest request) {
  request.depth = emu::Depth::kValues;
  request.keeps_results = true;
  Run done = run_(candidate, request);
  for (std::size_t i = 0; i < done.bytes.size(); ++i)
    blank_padding(spec_.arguments[i], std::as_writable_bytes(std::span(done.bytes[i])));
  return done;
}

emu::Fault ResultJudge::uninit_at_entry(const std::string& text) const {
  return {emu::FaultCode::kUninit, emu::Severity::kError, {}, entry_ + ": " + text};
}

emu::Fault ResultJudge::never_written(const Argument& output, Range bytes) const {
  return uninit_at_entry(fmt::format(
      "bytes {}..{} of the output {} are never written; write them, or {}{}", bytes.begin,
      bytes.end, output.name, output.clearing_remedy, output.overrun_remedy));
}

Run ResultJudge::run_without_values(const Candidate& candidate) {
  Run done = run_(candidate, {.keeps_results = true});
  // Cores may write equal values to one place, which only values can show.
  for (emu::Fault& fault : done.result.faults) {
    if (fault.code == emu::FaultCode::kGmRace) fault.severity = emu::Severity::kWarning;
  }
  for (std::size_t i = 0; i < done.never_stored.size() && !done.result.has_error(); ++i) {
    if (!done.never_stored[i].empty())
      done.result.faults.push_back(never_written(spec_.arguments[i], done.never_stored[i][0]));
  }
  return done;
}

void ResultJudge::find_garbage(const Candidate& candidate, Filling filling, Run& done) {
  const Run again = run_with_values(candidate, {.filling = filling});
  std::vector<emu::Fault>& faults = done.result.faults;
  const auto undefined_read = std::ranges::find_if(faults, shows_undefined_read);
  const std::string hint = undefined_read == faults.end() ? "" : "; see " + undefined_read->message;
  const auto add = [&](const std::string& text) { faults.push_back(uninit_at_entry(text)); };
  if (again.result.has_error())
    return add("it fails when memory that nothing has written holds other bytes" + hint);
  for (std::size_t i = 0; i < again.bytes.size(); ++i) {
    const Argument& argument = spec_.arguments[i];
    const std::string& once = done.bytes[i];
    if (const auto gap = first_never_written(done.never_stored[i], bytes_in(once),
                                             bytes_in(again.bytes[i]), filling.garbage)) {
      faults.push_back(never_written(argument, *gap));
    } else if (once != again.bytes[i]) {
      const std::int64_t byte = std::ranges::mismatch(once, again.bytes[i]).in1 - once.begin();
      add(fmt::format("{}[{}] depends on memory that nothing has written{}", argument.name,
                      byte / size_bytes(argument.dtype), hint));
    }
  }
}

Run ResultJudge::run_with_any_garbage(const Candidate& candidate, const RunRequest& request) {
  Run done = run_with_values(candidate, request);
  Filling filling = request.filling;
  for (const std::byte garbage : kOtherGarbage) {
    filling.garbage = garbage;
    if (done.result.finished && !done.result.has_error() && may_rest_on_garbage(done))
      find_garbage(candidate, filling, done);
  }
  return done;
}

// An error that stays the same, to the byte, with other integers is not their doing.
void ResultJudge::blame_guesses(const Candidate& candidate, Run& done) {
  std::vector<std::string> guessed;
  for (const Argument& argument : spec_.arguments) {
    if (argument.is_guessed) guessed.push_back(argument.name);
  }
  if (guessed.empty()) return;
  const Run other = run_with_any_garbage(
      candidate, {.filling = {.garbage = emu::kPoison, .changes_guesses = true}});
  for (emu::Fault& fault : done.result.faults) {
    if (fault.severity == emu::Severity::kError &&
        std::ranges::count(other.result.faults, fault.message, &emu::Fault::message) == 0) {
      fault.message +=
          fmt::format("; this depends on the made-up values of {}, so give real ones with --input",
                      fmt::join(guessed, ", "));
    }
  }
}

Run ResultJudge::run_for_results(const Candidate& candidate, bool shows_prints) {
  if (!spec_.effort.has_values) return run_without_values(candidate);
  Run done = run_with_any_garbage(candidate, {.shows_prints = shows_prints});
  if (done.result.has_error()) blame_guesses(candidate, done);
  return done;
}

const ResultJudge::Standard& ResultJudge::standard() {
  constexpr std::size_t kMostTries = 8;
  const std::lock_guard lock(mutex_);
  if (standard_) return *standard_;
  const auto serves = [&](const Candidate& candidate) {
    Run done = run_for_results(candidate, false);
    if (!done.result.has_error()) standard_ = {candidate, std::move(done.bytes)};
    return standard_.has_value();
  };
  const std::optional<Candidate> baseline = subject_.baseline().candidate;
  if (baseline && serves(*baseline)) return *standard_;
  if (baseline && spec_.knobs.empty()) return standard_.emplace();
  const std::vector<Candidate> all =
      Strategy(subject_.planner(), subject_.problem, subject_.device, {}).list_or_spread();
  const std::size_t tries = std::min(kMostTries, all.size());
  for (std::size_t n = 0; n < tries; ++n) {
    if (!serves(all[n * all.size() / tries])) continue;
    warnings_.push_back("there is no sound baseline, so its place is taken by " +
                        to_string(standard_->candidate->knobs));
    return *standard_;
  }
  return standard_.emplace();
}

// It takes eight more runs, so it waits until a result is outside the plain tolerance.
const std::vector<Slack>& ResultJudge::slacks() {
  constexpr std::uint64_t kDraws = 4;
  const std::lock_guard lock(mutex_);
  if (slacks_) return *slacks_;
  const Standard& plain = standard();
  std::vector<Slack> found(spec_.arguments.size());
  const auto take_in = [&](const RunRequest& request, const auto& note) {
    const Run other = run_with_values(*plain.candidate, request);
    for (std::size_t i = 0; i < found.size() && !other.result.has_error(); ++i) {
      if (spec_.arguments[i].is_result())
        note(spec_.arguments[i], bytes_in(plain.bytes[i]), bytes_in(other.bytes[i]), found[i]);
    }
  };
  for (std::uint64_t draw = 1; draw <= kDraws && plain.candidate; ++draw) {
    take_in({.filling = {emu::kPoison, draw}}, note_nudged);
    take_in({.jitter_seed = draw}, note_jittered);
  }
  return slacks_.emplace(std::move(found));
}

const std::string& ResultJudge::why_vacuous(std::size_t argument,
                                            std::span<const std::byte> right) {
  const std::lock_guard lock(mutex_);
  if (vacuous_.contains(argument)) return vacuous_[argument];
  const Argument& result = spec_.arguments[argument];
  const bool is_given = !result.expected.empty();
  std::int64_t count = element_count(result.shape);
  if (result.padding != 0) count -= count / result.shape.back() * result.padding;
  const auto [nans, infinities] = count_not_finite(result, right);
  const std::string share =
      fmt::format("{} of the {} elements of {} are NaN or infinite", with_commas(nans + infinities),
                  with_commas(count), result.name);
  if (is_given ? nans == count : 2 * nans >= count || nans + infinities == count) {
    vacuous_[argument] = fmt::format(
        "{} in the {}, so agreeing with it shows nothing; give inputs that the "
        "kernel is meant for, {}",
        share, is_given ? "expected array" : "baseline's run", spec_.remedies.for_inputs);
  } else if (!is_given) {
    warnings_.push_back(fmt::format(
        "{} has no expected array, so it is only compared with the baseline's. That is no proof: a "
        "mistake that both make passes{}",
        result.name,
        nans + infinities == 0
            ? ""
            : fmt::format(". {}; give other inputs, {}", share, spec_.remedies.for_inputs)));
  }
  return vacuous_[argument];
}

Finding ResultJudge::judge_result(std::size_t argument, std::span<const std::byte> got) {
  const Argument& result = spec_.arguments[argument];
  if (result.expected.empty() && !spec_.compares_with_baseline) return {};
  if (result.expected.empty() && !standard().candidate) {
    return {0, fmt::format("there is nothing to compare {} with; give a sound baseline, or an "
                           "expected array",
                           result.name)};
  }
  const std::span<const std::byte> right =
      result.expected.empty() ? bytes_in(standard().bytes[argument]) : result.expected;
  if (const std::string& why = why_vacuous(argument, right); !why.empty()) return {0, why};
  Finding finding = compare(result, got, right, {});
  if (finding.mismatch.empty() || !is_float(result.dtype)) return finding;
  finding = compare(result, got, right, slacks()[argument]);
  if (is_near_miss(result, finding)) finding.mismatch += spec_.remedies.for_near_miss;
  return finding;
}

// A run that leaves an input alone has no bytes for it.
Finding ResultJudge::judge_changed_input(std::size_t argument, const std::string& got) {
  const Argument& input = spec_.arguments[argument];
  if (!spec_.compares_with_baseline || !standard().candidate) return {};
  const std::string& right = standard().bytes[argument];
  if (got.empty() && right.empty()) return {};
  const std::span<const std::byte> unchanged = input.initial;
  return compare(input, got.empty() ? unchanged : bytes_in(got),
                 right.empty() ? unchanged : bytes_in(right), {});
}

Verdict ResultJudge::judge(const Run& done) {
  Finding result;
  for (std::size_t i = 0; i < done.bytes.size() && !done.result.has_error(); ++i) {
    const Argument& argument = spec_.arguments[i];
    if (!argument.is_result() && !(argument.is_read() && spec_.is_project)) continue;
    const Finding finding = argument.is_result() ? judge_result(i, bytes_in(done.bytes[i]))
                                                 : judge_changed_input(i, done.bytes[i]);
    result.max_error = std::max(result.max_error, finding.max_error);
    if (result.mismatch.empty()) result.mismatch = finding.mismatch;
  }
  const bool lacks_expected = std::ranges::any_of(spec_.arguments, &Argument::lacks_expected);
  Verdict verdict(result, done.result.faults);
  verdict.compared_with =
      lacks_expected || std::ranges::none_of(spec_.arguments, &Argument::is_result)
          ? ComparedWith::kBaseline
          : ComparedWith::kExpected;
  if (verdict.compared_with == ComparedWith::kBaseline && !spec_.compares_with_baseline &&
      !verdict.rules_out())
    verdict.verified = Verified::kNo;
  return verdict;
}

std::vector<std::string> ResultJudge::warnings() {
  const std::lock_guard lock(mutex_);
  // They arise in any order when verdicts run in parallel.
  std::ranges::sort(warnings_);
  return warnings_;
}

}  // namespace tiletune::user
