#include "cli/recheck/restored.h"

#include "base/errors.h"
#include "base/text.h"
#include "cli/project_tuning.h"
#include "kernels/op.h"
#include "readers/spec/kernel_spec.h"
#include "results/report.h"
#include "results/store/cache.h"
#include "results/store/fingerprint.h"

namespace tiletune::cli {
namespace {

std::unique_ptr<Subject> subject_from(const Json& result, Device device) {
  const Json& problem = result["problem"];
  if (problem.contains("spec")) {
    check_fingerprint(result);
    if (problem.contains("flags")) return restore_project(result, std::move(device));
    return read_kernel(text_of(problem["spec"]), {device,
                                                  parse_l2_state(text_of(problem.at("l2"))),
                                                  Cache::usual_folder(),
                                                  {},
                                                  !problem.at("attrs").contains("auto_sync")});
  }
  const ProblemText text{problem.at("op"),    problem.at("shape"),
                         problem.at("dtype"), {text_of(problem.at("attrs"), ";")},
                         problem.at("scope"), problem.at("l2")};
  const Op& op = find_op(text.op);
  return op.subject(make_problem(op.planner, text), std::make_shared<Device>(std::move(device)));
}

// Which of them is stock depends on the constants, and on the release.
std::vector<Candidate> stock_ways(const Subject& subject, Budget budget) {
  const Baseline usual = subject.planner().baseline(subject.problem, subject.device, budget);
  std::vector<Candidate> ways;
  if (usual.candidate) ways.push_back(*usual.candidate);
  for (const Baseline& rival : usual.rivals) ways.push_back(*rival.candidate);
  return ways;
}

bool has_knobs_and_stack(const Candidate& one, const Json& entry) {
  return one.stack_bytes == entry.at("stack_bytes") &&
         Json::diff(to_json(one.knobs), entry.at("knobs")).empty();
}

}  // namespace

Restored::Restored(const Json& report, const Json& result)
    : subject(subject_from(result, device_from(device_of(report, result)))),
      budget(result["stack_budget"].is_null() ? Budget()
                                              : result["stack_budget"].get<std::int64_t>()),
      stored_stock(result.value("stock", Json())) {}

Candidate Restored::stock() const {
  for (const Candidate& way : stock_ways(*subject, budget)) {
    if (!stored_stock.is_null() && has_knobs_and_stack(way, stored_stock)) return way;
  }
  const Baseline baseline = subject->baseline(budget);
  if (!baseline.candidate)
    throw InputError("stock", "this tiletune has none for the problem", "Tune again");
  return *baseline.candidate;
}

// Of those with the entry's knobs, one that still has its tiling is preferred.
std::optional<Candidate> Restored::find(const Json& entry) const {
  std::vector<Candidate> alike;
  const auto is_same = [&](const Candidate& one) {
    if (!has_knobs_and_stack(one, entry)) return false;
    alike.push_back(one);
    return Json::diff(to_json(subject->planner().tiling_fields(one)), entry.at("tiling")).empty();
  };
  // Stock took the place of a candidate with its knobs, and may have knobs that are not ours.
  for (const Candidate& way : stock_ways(*subject, budget)) {
    if (is_same(way)) return way;
  }
  const std::string knobs = text_of(entry.at("knobs"));
  const std::vector<std::string_view> pieces = split(knobs, " ");
  std::vector<std::string> assignments(pieces.begin(), pieces.end());
  std::erase(assignments, "");
  const std::unique_ptr<Space> space = subject->planner().space(subject->problem, subject->device);
  if (!alike.empty() && space->family_of(alike[0].knobs) == nullptr) return alike[0];
  Fields wish = parse_assignments(assignments, subject->planner().info().knobs, "knob");
  while (true) {
    const Realized realized = space->realize(wish);
    if (const auto* one = std::get_if<Candidate>(&realized); one != nullptr && is_same(*one))
      return *one;
    // Version 1 stores the cores that got work, and dealing to more could give other shares.
    if (wish.find("cores") == nullptr || wish.integer("cores") >= subject->device.cores) break;
    wish.set("cores", wish.integer("cores") + 1);
  }
  if (alike.empty()) return std::nullopt;
  return alike[0];
}

Candidate Restored::candidate(const Json& entry) const {
  if (auto found = find(entry)) return std::move(*found);
  throw InputError(
      fmt::format("{} {}", subject->problem.op, shape_text(subject->problem)),
      fmt::format("no tiling has the knobs {} and its stack bytes", text_of(entry.at("knobs"))),
      "Tune again");
}

bool Restored::is_gone(const Json& entry) const {
  if (!subject->hash_covers_all() || entry.at("kernel_hash") == subject->hash()) return false;
  try {
    return !find(entry);
  } catch (const InputError&) {
    return true;  // not even its knobs are ours
  }
}

}  // namespace tiletune::cli
