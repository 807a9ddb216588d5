#include "results/proof.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/text.h"
#include "results/export/exports.h"
#include "results/report.h"
#include "results/store/fingerprint.h"
#include "results/store/wholeness.h"
#include "tuner/subjects/user_kernel.h"

namespace tiletune {
namespace {

// Compared as a report spells them, which has no NaN.
void check_same(const Restored& restored, const std::string& what, const Json& stored,
                const Json& now) {
  if (stored == Json::parse(as_json_text(now))) return;
  throw InputError(
      fmt::format("{} {}: {}", restored.problem.op, shape_text(restored.problem), what),
      fmt::format("the report has {}, which differs from today's {}", stored.dump(), now.dump()),
      "Tune again");
}

std::string verify_again(const Restored& restored, const Candidate& candidate, Json& entry) {
  const Verdict verdict = verify(restored.subject(), candidate);
  entry.update({{"kernel_hash", kernel_hash(restored.subject())},
                {"verified", name(verdict.rules_out() ? Verified::kFailed : verdict.verified)},
                {"compared_with", name(verdict.compared_with)},
                {"max_error", verdict.max_error}});
  if (has_passed(entry)) return "";
  return !verdict.failure.empty()        ? verdict.failure
         : !verdict.hard_failure.empty() ? "on hard data, " + verdict.hard_failure
                                         : "its value run did not end";
}

}  // namespace

Candidate same_candidate(const Restored& restored, Json& entry) {
  Candidate candidate = restored.candidate(entry);
  const Json now = candidate_json(restored.subject(), candidate);
  if (!restored.user && entry.at("kernel_hash") != kernel_hash(restored.op)) {
    entry.update(now);
    return candidate;
  }
  for (const char* key : {"block_dim", "tiling_key", "workspace_bytes", "stack_bytes"})
    check_same(restored, key, entry.at(key), now[key]);
  for (const auto& [field, value] : entry.at("tiling").items())
    check_same(restored, field, value, now["tiling"].value(field, Json()));
  return candidate;
}

std::string renew_verdict(const Restored& restored, Json& entry) {
  const Candidate candidate = same_candidate(restored, entry);
  const bool is_current =
      !restored.user && has_passed(entry) && entry.at("kernel_hash") == kernel_hash(restored.op);
  return is_current ? "" : verify_again(restored, candidate, entry);
}

std::string prove_winners(const Json& report, Json& result, Outputs& outputs) {
  check_fingerprint(result);
  const Restored restored(report, result);
  const Json problem = problem_json(restored.problem);
  for (const char* key : {"shape", "dtype"})
    check_same(restored, key, result["problem"].at(key), problem[key]);
  const auto failure_of = [&](Json& entry) {
    const std::string failure = has_passed(entry) ? renew_verdict(restored, entry) : "";
    if (!has_passed(entry)) entry = nullptr;
    return failure.empty() ? "" : "was verified again, and now it fails: " + failure;
  };
  const std::string title(trim(title_of(result)));
  const bool has_winner = has_passed(result["best"]);
  const std::string failure = failure_of(result["best"]);
  if (restored.user && has_winner) {
    const std::vector<std::filesystem::path> files = restored.user->files();
    check_no_other_files(result, files);
    for (const std::filesystem::path& file : files) outputs.protect(file);
  }
  if (!failure.empty()) throw InputError(title, "its winner " + failure, "Tune again");
  const std::string lesser = failure_of(result["best_drop_in"]);
  return lesser.empty() ? "" : fmt::format("{}: the drop-in is left out; it {}", title, lesser);
}

void renew_ranking(const Json& report, Json& result) {
  if (!result.contains("ranking")) return;
  const Restored restored(report, result);
  for (Json& entry : result["ranking"]) {
    if (has_passed(entry)) renew_verdict(restored, entry);
  }
}

}  // namespace tiletune
