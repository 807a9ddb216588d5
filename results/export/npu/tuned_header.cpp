// The table of tuned tilings, with the arithmetic for other shapes.
#include <fmt/format.h>

#include "base/text.h"
#include "planner/npu/areas.h"
#include "results/export/npu/parts.h"

namespace tiletune {
namespace {

// As the options() of tiletune_operators.h spell them.
std::string options_of(const ExportedOp& op, const Problem& problem) {
  Fields options;
  for (const OperatorAttribute& attribute : op.sources.interface.attributes) {
    if (attribute.is_option) options.set(attribute.name, *problem.attrs.find(attribute.name));
  }
  return to_string(options);
}

std::string table_row(const ExportedOp& op, const Winner& tuned) {
  constexpr std::array kUses{"kOperator", "kCall", "kDropInOperator", "kDropInCall"};
  const Candidate& c = tuned.candidate;
  const Problem& problem = tuned.subject->problem;
  // A tiling may count on the top of UB as scratch, so it is for chips that have room for that too.
  const std::int64_t ub_bytes =
      std::min(c.ub_bytes + i64(tiling::kScratchBytes), op.device().usable_ub_bytes());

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
      "      // {}\n      // {}\n      {{{}, \"{}\", \"{}\", {}, {{true, false, {}, {}, {}, {}, [] "
      "{{\n"
      "         Tiling t = Tiling();{}\n         return t;\n       }}(), nullptr}}}},\n",
      c_string(title_of(*tuned.result)), c_string(to_string(c.knobs)),
      kUses[(tuned.as_drop_in ? 2 : 0) + (problem.scope == Scope::kCall ? 1 : 0)],
      name(problem.dtype()), options_of(op, problem), ub_bytes, c.block_dim, c.tiling_key,
      c.stack_bytes, c.workspace_bytes, fields);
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

std::string with_toolkit(const std::string& lines) {
  return lines.empty() ? "" : "#ifdef TILETUNE_WITH_TOOLKIT\n" + lines + "#endif\n";
}

// The statements that end lookup().
std::string answering(const KernelSources::Lookup& lookup) {
  constexpr const char* kFinding = "find(table, dims, limits, use, details)";
  if (lookup.rules.empty()) return fmt::format("  return {};\n", kFinding);
  const std::string known = fmt::format("  const Answer<Tiling> known = {};\n", kFinding);
  const std::string anew = fmt::format(
      "return or_anew<{}>(known, kVariants, dims, limits, use, details);\n", lookup.rules);
  if (lookup.rules_header.empty()) return known + "  " + anew;
  return known + with_toolkit("  if (details.platform != nullptr)\n    " + anew) +
         "  return known;\n";
}

std::string lookup_of(const Json& report, const ExportedOp& op) {
  const KernelSources::Lookup& lookup = op.sources.lookup;
  std::string rows;
  for (const Winner* tuned : op.winners) rows += table_row(op, *tuned);
  return filled_template(
      "npu/lookup.h",
      {{"OP", op.identifier()},
       {"FAMILY", lookup.family},
       {"BUDGET", std::to_string(least_budget(report, op.winners[0]->subject->problem.op,
                                              op.device().ub_bytes))},
       {"VARIANTS", lookup.variants.empty()
                        ? ""
                        : "\nconstexpr Variant kVariants[] = {\n" + lookup.variants + "};\n"},
       {"ROWS", rows},
       {"ANSWER", answering(lookup)}});
}

}  // namespace

std::string tuned_header(const Json& report, ExportedOps ops, std::set<std::string>& seen) {
  const Device& device = ops[0].device();
  std::string arithmetic, rules, lookups;
  for (const ExportedOp& op : ops) {
    arithmetic += pasted_source(op.sources.lookup.header, seen);
    rules += pasted_source(op.sources.lookup.rules_header, seen);
    lookups += lookup_of(report, op);
  }
  const tiling::Target target = target_of(device);
  const double core_bytes = device.load.requests_in_flight *
                            static_cast<double>(device.memory.line_bytes) / device.miss_cycles();
  return filled_template(
      "npu/tuned.h", {{"DEVICE", c_string(device.name)},
                      {"ARITHMETIC", arithmetic + with_toolkit(rules)},
                      {"LOOKUPS", lookups},
                      {"CHIP", fmt::format("{{cores, ub_bytes, {}, {}}}, {:.1f}, {:.1f}, {:.1f}",
                                           target.whole_blocks, target.saturates,
                                           device.launch.per_core_us * device.clock_mhz, core_bytes,
                                           device.memory_bytes_per_cycle())},
                      {"CORES", std::to_string(device.cores)},
                      {"UB_BYTES", std::to_string(device.usable_ub_bytes())}});
}

}  // namespace tiletune
