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

struct Tuned {
  const Json* result;
  Restored restored;
  Candidate candidate;
  bool as_drop_in;
};

std::vector<Tuned> npu_entries(const Json& report) {
  std::vector<Tuned> entries;
  for (const Json& result : report["results"]) {
    const Restored restored(report, result);
    if (restored.op.on_gpu()) continue;
    if (restored.user)
      throw InputError("--as", "the report holds a kernel of yours, which needs only its numbers",
                       "Export it alone, as header, json or yaml");
    for (const bool drop_in : {false, true}) {
      const Json& entry = result[drop_in ? "best_drop_in" : "best"];
      if (!entry.is_null())
        entries.push_back({&result, restored, restored.candidate(entry), drop_in});
    }
    if (!entries.empty() && entries[0].restored.device.name != restored.device.name) {
      throw InputError("device", "the reports are for several NPUs, and a header is for one",
                       "Export each on its own");
    }
  }
  if (entries.empty())
    throw InputError("--as", "the report has no tiling for an NPU", "For GPU ops use --as opencl");
  return entries;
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

std::string table_row(const Tuned& tuned, std::int64_t fallback_budget) {
  constexpr std::array kUses{"kOperator", "kCall", "kDropInOperator", "kDropInCall"};
  const Candidate& c = tuned.candidate;
  // A tiling may count on the top of UB as scratch, so it is for chips that have room for that too.
  const std::int64_t ub_bytes =
      std::min(c.ub_bytes + i64(tiling::kScratchBytes), tuned.restored.device.ub_bytes);
  const Members members = tuned.restored.op.planner.members(c).value();
  std::string fields;
  for (std::size_t column = 100; const auto& [member, literal] : members.literals) {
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
      kUses[(tuned.as_drop_in ? 2 : 0) + (tuned.restored.problem.scope == Scope::kCall ? 1 : 0)],
      ub_bytes, fallback_budget, c.block_dim, c.tiling_key, c.stack_bytes, c.workspace_bytes,
      fields);
}

std::map<std::string, std::vector<const Tuned*>> by_op(const std::vector<Tuned>& entries) {
  std::map<std::string, std::vector<const Tuned*>> groups;
  for (const Tuned& tuned : entries) groups[tuned.restored.problem.op].push_back(&tuned);
  return groups;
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

std::string header_text(const Json& report, const std::vector<Tuned>& entries) {
  const Device& device = entries[0].restored.device;
  std::set<std::string> seen;
  std::string pasted;
  std::string lookups;
  for (const auto& [op, group] : by_op(entries)) {
    const Restored& first = group[0]->restored;
    const KernelSources sources = first.op.kernels->sources(first.problem);
    visit_includes(
        "#include \"" + sources.lookup_header + '"', seen,
        [&](std::string_view, std::string_view text) { pasted += without_includes(text) + '\n'; });
    std::string rows;
    const std::int64_t budget = least_budget(report, op, device.ub_bytes);
    for (const Tuned* tuned : group) rows += table_row(*tuned, budget);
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
                  {"UB_BYTES", std::to_string(device.ub_bytes)}});
}

// So that `run --kernel` can take the exported source, and any change to it.
std::string spec_text(const Tuned& tuned) {
  constexpr std::array kRoles{"input", "output", "workspace"};
  const Restored& restored = tuned.restored;
  const Candidate& candidate = tuned.candidate;
  Json arguments = Json::array();
  for (const TensorSpec& tensor : restored.op.kernels->tensors(restored.problem, candidate)) {
    if (tensor.role == TensorSpec::Role::kWorkspace) continue;
    arguments.push_back(Json{{"name", tensor.name},
                             {"role", kRoles[static_cast<int>(tensor.role)]},
                             {"dtype", name(tensor.dtype)},
                             {"shape", tensor.shape}});
  }
  if (const auto unused = restored.op.kernels->unused_argument(restored.problem)) {
    arguments.insert(arguments.begin() + i64(*unused),
                     Json{{"name", "unused"},
                          {"role", "input"},
                          {"dtype", name(restored.problem.dtype())},
                          {"shape", 1}});
  }
  arguments.push_back(
      {{"name", "workspace"}, {"role", "workspace"}, {"bytes", candidate.workspace_bytes}});
  // There SyncAll counts in the workspace.
  if (candidate.crosses_cores && restored.device.generation == Generation::kV200)
    arguments.back()["zeroed"] = true;
  arguments.push_back({{"name", "tiling"}, {"role", "tiling"}});
  Json tiling = Json::object();
  const Members members = restored.op.planner.members(candidate).value();
  for (const auto& [member, literal] : members.literals)
    tiling[member.substr(2)] =
        canonical(literal.ends_with('F') ? literal.substr(0, literal.size() - 1) : literal);
  const std::string& op = restored.problem.op;
  Json spec{{"kernel", fmt::format("../op_kernel/{}_custom.cpp", op)},
            {"entry", op + "_custom"},
            {"arguments", arguments},
            {"block_dim", candidate.block_dim},
            {"tiling_key", candidate.tiling_key},
            {"stack_bytes", candidate.stack_bytes},
            {"tiling", tiling}};
  if (std::ranges::count(builtin_device_names(), restored.device.name) != 0)
    spec["device"] = restored.device.name;
  return as_yaml_text(spec);
}

}  // namespace

std::vector<FileText> export_header(const Json& report) {
  if (report["results"].size() == 1 && report["results"][0]["problem"].contains("spec"))
    return {{"tiletune_tuned.h", users_header_text(report, report["results"][0])}};
  return {{"tiletune_tuned.h", header_text(report, npu_entries(report))}};
}

std::vector<FileText> export_ascendc(const Json& report) {
  const std::vector<Tuned> entries = npu_entries(report);
  std::vector<FileText> files{{"op_host/tiletune_tuned.h", header_text(report, entries)}};
  std::set<std::string> seen;
  std::string problems;
  for (const auto& [op, group] : by_op(entries)) {
    const Restored& first = group[0]->restored;
    const std::string entry = first.op.kernels->sources(first.problem).entry;
    visit_includes(entry, seen, [&](std::string_view path, std::string_view text) {
      files.push_back({fmt::format("op_kernel/{}", path), std::string(text)});
    });
    files.push_back({fmt::format("op_kernel/{}_custom.cpp", op), entry});
    files.push_back({fmt::format("op_host/{}_custom_tiling.cpp", op),
                     filled_template("tiling_func.cpp", {{"OP", op}})});
    for (int number = 0; const Tuned* tuned : group) {
      if (tuned->as_drop_in) continue;
      const std::string spec = fmt::format("specs/{}_{}.yaml", op, ++number);
      problems += fmt::format("    {}  {}\n", spec, c_string(title_of(*tuned->result)));
      files.push_back({spec, spec_text(*tuned)});
    }
  }
  files.push_back(
      {"README.md",
       filled_template("ascendc.md", {{"DEVICE", c_string(entries[0].restored.device.name)},
                                      {"PROBLEMS", problems}})});
  return files;
}

}  // namespace tiletune
