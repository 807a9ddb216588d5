#include "results/report.h"

#include <cmath>

#include "base/text.h"
#include "readers/device_file.h"
#include "results/views/certainty.h"
#include "results/views/explanation.h"
#include "results/views/names.h"
#include "results/views/warnings.h"

namespace tiletune {
namespace {

// More digits would only suggest a precision that estimates do not have.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json candidates_json(const Ranking& ranking) {
  Json rejected = Json::object();
  Json examples = Json::object();
  for (const auto& [reason, entry] : ranking.rejected) {
    rejected[reason] = entry.count;
    examples[reason] = example_of(entry);
  }
  return {{"enumerated", ranking.enumerated},
          {"rejected", rejected},
          {"pruned", ranking.pruned},
          {"executed", ranking.executed},
          {"rejection_examples", examples}};
}

void add_search(const Ranking& ranking, Json& result) {
  for (const auto& [knob, values] : ranking.choices) {
    for (const Value& value : values) result["knob_values"][knob].push_back(to_json(value));
  }
  if (!ranking.sampling) return;
  const auto [seed, space, is_counted] = *ranking.sampling;
  result["candidates"]["sampled"] = {
      {"seed", seed},
      {is_counted ? "candidates" : "combinations",
       space < 0x1p53 ? Json(static_cast<std::int64_t>(space)) : Json(space)}};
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

// What only the entries that a reader will look into carry.
void add_details(const Subject& subject, const Outcome& outcome, Json& entry) {
  if (!outcome.run.terms.empty()) return;
  const emu::CoreProfile& core = outcome.run.slowest;
  for (const emu::StallCause cause : emu::kStallCauses)
    entry["stalls"][key(cause)] = core.stall_cycles[cause];
  if (cycles_in_functions(core) != 0) {
    for (const emu::FunctionCause cause : emu::kFunctionCauses)
      entry["vector_functions"][key(cause)] = core.function_cycles[cause];
  }
  entry["instructions"] = {{"vector", core.counts.vector},
                           {"transfers", core.counts.transfers},
                           {"vector_barriers", core.counts.vector_barriers},
                           {"scalar_reads", core.counts.scalar_reads}};
  entry["ub_map"] = Json::array();
  for (const UbRegion& region : subject.planner().ub_map(outcome.candidate)) {
    entry["ub_map"].push_back(
        {{"name", region.name}, {"address", region.address}, {"bytes", region.bytes}});
  }
}

void add_certainty(const Device& device, const Ranking& ranking, const Outcome& outcome,
                   Json& entry) {
  if (const auto range = speedup_range(ranking, outcome, device))
    entry["speedup_range"] = {rounded(range->least), rounded(range->most)};
  const bool is_stock = ranking.stock && ranking.stock->candidate.knobs == outcome.candidate.knobs;
  if (ranking.ranking.empty() || (is_stock && !ranking.stock_is_baseline)) return;
  const std::string cause = tie_cause(device, ranking.ranking[0], outcome, is_stock, ranking.flips);
  if (!cause.empty()) entry["tie"] = cause;
}

// A digit for each column: how many ninths of it the pipe is busy.
Json timeline_json(const Timeline& timeline) {
  Json pipes;
  for (const emu::Pipe pipe : kReportedPipes) {
    std::string digits;
    for (const Cycles busy : timeline.busy_cycles[pipe])
      digits += static_cast<char>('0' + ceil_div(9 * busy, timeline.column_cycles));
    pipes[key(pipe)] = digits;
  }
  return {{"column_cycles", timeline.column_cycles},
          {"truncated", timeline.truncated},
          {"pipes", pipes}};
}

void add_costs(const Subject& subject, const emu::RunResult& run, Json& entry) {
  entry["time_us"] = rounded(run.time_us);
  entry["cycles"] = run.slowest.cycles;
  if (run.terms.empty()) {
    for (const emu::Pipe pipe : kReportedPipes)
      entry["pipes"][key(pipe)] = run.slowest.busy_cycles[pipe];
    entry["bottleneck"] = key(busiest_pipe(run.slowest));
    return;
  }
  for (const emu::CostTerm& term : run.terms)
    entry["pipes"][term.name] = std::llround(term.us * subject.device.clock_mhz);
  entry["bottleneck"] = std::ranges::max(run.terms, {}, &emu::CostTerm::us).name;
  entry["occupancy"] = rounded(run.occupancy);
  entry["lane_use"] = rounded(run.lane_use);
}

Json brief_entry(const Subject& subject, const Outcome& outcome, const std::string& hash) {
  Json entry = candidate_json(subject, outcome.candidate);
  entry["kernel_hash"] = hash;
  add_costs(subject, outcome.run, entry);
  entry["verified"] = name(outcome.verdict.verified);
  if (outcome.verdict.verified != Verified::kNo)
    entry["compared_with"] = name(outcome.verdict.compared_with);
  entry["max_error"] =
      outcome.verdict.verified == Verified::kNo ? Json() : Json(outcome.verdict.max_error);
  entry["faults"] = Json::array();
  for (const emu::Fault& fault : faults_of(outcome)) entry["faults"].push_back(fault_json(fault));
  entry["warnings"] = warnings_of(outcome);
  return entry;
}

}  // namespace

Json problem_json(const Problem& problem) {
  Json json{{"op", problem.op},
            {"shape", shape_text(problem)},
            {"dtype", dtype_text(problem)},
            {"attrs", to_json(problem.attrs)},
            {"scope", name(problem.scope)},
            {"l2", name(problem.l2)},
            {"count", 1}};
  if (!problem.spec.empty()) json["spec"] = problem.spec;
  for (const auto& [flag, value] : problem.flags) {
    json["flags"].push_back(flag);
    json["flags"].push_back(value);
  }
  return json;
}

Json result_json(const Subject& subject, const Ranking& ranking) {
  const std::string hash = subject.hash();
  const auto entry = [&](const Outcome& outcome) {
    Json json = brief_entry(subject, outcome, hash);
    if (const auto gain = speedup(ranking, outcome)) json["speedup"] = rounded(*gain);
    add_certainty(subject.device, ranking, outcome, json);
    return json;
  };
  const auto detailed = [&](const std::optional<Outcome>& outcome,
                            const std::optional<Timeline>& timeline = {}) {
    if (!outcome) return Json();
    Json json = entry(*outcome);
    add_details(subject, *outcome, json);
    if (timeline) json["timeline"] = timeline_json(*timeline);
    return json;
  };
  const auto entries = [&](const std::vector<Outcome>& outcomes) {
    Json list = Json::array();
    for (const Outcome& outcome : outcomes) list.push_back(entry(outcome));
    return list;
  };
  Json result{
      {"problem", problem_json(subject.problem)},
      {"device", subject.device.name},
      {"stack_budget", or_null(ranking.stack_budget)},
      {"candidates", candidates_json(ranking)},
      {"floor_us", rounded(ranking.floor_us)},
      {"stock_name", ranking.stock_name},
      {"stock", detailed(ranking.stock, ranking.stock_timeline)},
      {"best",
       ranking.ranking.empty() ? Json() : detailed(ranking.ranking[0], ranking.best_timeline)},
      {"best_drop_in", detailed(ranking.best_drop_in)},
      {"best_without_sync", detailed(ranking.best_without_sync)},
      {"ranking", entries(ranking.ranking)},
      {"pareto", entries(ranking.pareto)},
      {"explanation", explain(subject, ranking)}};
  add_insight(ranking, result);
  add_search(ranking, result);
  result["warnings"] = warnings_of(subject, ranking);
  if (ranking.stopped || ranking.lacks_insight ||
      ranking.data_dependence == DataDependence::kNoTimeForValues)
    result["stopped_early"] = true;
  if (ranking.stock_is_forced) result["stock_forced"] = true;
  if (!ranking.unverified.empty()) result["unverified"] = entries(ranking.unverified);
  return result;
}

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
  if (device.error) {
    error = {{"mean", device.error->mean_percent},
             {"worst", device.error->worst_percent},
             {"ratio", rounded(device.error->usual_ratio_percent())},
             {"held_out", true}};
    if (device.error->few_times) error["few_times"] = *device.error->few_times;
  }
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

Device device_from(const Json& json) {
  Device device;
  device.name = json.at("name");
  device.description = json.at("description");
  device.saturate = json.at("saturate");
  device.generation =
      parse_generation(json.at("generation").get<std::string>(), "device: generation");
  if (const Json& error = json.at("error_percent"); !error.is_null()) {
    device.error = {error.at("mean"), error.at("worst"), error.at("ratio").get<double>()};
    if (error.contains("few_times"))
      device.error->few_times = error["few_times"].get<std::int64_t>();
  }
  std::vector<Constant> constants;
  for (const auto& [key, constant] : json.at("constants").items()) {
    const auto basis = parse_choice(constant.at("basis").get<std::string>(), key,
                                    {"measured", "documented", "assumed"});
    constants.push_back({key, constant.at("value"), static_cast<Basis>(basis)});
  }
  add_later_constants(device, constants);
  set_constants(device, constants, "device");
  return device;
}

Json candidate_json(const Subject& subject, const Candidate& candidate) {
  return {{"knobs", to_json(candidate.knobs)},
          {"tiling", to_json(subject.planner().tiling_fields(candidate))},
          {"drop_in", candidate.drop_in},
          {"block_dim", candidate.block_dim},
          {"tiling_key", candidate.tiling_key},
          {"workspace_bytes", candidate.workspace_bytes},
          {"stack_bytes", candidate.stack_bytes},
          {"ub_bytes", candidate.ub_bytes}};
}

Json fault_json(const emu::Fault& fault) {
  return {{"code", name(fault.code)},
          {"message", fault.message},
          {"severity", fault.severity == emu::Severity::kError ? "error" : "warning"}};
}

Json entry_json(const Subject& subject, const Outcome& outcome) {
  Json entry = brief_entry(subject, outcome, subject.hash());
  add_details(subject, outcome, entry);
  return entry;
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
