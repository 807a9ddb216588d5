#include "results/views/overview_json.h"

#include "results/overview/findings.h"

namespace tiletune {
namespace {

Json saving_json(const Saving& saving) {
  return {{"gains", saving.gains},
          {"ties", saving.ties},
          {"stock_us", saving.stock_us},
          {"tuned_us", saving.tuned_us},
          {"saved_us", saving.saved_us}};
}

Json share_json(const OpShare& share) {
  return {{"name", share.name},
          {"calls", share.calls},
          {"time_us", share.time_us},
          {"covered_us", share.covered_us},
          {"saving", saving_json(share.saving)}};
}

Json gap_json(const Gap& gap) {
  const Json& row = *gap.costliest;
  return {{"type", row.at("type")},
          {"shape", row.value("shape", "")},
          {"cause", cause_in(text_of(row.at("reason")))},
          {"calls", gap.launches.calls},
          {"time_us", gap.launches.time_us}};
}

Json assumption_json(const Assumption& one) {
  return {{"op", one.op},
          {"what", one.what},
          {"changes_work", one.changes_work},
          {"problems", one.problems},
          {"time_us", one.time_us}};
}

// Each names a result by its place in the report.
Json problem_rows(const Overview& overview, const Json& results) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].at("device") != overview.device->at("name")) continue;
    const Launches launches = launches_in(overview, results[i]);
    Json assumed = Json::array();
    for (const Assumption& one : assumptions_of(results[i].at("problem")))
      assumed.push_back(one.what);
    rows.push_back({{"result", i},
                    {"calls", launches.calls},
                    {"time_us", launches.time_us},
                    {"saving", saving_json(saving_of(results[i]))},
                    {"assumed", std::move(assumed)}});
  }
  return rows;
}

Json overview_json(const Overview& overview, const Json& report) {
  Json view{{"device", overview.device->at("name")},
            {"is_measured", overview.is_measured},
            {"coverage", coverage_sentence(overview)},
            {"saving", saving_sentences(overview)},
            {"all", share_json(overview.all)},
            {"problems", problem_rows(overview, report.at("results"))}};
  for (const char* list : {"kinds", "ops", "gaps", "assumptions", "actions"})
    view[list] = Json::array();
  for (std::size_t i = 0; i < kWorkKindTitles.size(); ++i)
    view["kinds"].push_back({{"title", kWorkKindTitles[i]}, {"time_us", overview.kinds_us[i]}});
  for (const OpShare& op : overview.ops) view["ops"].push_back(share_json(op));
  for (const Gap& gap : overview.gaps) view["gaps"].push_back(gap_json(gap));
  for (const Assumption& one : overview.assumptions)
    view["assumptions"].push_back(assumption_json(one));
  // The page may be read anywhere, so it names no path of the run.
  for (const Action& action : actions_for(overview, report, {.report = "report.json"}))
    view["actions"].push_back({{"text", action.text}, {"command", action.command}});
  return view;
}

}  // namespace

Json overviews_json(const Json& report) {
  Json all = Json::array();
  for (const Overview& overview : overviews_of(report))
    all.push_back(overview_json(overview, report));
  return all;
}

}  // namespace tiletune
