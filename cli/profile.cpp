#include "cli/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner/errors.h"
#include "planner/text.h"

namespace tiletune::cli {
namespace {

const std::map<std::string, std::string> kOpsByType{{"groupnorm", "groupnorm"},
                                                    {"groupnormsilu", "groupnorm"},
                                                    {"groupnormswish", "groupnorm"},
                                                    {"layernormv3", "layernorm"},
                                                    {"layernormv4", "layernorm"},
                                                    {"layernormv3withimplmode", "layernorm"},
                                                    {"rmsnorm", "rmsnorm"},
                                                    {"softmaxv2", "softmax"},
                                                    {"reducemean", "mean"},
                                                    {"reducemeand", "mean"},
                                                    {"pows", "power"},
                                                    {"pow", "power"},
                                                    {"power", "power"},
                                                    {"square", "power"},
                                                    {"add", "add"},
                                                    {"adds", "add"},
                                                    {"addv2", "add"},
                                                    {"concatd", "concat"},
                                                    {"concatv2d", "concat"}};

constexpr std::initializer_list<const char*> kDurationColumns = {"task duration(us)",
                                                                 "duration(us)"};

// One row of either kind of file.
class Task {
 public:
  Task(const Cells& cells, char separator) : cells_(cells), decimal_comma_(separator != ',') {}

  [[nodiscard]] std::string cell(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (!cells_.contains(name)) continue;
      std::string text = cells_.at(name);
      std::erase(text, '"');
      return std::string(trim(text));
    }
    return "";
  }
  [[nodiscard]] std::optional<double> number(std::initializer_list<const char*> names) const {
    std::string text = cell(names);
    if (decimal_comma_) std::ranges::replace(text, ',', '.');
    return to_real(text);
  }

  [[nodiscard]] std::string type() const { return cell({"op type", "type"}); }
  [[nodiscard]] std::string unit() const {
    return canonical(cell({"task type", "accelerator core"}));
  }
  [[nodiscard]] std::optional<double> start_us() const {
    return number({"task start time(us)", "start time(us)"});
  }
  [[nodiscard]] std::optional<double> duration_us() const { return number(kDurationColumns); }
  [[nodiscard]] bool has_duration_column() const {
    return std::ranges::any_of(kDurationColumns,
                               [&](const char* name) { return cells_.contains(name); });
  }
  [[nodiscard]] bool has_shapes() const {
    return cells_.contains("input shapes") && canonical(cell({"input shapes"})) != "n/a";
  }

  // A scalar has no extents, and an absent operand is left out. Throws InputError.
  [[nodiscard]] std::vector<Shape> shapes(const char* column, const char* types_column) const {
    const std::string text = cell({column});
    const std::string type_list = canonical(cell({types_column}));
    const std::vector<std::string_view> types = split(type_list, ";");
    std::vector<Shape> all;
    for (std::size_t i = 0; const std::string_view operand : split(text, ";")) {
      const bool absent = i < types.size() && types[i++] == "dt_undefined";
      if (!absent) all.push_back(operand.empty() ? Shape{} : parse_shapes(operand, true)[0]);
    }
    return all;
  }

 private:
  const Cells& cells_;
  bool decimal_comma_;
};

// The axes that a mean has removed, if they are the last ones.
std::optional<std::string> averaged_axes(const Shape& in, const Shape& out) {
  std::vector<std::size_t> axes;
  for (std::size_t d = 0; d < in.size(); ++d) {
    const bool kept =
        d < out.size() && out[d] == in[d] && (out.size() == in.size() || axes.empty());
    if (!kept || (!axes.empty() && in[d] == 1)) axes.push_back(d);
  }
  Shape rest = in;
  for (const std::size_t d : axes) rest[d] = 1;
  if (axes.empty() || element_count(rest) != element_count(out)) return std::nullopt;
  return fmt::to_string(fmt::join(axes, ":"));
}

WorkloadRow row_of(const Task& task, const std::string& op) {
  const std::vector<Shape> in = task.shapes("input shapes", "input data types");
  const std::vector<Shape> out = task.shapes("output shapes", "output data types");
  const std::string types = task.cell({"input data types"});
  if (in.empty() || task.cell({"input formats"}).find("FRACTAL") != std::string::npos) {
    throw InputError("operands", "they are absent, or in a blocked format",
                     "Only plain tensors are tuned");
  }
  if (const std::string us = task.cell({"task duration(us)", "duration(us)"});
      !us.empty() && !std::isfinite(task.duration_us().value_or(NAN)))
    throw InputError("duration", "it is no number", "Export the profile again");
  const auto text = [](const Shape& shape) { return shape.empty() ? "1" : to_string(shape); };
  WorkloadRow row{"", {op, text(in[0]), name(parse_dtype(split(types, ";")[0])), {}, "", ""}};
  const auto set = [&](const char* key, const std::string& value, bool assumed) {
    row.problem.attrs.push_back(fmt::format("{}={}", key, value));
    if (assumed) row.assumed.emplace_back(key);
  };
  const bool has_second = in.size() > 1 && !in[1].empty();
  if (op == "groupnorm") {
    const bool known = out.size() > 1 && out[1].size() == 2;
    set("groups", known ? std::to_string(out[1][1]) : "32", !known);
  } else if (op == "layernorm" || op == "rmsnorm") {
    set("axis", fmt::format("-{}", has_second ? in[1].size() : 1), !has_second);
  } else if (op == "softmax") {
    set("axis", "-1", true);
  } else if (op == "mean") {
    const auto axes = out.empty() ? std::nullopt : averaged_axes(in[0], out[0]);
    set("axes", axes.value_or("-1"), !axes);
  } else if (op == "concat") {
    const auto differs = out.empty() ? in[0].end() : std::ranges::mismatch(in[0], out[0]).in1;
    set("axis", std::to_string(differs == in[0].end() ? 0 : differs - in[0].begin()),
        differs == in[0].end());
    row.problem.shape = to_string(in);
  } else if (has_second && in[0].empty()) {
    row.problem.shape = text(in[1]);
    set(op == "add" ? "scalar" : "base", "2", true);
  } else if (has_second) {
    row.problem.shape = to_string(std::vector{in[0], in[1]});
  } else {
    set(op == "add" ? "scalar" : "exponent", op == "add" ? "1" : "2",
        canonical(task.type()) != "square");
  }
  if (op.ends_with("norm")) set("eps", op == "rmsnorm" ? "1e-6" : "1e-5", true);
  return row;
}

// A 310P may run one launch as two overlapping rows, one for each kind of core.
bool is_other_half(const Task& task, const Task& earlier) {
  return task.type() == earlier.type() && task.unit() != earlier.unit() &&
         task.cell({"input shapes"}) == earlier.cell({"input shapes"}) && task.start_us() &&
         earlier.start_us() &&
         *task.start_us() <= *earlier.start_us() + earlier.duration_us().value_or(0) &&
         *earlier.start_us() <= *task.start_us() + task.duration_us().value_or(0);
}

}  // namespace

std::optional<Workload> read_profile(std::string_view text, const std::string& path) {
  const auto table = read_csv_table(
      text,
      {{"op name", "op type"}, {"name", "type", "duration(us)"}, {"block_id", "sub_block_id"}},
      path,
      {"op type", "type", "task type", "accelerator core", "task start time(us)", "start time(us)",
       "task duration(us)", "duration(us)", "input shapes", "input data types", "input formats",
       "output shapes", "output data types"});
  if (!table) return std::nullopt;
  const std::string file = std::filesystem::path(path).filename().string();
  Workload workload;
  std::map<std::pair<std::string, std::string>, std::int64_t> skips;
  const CsvTable::Record* last = nullptr;
  bool any_shapes = false;
  for (const CsvTable::Record& record : table->records) {
    const Task task(record.cells, table->separator);
    const std::string where = fmt::format("{}: row {}", file, record.number);
    any_shapes = any_shapes || task.has_shapes();
    const auto op = kOpsByType.find(canonical(task.type()));
    if (task.type().empty()) {
      workload.skip(where, "it names no op type");
    } else if (op == kOpsByType.end() || !task.has_shapes() || record.has_surplus) {
      ++skips[{task.type(), record.has_surplus       ? "it has more cells than the header"
                            : op == kOpsByType.end() ? "tiletune has no such op"
                                                     : "the profile has no shapes for it"}];
    } else if (last != nullptr &&
               is_other_half(task, Task(std::exchange(last, nullptr)->cells, table->separator))) {
      workload.rows.back().profile_us =
          std::max(workload.rows.back().profile_us,
                   op->second == "concat" ? std::nullopt : task.duration_us());
    } else {
      try {
        WorkloadRow row = row_of(task, op->second);
        row.where = where;
        // Concat is tuned for GPUs, beside which an NPU's time would mislead.
        if (op->second != "concat") row.profile_us = task.duration_us();
        workload.add(std::move(row));
        last = &record;
      } catch (const InputError& error) {
        ++skips[{task.type(), error.what()}];
      }
    }
  }
  if (!any_shapes) {
    throw InputError(path + ": Input Shapes", "the profile has none",
                     "Profile again at level 1 (msprof --task-time=l1, or ProfilerLevel.Level1), "
                     "and give its op_summary or kernel_details file");
  }
  if (!Task(table->records[0].cells, table->separator).has_duration_column())
    workload.skip("the profile's times", "no column is named Task Duration(us) or Duration(us)");
  for (const auto& [what, calls] : skips)
    workload.skip(fmt::format("{} ({} calls)", what.first, calls), what.second);
  return workload;
}

}  // namespace tiletune::cli
