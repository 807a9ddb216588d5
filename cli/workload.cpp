#include "cli/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/onednn_files.h"
#include "cli/profile.h"
#include "kernels/op.h"
#include "planner/device_file.h"
#include "planner/embedded.h"
#include "planner/errors.h"
#include "planner/text.h"
#include "results/stored.h"

namespace tiletune::cli {
namespace {

constexpr std::string_view kWorkloads = "configs/workloads/";
const std::vector<std::string> kRowKeys{"op",           "shape", "dtype", "attrs",      "count",
                                        "stack_budget", "scope", "l2",    "profile_us", "assumed",
                                        "name",         "model", "source"};

// A spreadsheet may write 2 as 2.0 or 2E+00.
std::string count_in(const std::string& cell) {
  const std::optional<double> number = to_real(cell);
  return cell.empty() ? "1" : number ? fmt::to_string(*number) : cell;
}

// Fields that a row leaves out stay empty, and the command line's flags fill them.
WorkloadRow row_from(std::string where, const Cells& cells) {
  const auto cell = [&](const char* key) { return cells.contains(key) ? cells.at(key) : ""; };
  WorkloadRow row{
      std::move(where),
      {cell("op"), cell("shape"), cell("dtype"), {cell("attrs")}, cell("scope"), cell("l2")},
      count_in(cell("count")),
      cell("stack_budget"),
      to_real(cell("profile_us"))};
  const std::string assumed = cell("assumed");
  for (const std::string_view name : split(assumed, ";")) {
    if (!name.empty()) row.assumed.emplace_back(name);
  }
  return row;
}

void add_listed(Workload& workload, const std::string& where, const Json& problem) {
  if (!problem.is_object())
    return workload.skip(where, "it has no keys. Write {op: ..., shape: ..., dtype: ...}.");
  Cells cells;
  for (const auto& [given, value] : problem.items()) {
    const std::string key = canonical(given);
    if (std::ranges::count(kRowKeys, key) == 0) {
      return workload.skip(
          where, fmt::format("'{}' is no key of a problem; attributes go under attrs. {}.", given,
                             suggest(key, kRowKeys)));
    }
    const bool one_shape =
        key == "shape" && value.is_array() && !value.empty() && value[0].is_number();
    cells[key] = text_of(value, one_shape ? "x" : key == "shape" ? ":" : ";");
  }
  workload.add(row_from(where, cells));
}

Workload from_document(const Json& document, const std::filesystem::path& path) {
  const std::vector<std::string> keys{"problems",       "device", "skipped",
                                      "format_version", "name",   "description"};
  if (!document.is_structured()) {
    throw InputError(
        path.string(), "it is no workload, profile, benchdnn batch or oneDNN log",
        "A CSV needs the columns op, shape and dtype; YAML needs a list under 'problems'");
  }
  Workload workload;
  const Json* problems = document.is_array() ? &document : nullptr;
  for (auto entry = document.begin(); document.is_object() && entry != document.end(); ++entry) {
    const std::string& key = keys[parse_choice(entry.key(), path.string() + ": key", keys)];
    if (key == "problems") problems = &*entry;
    if (key == "format_version" && *entry != kFormatVersion)
      throw InputError(path.string() + ": format_version", "it is not 1", "Use a newer tiletune");
    for (const Json& item : *entry) {
      if (key == "skipped" && item.is_object())
        workload.skip(text_of(item.value("problem", Json())),
                      text_of(item.value("reason", Json())));
      if (key != "device") continue;
      const bool built_in =
          std::ranges::count(builtin_device_names(), canonical(text_of(item))) != 0;
      workload.devices.push_back(built_in ? text_of(item)
                                          : (path.parent_path() / text_of(item)).string());
    }
  }
  if (problems == nullptr || !problems->is_array()) {
    throw InputError(path.string() + ": problems", "it is missing, or no list",
                     "List them as '- {op: mean, shape: 4096x768, dtype: f32}'");
  }
  for (std::size_t i = 0; i < problems->size(); ++i)
    add_listed(workload, fmt::format("{}: problem {}", path.filename().string(), i + 1),
               (*problems)[i]);
  return workload;
}

Workload from_table(const CsvTable& table, const std::string& file) {
  Workload workload;
  for (const CsvTable::Record& record : table.records) {
    const std::string where = fmt::format("{}: row {}", file, record.number);
    if (record.has_surplus) {
      workload.skip(
          where,
          "it has more cells than the header. Put quotes around a cell that holds the separator.");
    } else {
      workload.add(row_from(where, record.cells));
    }
  }
  return workload;
}

std::vector<std::string> builtin_workload_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(kWorkloads)) names.push_back(std::filesystem::path(file.path).stem());
  }
  return names;
}

Workload read_workload(const std::string& path) {
  constexpr std::int64_t kMostBytes = 256 << 20;
  std::error_code unknown;
  const bool built_in = !std::filesystem::is_regular_file(path, unknown) &&
                        std::ranges::count(builtin_workload_names(), canonical(path)) != 0;
  const std::string text =
      built_in ? std::string(embedded_text(fmt::format("{}{}.yaml", kWorkloads, canonical(path))))
               : read_text(path, kMostBytes);
  const std::string file = std::filesystem::path(path).filename();
  if (const auto table = read_csv_table(text, {{"op", "shape", "dtype"}}, path))
    return from_table(*table, file);
  if (auto profile = read_profile(text, path)) return *std::move(profile);
  if (auto log = read_onednn_log(text, path)) return *std::move(log);
  if (auto batch = read_benchdnn_batch(text, path)) return *std::move(batch);
  return from_document(parse_document(text, path), path);
}

std::string key_of(std::string_view assignment) {
  return canonical(assignment.substr(0, assignment.find('=')));
}

}  // namespace

std::string WorkloadRow::title() const {
  return std::string(trim(fmt::format("{} {} {} {}", problem.op, problem.shape, problem.dtype,
                                      fmt::join(problem.attrs, ";"))));
}

void Workload::add(WorkloadRow row) {
  constexpr std::size_t kMostRows = 200'000;
  if (rows.size() == kMostRows)
    throw InputError(row.where, "the workload passes 200,000 problems", "Split the file");
  if (row.problem.op.empty() || row.problem.shape.empty() || row.problem.dtype.empty())
    return skip(row.where, "it lacks an op, a shape or a dtype. Give all three.");
  rows.push_back(std::move(row));
}

Workload read_workloads(const std::vector<std::string>& paths) {
  Workload all;
  for (const std::string& path : paths) {
    Workload one = read_workload(path);
    for (WorkloadRow& row : one.rows) all.add(std::move(row));
    all.devices.insert(all.devices.end(), one.devices.begin(), one.devices.end());
    all.skipped.insert(all.skipped.end(), one.skipped.begin(), one.skipped.end());
  }
  return all;
}

void supply_attributes(Workload& workload, const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments_in(assignments)) {
    bool known = false;
    for (WorkloadRow& row : workload.rows) {
      const Op* op = tunable(row.problem.op);
      if (op == nullptr) continue;
      const std::vector<Parameter> attributes = op->planner.attributes();
      const auto attribute = std::ranges::find_if(attributes, [&](const Parameter& p) {
        return p.name == key_of(assignment) || p.alias == key_of(assignment);
      });
      if (attribute == attributes.end()) continue;
      known = true;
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
  struct Merged {
    const WorkloadRow* row;
    std::int64_t count = 0;
    double total_us = 0;
  };
  std::vector<Merged> all;
  std::map<std::string, std::size_t> index;
  Json skipped = workload.skipped;
  for (const WorkloadRow& row : workload.rows) {
    const auto count = to_integer(row.count);
    if (!count || *count < 1 || *count > INT32_MAX) {
      skipped.push_back(
          {{"problem", row.where},
           {"reason", fmt::format("the count '{}' is no whole number from 1 to 2^31", row.count)}});
      continue;
    }
    const auto [entry, is_new] = index.try_emplace(
        row.title() + row.stack_budget + row.problem.scope + row.problem.l2, all.size());
    Merged& merged = is_new ? all.emplace_back(Merged{&row}) : all[entry->second];
    merged.count += *count;
    merged.total_us += static_cast<double>(*count) * row.profile_us.value_or(0);
  }
  std::ranges::stable_sort(all, std::greater{}, &Merged::total_us);

  Json document{{"format_version", kFormatVersion}};
  if (!workload.devices.empty()) document["device"] = workload.devices;
  document["skipped"] = std::move(skipped);
  Json& problems = document["problems"] = Json::array();
  for (const auto& [row, count, total_us] : all) {
    Json& problem = problems.emplace_back(Json{{"op", row->problem.op},
                                               {"shape", row->problem.shape},
                                               {"dtype", row->problem.dtype},
                                               {"count", count}});
    for (const std::string& assignment : assignments_in(row->problem.attrs)) {
      const std::string value = assignment.substr(assignment.find('=') + 1);
      problem["attrs"][key_of(assignment)] =
          to_integer(value) ? Json(*to_integer(value)) : Json(value);
    }
    for (const auto& [key, text] : {std::pair{"stack_budget", row->stack_budget},
                                    {"scope", row->problem.scope},
                                    {"l2", row->problem.l2}}) {
      if (!text.empty()) problem[key] = text;
    }
    if (total_us != 0)
      problem["profile_us"] = std::round(total_us / static_cast<double>(count) * 1e3) / 1e3;
    if (!row->assumed.empty()) problem["assumed"] = row->assumed;
  }
  return document;
}

}  // namespace tiletune::cli
