#include "readers/workloads/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/op.h"
#include "readers/device_file.h"
#include "readers/models/model_files.h"
#include "readers/profiles/profile.h"
#include "readers/workloads/csv_table.h"
#include "readers/workloads/onednn_files.h"

namespace tiletune {
namespace {

constexpr std::string_view kWorkloads = "configs/workloads/";
const std::vector<std::string> kProblemKeys{"op",    "shape",        "dtype", "attrs",
                                            "count", "stack_budget", "scope", "l2"};
const std::vector<std::string> kLabelKeys{"profile_us", "assumed", "name", "model", "source"};

bool is_own_key(const std::string& key) {
  return std::ranges::count(kProblemKeys, key, column_key) != 0 ||
         std::ranges::count(kLabelKeys, key, column_key) != 0;
}

// Every op's attributes, by the column_key of their names and aliases. One that is named as a key
// of a problem, as split's count is, can only stand in `attrs`.
const std::map<std::string, Parameter>& attribute_columns() {
  static const auto kColumns = [] {
    std::map<std::string, Parameter> all;
    for (const Op& op : all_ops()) {
      for (const Parameter& attribute : op.planner.info().attributes) {
        for (const std::string& name : {attribute.name, attribute.alias}) {
          if (name.empty() || is_own_key(column_key(name))) continue;
          (all[column_key(name)] = attribute).name = name;
        }
      }
    }
    return all;
  }();
  return kColumns;
}

// Attributes have names such as size and step, which a column of remarks may have too. So a column
// is an attribute only if an op of its table has it.
std::set<std::string> attribute_keys_in(const std::vector<Record>& records,
                                        const CsvHeader& table) {
  std::set<std::pair<std::string, std::string>> ops;  // a name may stand for one op for each type
  for (const Record& record : records) ops.emplace(record.cell({"op"}), record.cell({"dtype"}));
  std::set<std::string> keys;
  for (const std::string& key : table.keys) {
    if (!attribute_columns().contains(key)) continue;
    const std::string& name = attribute_columns().at(key).name;
    const auto is_it = [&](const Parameter& one) { return one.name == name || one.alias == name; };
    for (const auto& [op, dtype] : ops) {
      if (tunable(op) == nullptr) continue;
      const OpInfo& info = op_for({op, "", dtype, {name + "=1"}}).planner.info();
      if (std::ranges::any_of(info.attributes, is_it)) keys.insert(key);
    }
  }
  return keys;
}

bool is_unfilled(const std::string& cell) {
  return cell.empty() || cell == "-" || canonical(cell) == "n/a";
}

// What an unknown column may stand for in a row of this op: num_groups, axsi and dim all could
// change the problem, while a layer's number or a remark could not.
std::optional<std::string> likely_meaning(std::string_view column, std::string_view op_name) {
  std::map<std::string, std::string> meanings{{"dim", "axis"},
                                              {"attributes", "attrs"},
                                              {"budget", "stack_budget"},
                                              {"calls", "count"},
                                              {"device", "the flag --device"},
                                              {"format", "a layout"},
                                              {"activation", "a fused op"}};
  for (const std::string& key : kProblemKeys) meanings[column_key(key)] = key;
  const Op* op = tunable(op_name);
  for (const Parameter& attribute : op ? op->planner.info().attributes : std::vector<Parameter>{})
    meanings[column_key(attribute.name)] = meanings[column_key(attribute.alias)] = attribute.name;
  meanings.erase("");
  const std::string last_word = column_key(split(column, " _-.").back());
  for (const auto& [word, meaning] : meanings) {
    if (is_near(column_key(column), word) || is_near(last_word, word)) return meaning;
  }
  return std::nullopt;
}

// Fields that a row leaves out stay empty, and the command line's flags fill them. Throws
// InputError.
WorkloadRow row_from(const std::string& where, const Record& record, Workload& workload) {
  for (const auto& [key, example] :
       {std::pair{"op", "softmax"}, {"shape", "4096x768"}, {"dtype", "f16"}}) {
    if (record.cell({key}).empty())
      throw InputError(key, "it is missing", fmt::format("Give one such as {}", example));
  }
  const auto cell = [&](const char* key) { return record.cell({key}); };
  WorkloadRow row{
      where,
      {cell("op"), cell("shape"), cell("dtype"), {cell("attrs")}, cell("scope"), cell("l2")},
      cell("count").empty() ? "1" : cell("count"),
      cell("stack_budget")};
  for (auto [key, text] : record.cells) {
    if (!attribute_columns().contains(key) || is_unfilled(text)) continue;
    const Parameter& attribute = attribute_columns().at(key);
    if (text[0] == '(' && to_real(text.substr(1, text.size() - 2)))
      throw InputError(attribute.name,
                       fmt::format("'{}' could be a list or a negative number", text),
                       "Write it without brackets");
    const bool is_real = attribute.kind == Parameter::Kind::kReal ||
                         attribute.kind == Parameter::Kind::kPositiveReal;
    if (is_real && record.has_decimal_comma) std::ranges::replace(text, ',', '.');
    row.problem.attrs.push_back(fmt::format("{}={}", attribute.name, text));
  }
  const std::string assumed = cell("assumed");
  for (const std::string_view name : split(assumed, ";")) {
    if (!name.empty()) row.assumed.emplace_back(name);
  }
  try {
    row.profile_us = parse_time(cell("profile_us"), "profile_us", record.has_decimal_comma);
  } catch (const InputError& error) {
    workload.note(fmt::format("{}: {}", where, error.what()));
  }
  return row;
}

Record record_of(const Json& problem) {
  if (!problem.is_object())
    throw InputError(text_of(problem), "it has no keys", "Write {op: ..., shape: ..., dtype: ...}");
  Record record{};
  for (const auto& [given, value] : problem.items()) {
    const std::string key = column_key(given);
    if (!is_own_key(key) && !attribute_columns().contains(key))
      throw InputError(given, "it is no key of a problem, and no attribute",
                       suggest(given, kProblemKeys));
    const bool one_shape = value.is_array() && !value.empty() && value[0].is_number();
    const char* between = key == "attrs" || key == "assumed" || key == "stackbudget" ? ";"
                          : key == "shape" && one_shape                              ? "x"
                                                                                     : ":";
    if (!record.cells.emplace(key, text_of(value, between)).second)
      throw InputError(given, "it is given twice", "Remove one");
  }
  return record;
}

Json earlier_skip(const Json& item, const std::string& origin) {
  Json row;
  for (const char* field : {"problem", "reason"}) row[field] = text_of(item.value(field, Json()));
  if (item.contains("missing")) row["missing"] = item["missing"] == true;
  row.update(launch_facts_in(item, origin));
  return row;
}

// The coverage is worked out anew, since problems may have been edited. Removing one must not
// raise it, so the vector time that no row has any more is skipped.
void mark_vector_time(const Json& coverage, Workload& workload) {
  Launches held;
  for (WorkloadRow& row : workload.rows) {
    const Op* op = tunable(row.problem.op);
    row.is_vector_time = row.profile_us && (op == nullptr || op->planner.info().uses_ub);
    held += Launches::of(row.launch_facts());
  }
  const double held_us = coverage_json(held.time_us, workload.skipped)["vector_us"];
  const double stated_us =
      coverage.contains("vector_us") ? to_real(text_of(coverage["vector_us"])).value_or(0) : 0;
  if (stated_us > held_us && stated_us <= kMostMeasuredUs) {
    workload.skipped.push_back(
        skipped_row("the rest of the profile", "the workload's coverage has it, but no row does",
                    Skip::kForeign, launch_facts("unlisted", {0, stated_us - held_us})));
  }
}

Workload from_document(const Json& document, const std::filesystem::path& path) {
  const std::vector<std::string> keys{"problems",       "device", "skipped",    "coverage",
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
    if (key == "format_version" && to_whole(text_of(*entry)) != kFormatVersion)
      throw InputError(path.string() + ": format_version", "it is not 1", "Use a newer tiletune");
    for (const Json& item : *entry) {
      if (key == "skipped" && item.is_object())
        workload.skipped.push_back(earlier_skip(item, path.string() + ": skipped"));
      if (key != "device") continue;
      const bool built_in = is_chip_name(text_of(item));
      workload.devices.push_back(built_in ? text_of(item)
                                          : (path.parent_path() / text_of(item)).string());
    }
  }
  if (problems == nullptr || !problems->is_array()) {
    throw InputError(path.string() + ": problems", "it is missing, or no list",
                     "List them as '- {op: mean, shape: 4096x768, dtype: f32}'");
  }
  for (std::size_t number = 0; const Json& problem : *problems) {
    const std::string where = fmt::format("{}: problem {}", path.filename().string(), ++number);
    workload.add(where, [&] { return row_from(where, record_of(problem), workload); });
  }
  if (document.contains("coverage")) mark_vector_time(document["coverage"], workload);
  return workload;
}

Workload from_table(std::string_view csv, const CsvHeader& table, const std::string& file) {
  for (const char* column : {"op", "shape", "dtype"}) table.require({column});
  Workload workload;
  std::vector<Record> records = csv_records(csv, table);
  const std::set<std::string> attributes = attribute_keys_in(records, table);
  for (Record& record : records) {
    const std::string where = fmt::format("{}: row {}", file, record.number);
    // Such as a row of totals or of units.
    if (tunable(record.cell({"op"})) == nullptr && record.cell({"shape"}).empty() &&
        record.cell({"dtype"}).empty() && !record.has_surplus) {
      workload.note(where + " names no problem, and is not used.");
      continue;
    }
    workload.add(where, [&] {
      if (record.has_surplus)
        throw InputError("cells", "there are more than the header has",
                         "Put quotes around a cell that holds the separator");
      for (auto& [key, text] : record.cells) {
        if (is_unfilled(text) || is_own_key(key) || attributes.contains(key)) continue;
        const std::string column = fmt::format("column '{}'", table.names.at(key));
        if (const auto meaning = likely_meaning(table.names.at(key), record.cell({"op"})))
          throw InputError(column, "it is unknown, and may stand for " + *meaning,
                           "Rename it, or remove it");
        workload.note(fmt::format("{}: {} is not used.", file, column));
        text.clear();
      }
      return row_from(where, record, workload);
    });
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

Workload read_workload_file(const std::string& path, bool built_in, const ModelOptions& model) {
  constexpr std::int64_t kMostBytes = 256 << 20;
  if (auto profile = built_in ? std::nullopt : read_profile(path)) return *std::move(profile);
  if (auto graph = built_in ? std::nullopt : read_onnx_model(path, model)) return *std::move(graph);
  const std::string text =
      built_in ? std::string(embedded_text(fmt::format("{}{}.yaml", kWorkloads, canonical(path))))
               : tidied(read_text(path, kMostBytes));
  if (trim(text).empty()) throw InputError(path, "it is empty", "Save or export it again");
  const std::string file = std::filesystem::path(path).filename();
  if (const auto table =
          find_csv_header(text, {{"op", "shape"}, {"op", "dtype"}, {"shape", "dtype"}}, path))
    return from_table(text, *table, file);
  if (auto log = read_onednn_log(text, path)) return *std::move(log);
  if (auto batch = read_benchdnn_batch(text, path)) return *std::move(batch);
  const Json document = parse_document(without_model_tables(text), path);
  if (auto config = read_model_config(document, path, model)) return *std::move(config);
  return from_document(document, path);
}

// A graph says more than its configuration does. Throws InputError.
std::filesystem::path model_in(const std::filesystem::path& folder) {
  std::error_code unknown;
  std::set<std::string> graphs;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unknown)) {
    if (canonical(entry.path().extension().string()) == ".onnx")
      graphs.insert(entry.path().filename());
  }
  if (graphs.size() == 1) return folder / *graphs.begin();
  if (std::filesystem::exists(folder / "config.json", unknown)) return folder / "config.json";
  if (!graphs.empty()) {
    throw InputError(folder.string(),
                     fmt::format("it holds several models: {}", fmt::join(graphs, ", ")),
                     "Name the files to tune");
  }
  throw InputError(folder.string(), "the folder holds no profile, model or operator project",
                   "Give one with kernel_details.csv or op_summary_*.csv in or below it, one with "
                   "config.json or an .onnx file, or one with op_host and op_kernel");
}

Workload read_workload(const std::string& path, const ModelOptions& model) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown) &&
      std::ranges::count(builtin_workload_names(), canonical(path)) != 0)
    return read_workload_file(path, true, model);
  if (!std::filesystem::is_directory(path, unknown)) return read_workload_file(path, false, model);
  if (auto profile = read_profile_folder(path)) return *std::move(profile);
  const std::string file = model_in(path);
  Workload workload = read_workload_file(file, false, model);
  workload.note(fmt::format("the model is {}.", file));
  return workload;
}

}  // namespace

std::string WorkloadRow::title() const {
  std::vector<std::string> attrs = problem.attrs;
  std::erase(attrs, "");
  return std::string(trim(
      fmt::format("{} {} {} {}", problem.op, problem.shape, problem.dtype, fmt::join(attrs, ";"))));
}

Launches WorkloadRow::launches() const {
  if (!profile_us) return {};
  const std::int64_t calls = parse_count(count, "count", INT32_MAX);
  return {calls, to_whole_ns(static_cast<double>(calls) * *profile_us)};
}

Json WorkloadRow::launch_facts() const {
  try {
    return is_vector_time ? tiletune::launch_facts(problem.op, launches()) : Json::object();
  } catch (const InputError&) {
    return Json::object();  // the row is skipped for its count, so its time is unknown
  }
}

void Workload::add(WorkloadRow row) {
  constexpr std::size_t kMostRows = 200'000;
  if (rows.size() == kMostRows)
    throw InputError(row.where, "the workload passes 200,000 problems", "Split the file");

  rows.push_back(std::move(row));
}

void Workload::add(const std::string& where, const std::function<WorkloadRow()>& read) {
  WorkloadRow row;
  try {
    row = read();
  } catch (const InputError& error) {
    return skip(where, error.what(), Skip::kMissing);
  }
  add(std::move(row));
}

void Workload::note(std::string sentence) {
  constexpr std::size_t kMostNotes = 50;
  if (unused.size() < kMostNotes) unused.insert(std::move(sentence));
}

Workload read_workloads(const std::vector<std::string>& paths, std::ostream& notes,
                        const ModelOptions& model) {
  Workload all;
  for (const std::string& path : paths) {
    Workload one = read_workload(path, model);
    if (one.rows.empty() && one.skipped.empty())
      throw InputError(path, "it lists no problem", "Add one, or check that it is the right file");
    for (const std::string& sentence : one.unused) notes << "tiletune: note: " << sentence << '\n';
    for (WorkloadRow& row : one.rows) all.add(std::move(row));
    all.devices.insert(all.devices.end(), one.devices.begin(), one.devices.end());
    all.skipped.insert(all.skipped.end(), one.skipped.begin(), one.skipped.end());
  }
  all.skipped = joined_skips(all.skipped);
  return all;
}

}  // namespace tiletune
