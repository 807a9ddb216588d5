#include "results/advice.h"

#include <fmt/format.h>

#include <cmath>

#include "results/report.h"
#include "results/views/certainty.h"

namespace tiletune {
namespace {

using project::tuning::Knob;
using project::tuning::Meaning;
using project::tuning::Tunable;

Json knob_json(const Knob& knob) {
  constexpr std::array kKinds{"host", "kernel", "tiling"};
  Json json{{"name", knob.name},
            {"value", knob.own_value},
            {"kind", kKinds.at(static_cast<std::size_t>(knob.kind))}};
  if (knob.place) json.update({{"file", knob.place->file->name}, {"line", knob.place->line()}});
  return json;
}

// Those that were searched come first. A kernel's other constants are too many to be of use.
Json knobs_json(const Tunable& subject, const Ranking& ranking) {
  Json all = Json::array();
  for (const GridKnob& searched : subject.grid()) {
    Json& json = all.emplace_back(knob_json(subject.knobs().named(searched.name)));
    json["searched"] = searched.values;
    if (!ranking.choices.contains(searched.name)) continue;
    json["searched"].clear();
    for (const Value& value : ranking.choices.at(searched.name))
      json["searched"].push_back(to_json(value));
  }
  for (const Knob& knob : subject.knobs().all()) {
    const bool is_of_use = knob.kind == Knob::Kind::kKernel
                               ? knob.meaning == Meaning::kTiling || knob.sizes_buffers
                               : knob.meaning != Meaning::kMathematics;
    if (is_of_use && std::ranges::count(subject.grid(), knob.name, &GridKnob::name) == 0)
      all.push_back(knob_json(knob));
  }
  return all;
}

std::string changes_text(const Tunable& subject, const Outcome& outcome) {
  std::vector<std::string> parts;
  for (const Knob* knob : subject.knobs().changed_in(outcome.candidate.knobs))
    parts.push_back(fmt::format("{} from {} to {}", knob->name, knob->own_value,
                                outcome.candidate.knobs.integer(knob->name)));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string gain_text(const Tunable& subject, const Ranking& ranking, const Outcome& outcome) {
  const std::optional<double> gain = speedup(ranking, outcome);
  if (!gain)
    return fmt::format("gives the expected results, in an estimated {:.2f} us",
                       outcome.run.time_us);
  return fmt::format("takes an estimated {:.2f} us in place of {:.2f}, which is {:.2f}x{}",
                     outcome.run.time_us, ranking.stock->run.time_us, *gain,
                     in_brackets(speedup_range(ranking, outcome, subject.device)));
}

std::string scope_text(const Tunable& subject, const project::tuning::Patch& patch) {
  const std::string guarded = fmt::format(
      "guarded: they apply only to these shapes, types and attributes, on a chip with the family "
      "and the number of cores of {}",
      subject.device.name);
  if (!patch.other_calls)
    return fmt::format("The edits are {}. Every other call keeps its tiling.", guarded);
  return fmt::format(
      "The kernel's constant changes for every call. It was tried on {} other shapes and types "
      "that "
      "the project handles today, and broke none; other attributes were not tried.{}",
      *patch.other_calls, patch.has_guard ? fmt::format(" The other edits are {}.", guarded) : "");
}

std::string summary_of(const Tunable& subject, const TunedProject& tuned) {
  const auto& [ranking, advice] = tuned;
  if (advice.kind == Advice::Kind::kNoTimeLeft)
    return "No change is advised, since the run was stopped before one was proved.";
  if (advice.kind == Advice::Kind::kNoSafeChange) return "No change that is safe makes it faster.";
  if (advice.kind == Advice::Kind::kNothingFaster)
    return "There is nothing to change: no tiling that was tried is faster than the project's own "
           "by more than the model can resolve.";
  const bool is_plainer =
      advice.outcome->candidate.knobs != ranking.ranking[0].candidate.knobs &&
      advice.outcome->run.time_us <= ranking.ranking[0].run.time_us * (1 + kNoise);
  return fmt::format("Change {}. This call then {}{}.", changes_text(subject, *advice.outcome),
                     gain_text(subject, ranking, *advice.outcome),
                     is_plainer ? ", and ties with rank 1 by fewer changes" : "");
}

std::string without_last_line_end(std::string lines) {
  std::erase(lines, '\r');
  if (lines.ends_with('\n')) lines.pop_back();
  return lines;
}

void add_change(const Tunable& subject, const TunedProject& tuned, Json& json) {
  const Outcome& outcome = *tuned.advice.outcome;
  const project::tuning::Patch& patch = tuned.advice.patch;
  json["scope"] = patch.other_calls ? "every_call" : "this_call";
  if (patch.other_calls) json["other_calls_tried"] = *patch.other_calls;
  const Json entry = entry_json(subject, outcome);
  for (const char* key : {"knobs", "tiling", "block_dim", "tiling_key", "time_us", "cycles"})
    json[key] = entry[key];
  if (const auto gain = speedup(tuned.ranking, outcome))
    json["speedup"] = std::round(*gain * 1e4) / 1e4;
  for (const project::tuning::Change& change : patch.changes) {
    json["changes"].push_back({{"file", change.file->name},
                               {"line", change.line},
                               {"old", without_last_line_end(change.old_text)},
                               {"new", without_last_line_end(change.new_text)},
                               {"why", change.why},
                               {"adds_guard", change.adds_guard}});
  }
  json["notes"].push_back(scope_text(subject, patch));
  json["notes"].push_back(fmt::format(
      "A copy with these edits was built, and gave the same launch and cycles. `tune --out DIR` "
      "writes them as {0}; apply it in the project's folder with `patch -p1 < DIR/{0}`.",
      kPatchFile));
}

Json advice_json(const Tunable& subject, const TunedProject& tuned) {
  constexpr std::array kKinds{"change", "nothing_faster", "no_safe_change", "stopped"};
  Json json{{"kind", kKinds.at(static_cast<std::size_t>(tuned.advice.kind))},
            {"summary", summary_of(subject, tuned)},
            {"changes", Json::array()},
            {"notes", Json::array()}};
  if (tuned.advice.kind == Advice::Kind::kChange) add_change(subject, tuned, json);
  for (const auto& [outcome, attempt] : tuned.advice.passed_over) {
    json["notes"].push_back(
        fmt::format("With {}, this call {}. That is not advised{}: {}.",
                    changes_text(subject, outcome), gain_text(subject, tuned.ranking, outcome),
                    attempt.breaks_others ? ", since a kernel's constant holds for every call" : "",
                    attempt.obstacle));
  }
  return json;
}

}  // namespace

Json project_result_json(const Tunable& subject, const TunedProject& tuned) {
  Json result = result_json(subject, tuned.ranking);
  result["project_knobs"] = knobs_json(subject, tuned.ranking);
  if (!tuned.ranking.ranking.empty()) result["advice"] = advice_json(subject, tuned);
  if (tuned.advice.kind == Advice::Kind::kNoTimeLeft) result["stopped_early"] = true;
  return result;
}

}  // namespace tiletune
