#include "readers/draft/trial.h"

#include "base/errors.h"
#include "kernels/user/subject.h"

namespace tiletune::draft {
namespace {

Trial trial_ending_as(const emu::RunResult& run) {
  Trial trial{.is_finished = run.finished, .time_us = run.time_us};
  const auto error = std::ranges::find(run.faults, emu::Severity::kError, &emu::Fault::severity);
  if (error == run.faults.end()) return trial;
  trial.failure = to_string(*error);
  trial.fault = error->code;
  return trial;
}

struct DataRange {
  bool is_for_floats;
  Json ends;
};

// Returns whether any input has taken it.
bool give_range(const DataRange& range, Draft& draft) {
  bool any = false;
  for (Argument& argument : draft.arguments) {
    Json& keys = argument.keys;
    if ((!argument.has_role("input") && !argument.has_role("inout")) || keys.contains("range") ||
        keys.contains("file") || keys.contains("values") ||
        is_float(parse_dtype(keys["dtype"].get<std::string>())) != range.is_for_floats)
      continue;
    keys["range"] = range.ends;
    argument.add_doubt("the range is a guess, since the usual test data fail");
    any = true;
  }
  return any;
}

}  // namespace

Trial trial_of(const Subject& subject) {
  auto [done, verdict] =
      dynamic_cast<const user::KernelSubject&>(subject).run_quietly(*subject.baseline().candidate);
  Trial trial = trial_ending_as(done.result);
  if (trial.is_clean()) trial.failure = verdict.failure;
  trial.results = std::move(done.bytes);
  std::erase(trial.results, "");
  return trial;
}

Trial probe_of(const Subject& subject) {
  user::Run done = dynamic_cast<const user::KernelSubject&>(subject).run_for_footprints(
      *subject.baseline().candidate);
  Trial trial = trial_ending_as(done.result);
  trial.footprints = std::move(done.footprints);
  return trial;
}

Trial Trials::with_subject(const Draft& draft, Trial (*use)(const Subject&)) const {
  write_atomically({{spec_, spec_text(draft, folder_.path)}}, Durability::kWhenConvenient);
  try {
    return use(*read_kernel(spec_, setting_));
  } catch (const InputError& error) {
    std::string_view message = error.what();
    if (message.starts_with(spec_.native()))
      message.remove_prefix(folder_.path.native().size() + 1);
    return {.failure = std::string(message), .is_refused = true};
  }
}

Trial Trials::run(const Draft& draft) const { return with_subject(draft, trial_of); }

Trial Trials::probe(const Draft& draft) const { return with_subject(draft, probe_of); }

// Whole numbers may be indices or lengths, and floats may lie outside a function's domain.
Trial Trials::settle(Draft& draft) const {
  const std::array<DataRange, 5> ranges{
      {{false, {0, 1}}, {false, {1, 1}}, {false, {0, 0}}, {true, {0.1, 0.9}}, {true, {1.1, 2}}}};
  Trial best = run(draft);
  draft.failure = best.failure;
  if (best.is_clean() || best.is_hopeless() || best.hung()) return best;
  const Draft given = draft;
  for (const DataRange& range : ranges) {
    Draft other = given;
    if ((range.is_for_floats && best.fault) || !give_range(range, other)) continue;
    Trial trial = run(other);
    if (trial.hung()) break;
    if (trial.progress() <= best.progress()) continue;
    draft = std::move(other);
    draft.failure = trial.failure;
    best = std::move(trial);
    if (best.is_clean()) break;
  }
  return best;
}

}  // namespace tiletune::draft
