#include "cli/recheck/proof.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/text.h"
#include "results/report.h"
#include "results/store/fingerprint.h"
#include "results/store/wholeness.h"
#include "results/views/warnings.h"

namespace tiletune::cli {
namespace {

// Compared as a report spells them, which has no NaN.
void check_same(const Restored& restored, const std::string& what, const Json& stored,
                const Json& now) {
  if (stored == Json::parse(as_json_text(now))) return;
  throw InputError(
      fmt::format("{} {}: {}", restored.subject->problem.op, shape_text(restored.subject->problem),
                  what),
      fmt::format("the report has {}, which differs from today's {}", stored.dump(), now.dump()),
      "Tune again");
}

std::string verify_again(const Restored& restored, const Candidate& candidate, Json& entry) {
  const Verdict verdict = restored.subject->verify(candidate);
  entry.update({{"kernel_hash", restored.subject->hash()},
                {"verified", name(verdict.rules_out() ? Verified::kFailed : verdict.verified)},
                {"compared_with", name(verdict.compared_with)},
                {"max_error", verdict.max_error}});
  if (has_passed(entry)) return "";
  return verdict.rules_out() ? failure_text(verdict) : "its value run did not end";
}

}  // namespace

Candidate same_candidate(const Restored& restored, Json& entry) {
  Candidate candidate = restored.candidate(entry);
  const Json now = candidate_json(*restored.subject, candidate);
  if (restored.subject->hash_covers_all() && entry.at("kernel_hash") != restored.subject->hash()) {
    entry.update(now);
    return candidate;
  }
  for (const char* key : {"block_dim", "tiling_key", "workspace_bytes", "stack_bytes"})
    check_same(restored, key, entry.at(key), now[key]);
  for (const auto& [field, value] : entry.at("tiling").items())
    check_same(restored, field, value, now["tiling"].value(field, Json()));
  return candidate;
}

std::string renew_verdict(const Restored& restored, const Candidate& candidate, Json& entry) {
  const bool is_current = restored.subject->hash_covers_all() && has_passed(entry) &&
                          entry.at("kernel_hash") == restored.subject->hash();
  return is_current ? "" : verify_again(restored, candidate, entry);
}

Proved prove_winners(const Restored& restored, Json& result, Outputs& outputs) {
  const Json problem = problem_json(restored.subject->problem);
  for (const char* key : {"shape", "dtype"})
    check_same(restored, key, result["problem"].at(key), problem[key]);
  Proved proved;
  const auto prove = [&](bool as_drop_in) -> std::string {
    Json& entry = result[as_drop_in ? "best_drop_in" : "best"];
    if (!has_passed(entry)) {
      entry = nullptr;
      return "";
    }
    if (as_drop_in && restored.is_gone(entry)) {
      entry = nullptr;
      return "is no tiling of this release";
    }
    const Candidate candidate = same_candidate(restored, entry);
    if (const std::string failure = renew_verdict(restored, candidate, entry); !failure.empty()) {
      entry = nullptr;
      return "was verified again, and now it fails: " + failure;
    }
    proved.winners.push_back({&result, restored.subject, candidate, as_drop_in,
                              restored.subject->deployment(candidate)});
    return "";
  };
  const std::string title(trim(title_of(result)));
  const bool has_winner = has_passed(result["best"]);
  const std::string failure = prove(false);
  if (has_winner) {
    const std::vector<std::filesystem::path> files = restored.subject->files();
    check_no_other_files(result, files);
    for (const std::filesystem::path& file : files) outputs.protect(file);
  }
  if (!failure.empty()) throw InputError(title, "its winner " + failure, "Tune again");
  if (const std::string lesser = prove(true); !lesser.empty())
    proved.warnings.push_back(fmt::format("{}: the drop-in is left out; it {}", title, lesser));
  return proved;
}

void add_stand_in(const Restored& restored, Json& result, Proved& proved) {
  const auto needs_zeros = [](const Deployment& deployment) {
    return deployment.ascendc && deployment.ascendc->needs_zeroed_workspace;
  };
  if (proved.winners.empty() || !needs_zeros(proved.winners[0].deployment)) return;
  std::string instead = "uses its fallback";
  for (Json entry : result.value("ranking", Json::array())) {
    if (restored.is_gone(entry)) continue;
    const Candidate candidate = same_candidate(restored, entry);
    const Deployment deployment = restored.subject->deployment(candidate);
    if (needs_zeros(deployment) || !renew_verdict(restored, candidate, entry).empty()) continue;
    proved.winners.push_back({&result, restored.subject, candidate, false, deployment});
    instead = fmt::format("takes {}, at an estimated {:.2f} us against {:.2f}",
                          to_string(candidate.knobs), entry.at("time_us").get<double>(),
                          result["best"].at("time_us").get<double>());
    break;
  }
  proved.warnings.push_back(
      fmt::format("{}: on this chip its winner needs a zeroed workspace, which no operator project "
                  "has, so the TilingFunc {}",
                  trim(title_of(result)), instead));
}

void renew_ranking(const Restored& restored, Json& result) {
  if (!result.contains("ranking")) return;
  for (Json& entry : result["ranking"]) {
    if (!has_passed(entry)) continue;
    if (restored.is_gone(entry)) {
      entry["verified"] = name(Verified::kNo);
    } else {
      renew_verdict(restored, same_candidate(restored, entry), entry);
    }
  }
}

}  // namespace tiletune::cli
