#include "results/report.h"

#include <cmath>

#include "results/explanation.h"
#include "results/names.h"

namespace tiletune {
namespace {

// More digits would only suggest a precision that estimates do not have.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json problem_json(const Problem& problem) {
  return {{"op", problem.op},
          {"shape", to_string(problem.shapes)},
          {"dtype", name(problem.dtype)},
          {"attrs", to_json(problem.attrs)},
          {"scope", name(problem.scope)},
          {"l2", name(problem.l2)},
          {"count", 1}};
}

Json candidates_json(const Ranking& ranking) {
  Json rejected = Json::object();
  Json examples = Json::object();
  for (const auto& [reason, entry] : ranking.rejected) {
    rejected[reason] = entry.count;
    examples[reason] = entry.example;
  }
  return {{"enumerated", ranking.enumerated},
          {"rejected", rejected},
          {"pruned", ranking.pruned},
          {"executed", ranking.executed},
          {"rejection_examples", examples}};
}

void add_insight(const Ranking& ranking, Json& result) {
  result["knob_worth"] = Json::array();
  for (const KnobWorth& worth : ranking.attribution.knobs) {
    result["knob_worth"].push_back(
        {{"knob", worth.knob},
         {"ours", to_json(worth.ours)},
         {"stock", to_json(worth.stock)},
         {"time_us_at_stock_value", worth.time_us ? Json(rounded(*worth.time_us)) : Json()}});
  }
  result["sensitivity"] = Json::array();
  for (const Sensitivity& one : ranking.sensitivities) {
    result["sensitivity"].push_back({{"constant", one.constant},
                                     {"factor", one.factor},
                                     {"regret", rounded(one.regret)},
                                     {"rival", to_json(one.rival)}});
  }
}

Json result_json(const Subject& subject, const Ranking& ranking) {
  const auto entry = [&](const Outcome& outcome) {
    Json json = entry_json(subject, outcome);
    if (const auto gain = speedup(ranking, outcome)) json["speedup"] = rounded(*gain);
    return json;
  };
  const auto optional_entry = [&](const std::optional<Outcome>& outcome) {
    return outcome ? entry(*outcome) : Json();
  };
  const auto entries = [&](const std::vector<Outcome>& outcomes) {
    Json list = Json::array();
    for (const Outcome& outcome : outcomes) list.push_back(entry(outcome));
    return list;
  };
  Json result{{"problem", problem_json(subject.problem)},
              {"stack_budget", or_null(ranking.stack_budget)},
              {"candidates", candidates_json(ranking)},
              {"floor_us", rounded(ranking.floor_us)},
              {"stock_name", ranking.stock_name},
              {"stock", optional_entry(ranking.stock)},
              {"best", ranking.ranking.empty() ? Json() : entry(ranking.ranking[0])},
              {"best_drop_in", optional_entry(ranking.best_drop_in)},
              {"best_without_sync", optional_entry(ranking.best_without_sync)},
              {"ranking", entries(ranking.ranking)},
              {"pareto", entries(ranking.pareto)},
              {"explanation", explain(subject, ranking)}};
  add_insight(ranking, result);
  result["warnings"] = ranking.warnings;
  return result;
}

}  // namespace

Json device_json(const Device& device) {
  Json constants = Json::object();
  for (const Constant& constant : device.constants) {
    const auto whole = static_cast<std::int64_t>(constant.value);
    constants[constant.key] = {
        {"value",
         static_cast<double>(whole) == constant.value ? Json(whole) : Json(constant.value)},
        {"basis", name(constant.basis)}};
  }
  Json error;
  if (device.error)
    error = {{"mean", device.error->mean_percent}, {"worst", device.error->worst_percent}};
  return {{"name", device.name},
          {"description", device.description},
          {"generation", name(device.generation)},
          {"saturate", device.saturate},
          {"cores", device.cores},
          {"clock_mhz", device.clock_mhz},
          {"ub_bytes", device.ub_bytes},
          {"calibrated", device.error.has_value()},
          {"error_percent", error},
          {"accuracy", accuracy_statement(device)},
          {"constants", constants}};
}

Json candidate_json(const Subject& subject, const Candidate& candidate) {
  return {{"knobs", to_json(candidate.knobs)},
          {"tiling", to_json(subject.op.planner.tiling_fields(candidate))},
          {"drop_in", candidate.drop_in},
          {"block_dim", candidate.block_dim},
          {"tiling_key", candidate.tiling_key},
          {"workspace_bytes", candidate.workspace_bytes},
          {"stack_bytes", candidate.stack_bytes},
          {"ub_bytes", candidate.ub_bytes}};
}

Json entry_json(const Subject& subject, const Outcome& outcome) {
  const emu::CoreProfile& core = outcome.run.slowest;
  Json entry = candidate_json(subject, outcome.candidate);
  entry["kernel_hash"] = kernel_hash(subject.op);
  entry["time_us"] = rounded(outcome.run.time_us);
  entry["cycles"] = core.cycles;
  for (const emu::Pipe pipe : kReportedPipes) entry["pipes"][key(pipe)] = core.busy_cycles[pipe];
  entry["bottleneck"] = key(busiest_pipe(core));
  for (const emu::StallCause cause : emu::kStallCauses) {
    entry["stalls"][key(cause)] = core.stall_cycles[cause];
  }
  entry["instructions"] = {{"vector", core.counts.vector},
                           {"transfers", core.counts.transfers},
                           {"vector_barriers", core.counts.vector_barriers},
                           {"scalar_reads", core.counts.scalar_reads}};
  entry["ub_map"] = Json::array();
  for (const UbRegion& region : subject.op.planner.ub_map(outcome.candidate)) {
    entry["ub_map"].push_back(
        {{"name", region.name}, {"address", region.address}, {"bytes", region.bytes}});
  }
  entry["verified"] = name(outcome.verdict.verified);
  entry["max_error"] =
      outcome.verdict.verified == Verified::kNo ? Json() : Json(outcome.verdict.max_error);
  entry["faults"] = Json::array();
  for (const emu::Fault& fault : faults_of(outcome)) {
    entry["faults"].push_back(
        {{"code", name(fault.code)},
         {"message", fault.message},
         {"severity", fault.severity == emu::Severity::kError ? "error" : "warning"}});
  }
  entry["warnings"] = warnings_of(subject.device, outcome);
  return entry;
}

Json report_json(const Subject& subject, const std::vector<Ranking>& rankings) {
  Json results = Json::array();
  for (const Ranking& ranking : rankings) results.push_back(result_json(subject, ranking));
  return {{"format_version", kFormatVersion},
          {"tool_version", TILETUNE_VERSION},
          {"device", device_json(subject.device)},
          {"results", results},
          {"skipped", Json::array()}};
}

Json tuned_json(const Json& report) {
  Json tuned{{"format_version", report["format_version"]},
             {"tool_version", report["tool_version"]},
             {"results", Json::array()},
             {"device", report["device"]}};
  for (const Json& result : report["results"]) {
    Json& chosen = tuned["results"].emplace_back();
    for (const char* field : {"problem", "stack_budget", "best", "best_drop_in"}) {
      chosen[field] = result[field];
    }
  }
  return tuned;
}

Json temp_sizes_json(const TempSizes& sizes) {
  Json json{
      {"min_bytes", sizes.sound.min_bytes},
      {"max_bytes", sizes.sound.max_bytes},
      {"live_nodes", or_null(sizes.live_nodes)},
      {"extra_bytes", sizes.extra_bytes},
      {"stock", {{"min_bytes", sizes.stock.min_bytes}, {"max_bytes", sizes.stock.max_bytes}}}};
  if (sizes.max_tile_elements) json["max_tile_elements"] = *sizes.max_tile_elements;
  json["warnings"] = sizes.warnings;
  return json;
}

Json plan_json(const StockPlan& plan) {
  return {{"stock",
           {{"tiling", plan.tiling ? to_json(*plan.tiling) : Json()},
            {"sound", plan.sound()},
            {"status", plan.status}}},
          {"warnings", plan.warnings}};
}

}  // namespace tiletune
