// What becomes of a workload that has been read: the flags' attributes, and its form as a document.
#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/op.h"
#include "readers/workloads/workload.h"

namespace tiletune {
namespace {

std::string key_of(std::string_view assignment) {
  return canonical(assignment.substr(0, assignment.find('=')));
}

// Throws InputError.
Json attributes_json(const WorkloadRow& row) {
  Json all = Json::object();
  for (const std::string& assignment : assignments_in(row.problem.attrs)) {
    const std::string text(trim(assignment.substr(assignment.find('=') + 1)));
    const Json value = to_integer(text) ? Json(*to_integer(text)) : Json(text);
    if (const auto [held, is_new] = all.emplace(key_of(assignment), Json(value)); *held != value)
      throw InputError(fmt::format("attribute '{}'", held.key()),
                       fmt::format("it is given as both {} and {}", text_of(*held), text),
                       "Give it once");
  }
  // It takes the rest of a list, so it must be the last.
  if (const Json expr = all.value("expr", Json()); all.erase("expr") != 0) all["expr"] = expr;
  return all;
}

struct EqualRows {
  const WorkloadRow* row;
  Json attrs;
  std::int64_t count = 0;
  Launches timed{};
};

Json listed_problem(const EqualRows& equal) {
  const WorkloadRow& row = *equal.row;
  Json problem{{"op", row.problem.op},
               {"shape", row.problem.shape},
               {"dtype", row.problem.dtype},
               {"count", equal.count}};
  if (!equal.attrs.empty()) problem["attrs"] = equal.attrs;
  for (const auto& [key, text] : {std::pair{"stack_budget", row.stack_budget},
                                  {"scope", row.problem.scope},
                                  {"l2", row.problem.l2}}) {
    if (!text.empty()) problem[key] = text;
  }
  if (equal.timed.calls != 0) problem["profile_us"] = equal.timed.mean_us();
  if (!row.assumed.empty()) problem["assumed"] = row.assumed;
  return problem;
}

}  // namespace

void supply_attributes(Workload& workload, const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments_in(assignments)) {
    bool known = false;
    for (WorkloadRow& row : workload.rows) {
      const Op* op = tunable(row.problem.op);
      if (op == nullptr) continue;
      const std::vector<Parameter> attributes = op->planner.info().attributes;
      const auto attribute = std::ranges::find_if(attributes, [&](const Parameter& p) {
        return p.name == key_of(assignment) || p.alias == key_of(assignment);
      });
      if (attribute == attributes.end()) continue;
      known = true;
      const bool is_operand = attribute->optional && attribute->kind == Parameter::Kind::kReal;
      if (is_operand && row.problem.shape.find(':') != std::string::npos) continue;
      std::vector<std::string> own = assignments_in(row.problem.attrs);
      const auto given = std::ranges::find_if(own, [&](const std::string& one) {
        return key_of(one) == attribute->name || key_of(one) == attribute->alias;
      });
      if (given == own.end()) {
        own.push_back(assignment);
      } else if (std::erase(row.assumed, attribute->name) != 0) {
        *given = assignment;
      }
      row.problem.attrs = std::move(own);
    }
    if (!known)
      throw InputError(fmt::format("attribute '{}'", key_of(assignment)),
                       "no op of the workload has it", "See `tiletune list ops`");
  }
}

Json workload_json(const Workload& workload) {
  std::vector<EqualRows> all;
  std::map<std::string, std::size_t> index;
  Json skipped = workload.skipped;
  Launches vector;
  for (const WorkloadRow& row : workload.rows) {
    try {
      const std::int64_t count = parse_count(row.count, "count", INT32_MAX);
      const Json attrs = attributes_json(row);
      const auto [entry, is_new] =
          index.try_emplace(text_of({row.title(), row.stack_budget, row.problem.scope,
                                     row.problem.l2, row.assumed, row.profile_us.has_value()},
                                    "|"),
                            all.size());
      EqualRows& equal = is_new ? all.emplace_back(EqualRows{&row, attrs}) : all[entry->second];
      equal.count += count;
      equal.timed += row.launches();
      if (row.is_vector_time) vector += row.launches();
    } catch (const InputError& error) {
      skipped.push_back(skipped_row(row.where, error.what(), Skip::kMissing, row.launch_facts()));
    }
  }
  std::ranges::stable_sort(all, std::greater{},
                           [](const EqualRows& equal) { return equal.timed.time_us; });

  Json document{{"format_version", kFormatVersion}};
  if (!workload.devices.empty()) document["device"] = workload.devices;
  const auto is_timed = [](const Json& row) { return row.contains("time_us"); };
  if (vector.calls != 0 || std::ranges::any_of(skipped, is_timed))
    document["coverage"] = coverage_json(vector.time_us, skipped);
  Json& problems = document["problems"] = Json::array();
  for (const EqualRows& equal : all) problems.push_back(listed_problem(equal));
  document["skipped"] = std::move(skipped);
  return document;
}

}  // namespace tiletune
