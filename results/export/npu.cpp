// The lookup header and the operator project.
#include <fmt/format.h>

#include <set>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/text.h"
#include "planner/npu/areas.h"
#include "readers/device_file.h"
#include "results/export/exports.h"

namespace tiletune {
namespace {

using WinnersByOp = std::map<std::string, std::vector<const Winner*>>;

const Device& device_for(const WinnersByOp& groups) {
  return groups.begin()->second[0]->subject->device;
}

WinnersByOp with_ascendc_kernels(const std::vector<Winner>& winners) {
  WinnersByOp groups;
  for (const Winner& winner : winners) {
    if (winner.deployment.constants)
      throw InputError("--as", "the report holds a kernel of yours, which needs only its numbers",
                       "Export it alone, as header, json or yaml");
    if (!winner.deployment.ascendc) continue;
    if (!groups.empty() && device_for(groups).name != winner.subject->device.name) {
      throw InputError("device", "the reports are for several NPUs, and a header is for one",
                       "Export each on its own");
    }
    groups[winner.subject->problem.op].push_back(&winner);
  }
  if (groups.empty())
    throw InputError("--as", "the report has no tiling for an NPU",
                     winners.empty() ? "Tune again" : "For GPU ops use --as opencl");
  return groups;
}

// Calls visit(path, text) for each of our files that `text` includes, once, and after those that
// it includes in turn.
void visit_includes(std::string_view text, std::set<std::string>& seen,
                    const std::function<void(std::string_view, std::string_view)>& visit) {
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with("#include \"")) continue;
    const std::string_view path = split(line, "\"")[1];
    if (path.find('/') == std::string_view::npos || !seen.emplace(path).second) continue;
    visit_includes(embedded_text(path), seen, visit);
    visit(path, embedded_text(path));
  }
}

std::string without_includes(std::string_view text) {
  std::string kept;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos;
       text.remove_prefix(end + 1), end = text.find('\n')) {
    if (!text.starts_with("#include \"") && !text.starts_with("#pragma once"))
      kept += text.substr(0, end + 1);
  }
  return kept;
}

std::string table_row(const Winner& tuned, std::int64_t fallback_budget) {
  constexpr std::array kUses{"kOperator", "kCall", "kDropInOperator", "kDropInCall"};
  const Candidate& c = tuned.candidate;
  // A tiling may count on the top of UB as scratch, so it is for chips that have room for that too.
  const std::int64_t ub_bytes =
      std::min(c.ub_bytes + i64(tiling::kScratchBytes), tuned.subject->device.usable_ub_bytes());

  std::string fields;
  for (std::size_t column = 100;
       const auto& [member, literal] : tuned.deployment.ascendc->tiling.literals) {
    const std::string assignment = fmt::format("{} = {};", member, literal);
    if (column + assignment.size() > 90) {
      fields += "\n        ";
      column = 0;
    }
    fields.append(" ").append(assignment);
    column += assignment.size() + 1;
  }
  return fmt::format(
      "      // {}\n      // {}\n      {{{}, {}, {}, {{true, false, {}, {}, {}, {}, [] {{\n        "
      " Tiling t = Tiling();{}\n         return t;\n       }}()}}}},\n",
      c_string(title_of(*tuned.result)), c_string(to_string(c.knobs)),
      kUses[(tuned.as_drop_in ? 2 : 0) + (tuned.subject->problem.scope == Scope::kCall ? 1 : 0)],
      ub_bytes, fallback_budget, c.block_dim, c.tiling_key, c.stack_bytes, c.workspace_bytes,
      fields);
}

// An untuned shape may be nearest to any entry, so the least of their budgets holds for all.
std::int64_t least_budget(const Json& report, const std::string& op, std::int64_t ub_bytes) {
  std::int64_t least = std::min(ub_bytes, report.value("fallback_budget", ub_bytes));
  for (const Json& result : report["results"]) {
    if (result["problem"].at("op") == op && !result["stack_budget"].is_null())
      least = std::min(least, result["stack_budget"].get<std::int64_t>());
  }
  return least;
}

std::string header_text(const Json& report, const WinnersByOp& groups) {
  const Device& device = device_for(groups);
  std::set<std::string> seen;
  std::string pasted;
  std::string lookups;
  for (const auto& [op, group] : groups) {
    const KernelSources& sources = group[0]->deployment.ascendc->sources;
    visit_includes(
        "#include \"" + sources.lookup_header + '"', seen,
        [&](std::string_view, std::string_view text) { pasted += without_includes(text) + '\n'; });
    std::string rows;
    const std::int64_t budget = least_budget(report, op, device.ub_bytes);
    for (const Winner* tuned : group) rows += table_row(*tuned, budget);
    lookups += filled_template("lookup.h",
                               {{"OP", op}, {"FAMILY", sources.lookup_namespace}, {"ROWS", rows}});
  }
  const tiling::Target target = target_of(device);
  const double core_bytes = device.load.requests_in_flight *
                            static_cast<double>(device.memory.line_bytes) / device.miss_cycles();
  return filled_template(
      "tuned.h", {{"DEVICE", c_string(device.name)},
                  {"ARITHMETIC", pasted},
                  {"LOOKUPS", lookups},
                  {"CHIP", fmt::format("{{cores, ub_bytes, {}, {}}}, {:.1f}, {:.1f}, {:.1f}",
                                       target.whole_blocks, target.saturates,
                                       device.launch.per_core_us * device.clock_mhz, core_bytes,
                                       device.memory_bytes_per_cycle())},
                  {"CORES", std::to_string(device.cores)},
                  {"UB_BYTES", std::to_string(device.usable_ub_bytes())}});
}

// So that `run --kernel` can take the exported source, and any change to it.
std::string spec_text(const Winner& tuned) {
  constexpr std::array kRoles{"input", "output", "workspace"};
  const Deployment::AscendC& kernel = *tuned.deployment.ascendc;
  const Device& device = tuned.subject->device;
  const Candidate& candidate = tuned.candidate;
  Json arguments = Json::array();
  for (const TensorSpec& tensor : kernel.arguments) {
    arguments.push_back(Json{{"name", tensor.name},
                             {"role", kRoles[static_cast<int>(tensor.role)]},
                             {"dtype", name(tensor.dtype)},
                             {"shape", tensor.shape}});
  }
  arguments.push_back(
      {{"name", "workspace"}, {"role", "workspace"}, {"bytes", candidate.workspace_bytes}});
  if (kernel.needs_zeroed_workspace) arguments.back()["zeroed"] = true;
  arguments.push_back({{"name", "tiling"}, {"role", "tiling"}});
  Json tiling = Json::object();

  for (const auto& [member, literal] : kernel.tiling.literals)
    tiling[member.substr(2)] =
        canonical(literal.ends_with('F') ? literal.substr(0, literal.size() - 1) : literal);
  const std::string& op = tuned.subject->problem.op;
  Json spec{{"kernel", fmt::format("../op_kernel/{}_custom.cpp", op)},
            {"entry", op + "_custom"},
            {"arguments", arguments},
            {"block_dim", candidate.block_dim},
            {"tiling_key", candidate.tiling_key},
            {"stack_bytes", candidate.stack_bytes},
            {"tiling", tiling}};
  if (std::ranges::count(builtin_device_names(), device.name) != 0) spec["device"] = device.name;
  return as_yaml_text(spec);
}

}  // namespace

std::vector<FileText> export_header(const Json& report, const std::vector<Winner>& winners) {
  if (winners.size() == 1 && winners[0].deployment.constants)
    return {{"tiletune_tuned.h", constants_header(winners[0])}};
  return {{"tiletune_tuned.h", header_text(report, with_ascendc_kernels(winners))}};
}

std::vector<FileText> export_ascendc(const Json& report, const std::vector<Winner>& winners) {
  const WinnersByOp groups = with_ascendc_kernels(winners);
  std::vector<FileText> files{{"op_host/tiletune_tuned.h", header_text(report, groups)}};
  std::set<std::string> seen;
  std::string problems;
  for (const auto& [op, group] : groups) {
    const KernelSources& sources = group[0]->deployment.ascendc->sources;
    visit_includes(sources.entry, seen, [&](std::string_view path, std::string_view text) {
      files.push_back({fmt::format("op_kernel/{}", path), std::string(text)});
    });
    files.push_back({fmt::format("op_kernel/{}_custom.cpp", op), sources.entry});
    files.push_back({fmt::format("op_host/{}_custom_tiling.cpp", op),
                     filled_template("tiling_func.cpp", {{"OP", op}, {"DIMS", sources.dims}})});
    for (int number = 0; const Winner* tuned : group) {
      if (tuned->as_drop_in) continue;
      const std::string spec = fmt::format("specs/{}_{}.yaml", op, ++number);
      problems += fmt::format("    {}  {}\n", spec, c_string(title_of(*tuned->result)));
      files.push_back({spec, spec_text(*tuned)});
    }
  }
  files.push_back(
      {"README.md", filled_template("ascendc.md", {{"DEVICE", c_string(device_for(groups).name)},
                                                   {"PROBLEMS", problems}})});
  return files;
}

}  // namespace tiletune
