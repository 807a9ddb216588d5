#include "readers/profiles/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/op.h"
#include "readers/profiles/task_problem.h"
#include "readers/workloads/csv_table.h"

namespace tiletune {
namespace {

// msprof's name, and torch_npu's.
using Columns = std::initializer_list<const char*>;
constexpr Columns kNameColumns = {"Op Name", "Name"};
constexpr Columns kTypeColumns = {"OP Type", "Type"};
constexpr Columns kUnitColumns = {"Task Type", "Accelerator Core"};
constexpr Columns kStartColumns = {"Task Start Time(us)", "Start Time(us)"};
constexpr Columns kDurationColumns = {"Task Duration(us)", "Duration(us)"};

struct Signature : ProfilerType {
  const Op* op;
};

// By the canonical name of the profiler's type.
const std::multimap<std::string, Signature>& signatures() {
  static const auto kAll = [] {
    std::multimap<std::string, Signature> all;
    for (const Op& op : all_ops()) {
      for (const ProfilerType& type : op.planner.info().profiler_types)
        all.emplace(canonical(type.name), Signature{type, &op});
    }
    return all;
  }();
  return kAll;
}

using Operand = Task::Operand;

std::string text_of_shape(const Operand& one) {
  return one.shape.empty() ? "1" : to_string(one.shape);
}

// `side` is Input or Output. What the profile does not say is left empty.
std::vector<Operand> operands_of(const Record& task, const std::string& side) {
  const auto list = [&](const char* column) {
    std::string text = task.cell({(side + column).c_str()});
    std::erase(text, '"');
    text = upper_case(std::move(text));
    const std::vector<std::string_view> pieces =
        split(text == "N/A" ? std::string_view() : text, ";");
    return std::vector<std::string>(pieces.begin(), pieces.end());
  };
  const std::vector<std::string> shapes = list(" Shapes");
  std::vector<std::string> types = list(" Data Types");
  std::vector<std::string> formats = list(" Formats");
  if (shapes[0].empty() && types[0].empty()) return {};
  types.resize(std::max(types.size(), shapes.size()));
  formats.resize(types.size());
  if (shapes.size() < types.size() && types[shapes.size()] != "DT_UNDEFINED")
    throw InputError(side + " Shapes", "there are fewer than types", "Export the profile again");
  std::vector<Operand> all;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    all.push_back({shapes[i].empty() ? Shape{} : parse_shapes(shapes[i], true)[0], types[i],
                   formats[i].substr(0, formats[i].find(':'))});
  }
  return all;
}

// One launch, which becomes a problem only if that is the same work. All calls throw InputError.
class Launch {
 public:
  Launch(const Record& task, const Signature& signature)
      : task_(task),
        signature_(signature),
        out_(operands_of(task, "Output")),
        row_{"", {signature.op->planner.name(), "", "", {}, "", ""}} {
    std::vector<Operand> given = operands_of(task, "Input");
    while (given.size() > signature.inputs.size() && given.back().is_absent()) given.pop_back();
    if (given.size() > signature.inputs.size())
      throw inexact("Input Shapes",
                    fmt::format("it has {} inputs, not {}", given.size(), signature.inputs.size()));
    for (std::size_t i = 0; i < signature.inputs.size(); ++i) {
      if (signature.inputs[i] == 'i') continue;
      if (i >= given.size() || given[i].is_absent())
        throw inexact("Input Shapes", signature.inputs[i] == 'w' ? "it has no gamma or no beta"
                                                                 : "an operand is missing");
      in_.push_back(given[i]);
    }
  }

  // The op's attributes say what is to be read from the shapes.
  WorkloadRow row() && {
    ProblemText& text = row_.problem;
    text.shape = text_of_shape(in_[0]);
    text.dtype = dtypes();
    if (takes("groups")) {
      read_groups();
    } else if (takes("axis") && signature_.inputs.ends_with('w')) {
      read_norm_axis();
    } else if (takes("axes") && signature_.assumed.empty()) {
      read_mean_axes();
    } else if (takes("scalar") || takes("exponent")) {
      read_second_operand();
    } else {
      for (std::size_t i = 1; i < in_.size(); ++i) text.shape += ':' + text_of_shape(in_[i]);
    }
    for (const std::string& assignment : signature_.assumed) {
      text.attrs.push_back(assignment);
      row_.assumed.push_back(assignment.substr(0, assignment.find('=')));
    }
    make_problem(signature_.op->planner, {text.op, text.shape, text.dtype, text.attrs});
    return std::move(row_);
  }

 private:
  [[nodiscard]] bool takes(std::string_view attribute) const {
    return std::ranges::count(signature_.op->planner.info().attributes, attribute,
                              &Parameter::name) != 0;
  }

  void set(const char* key, const auto& value, bool assumed) {
    row_.problem.attrs.push_back(fmt::format("{}={}", key, value));
    if (assumed) row_.assumed.emplace_back(key);
  }

  // Of the plain tensors and the result. A scalar beside a tensor moves no bytes, so any type will
  // do.
  [[nodiscard]] std::string dtypes() const {
    std::vector<Operand> all = in_;
    if (std::ranges::any_of(all, [](const Operand& one) { return !one.shape.empty(); }))
      std::erase_if(all, [](const Operand& one) { return one.shape.empty(); });
    if (!out_.empty() && !out_[0].type.empty()) all.push_back(out_[0]);
    for (const Operand& one : all) {
      if (one.is_blocked())
        throw inexact("Formats",
                      one.format + " is a blocked format, and only plain tensors are tuned");
      if (one.type.empty())
        throw InputError("Input Data Types", "one is missing", "Export the profile again");
    }
    const auto other = std::ranges::adjacent_find(all, std::not_equal_to{}, &Operand::type);
    if (other == all.end()) return name(parse_dtype(all[0].type));
    // Inputs of different types give f32.
    const bool inputs_differ = all.size() == in_.size() + 1 && other + 2 < all.end();
    if (!signature_.op->planner.info().mixes_dtypes || !inputs_differ ||
        dtype_named(all.back().type) != DType::kF32) {
      throw inexact("Data Types",
                    fmt::format("it has mixed types, {} and {}", other[0].type, other[1].type));
    }
    std::vector<std::string> names;
    for (const Operand& one : in_) names.emplace_back(name(parse_dtype(one.type)));
    return fmt::to_string(fmt::join(names, ":"));
  }

  // PyTorch's plain GroupNorm runs as GroupNormSilu with the activation off; only its name tells.
  void read_groups() {
    if (canonical(task_.cell(kTypeColumns)) != "groupnorm" &&
        !canonical(task_.cell(kNameColumns)).starts_with("aclnngroupnorm_"))
      throw inexact("Type", "it fuses an activation, unless the caller turned that off");
    const Shape& x = in_[0].shape;
    if (x.size() < 2 || x[0] == 0 || in_[0].format.ends_with('C') ||
        element_count(in_[1].shape) != x[1])
      throw inexact("Input Shapes", "its channels are not the second axis");
    const bool has_means = out_.size() > 1 && !out_[1].shape.empty();
    set("groups", has_means ? element_count(out_[1].shape) / x[0] : std::gcd(32, x[1]), !has_means);
  }

  void read_norm_axis() {
    const Shape& x = in_[0].shape;
    Shape gamma = in_[1].shape;
    while (gamma.size() > 1 && gamma[0] == 1) gamma.erase(gamma.begin());
    const bool is_trailing = !gamma.empty() && gamma.size() <= x.size() &&
                             std::equal(gamma.rbegin(), gamma.rend(), x.rbegin());
    const bool has_statistics = out_.size() > 1 && !out_[1].shape.empty();
    if (!is_trailing ||
        (has_statistics &&
         element_count(out_[1].shape) != element_count({x.begin(), x.end() - std::ssize(gamma)})))
      throw inexact("Input Shapes", "gamma does not span the axes that it normalises");
    set("axis", -std::ssize(gamma), false);
  }

  // The axes of x that the result lacks, if its extents are matched from the front or the back.
  [[nodiscard]] std::vector<std::int64_t> lost_axes(bool from_back) const {
    const Shape& x = in_[0].shape;
    const Shape& y = out_[0].shape;
    std::vector<std::int64_t> axes;
    std::size_t matched = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const std::size_t axis = from_back ? x.size() - 1 - i : i;
      const std::size_t other = x.size() == y.size() ? axis
                                : from_back          ? y.size() - 1 - matched
                                                     : matched;
      if (matched < y.size() && x[axis] == y[other]) {
        ++matched;
      } else if (x[axis] != 1) {
        axes.push_back(i64(axis));
      }
    }
    std::ranges::sort(axes);
    return axes;
  }

  void read_mean_axes() {
    if (out_.empty()) throw inexact("Output Shapes", "there is none to tell the axes from");
    const Shape& x = in_[0].shape;
    const std::array readings{lost_axes(false), lost_axes(true)};
    for (std::vector<std::int64_t> axes : readings) {
      if (const auto one = std::ranges::find(x, 1); axes.empty() && one != x.end())
        axes = {one - x.begin()};
      if (axes.empty()) continue;
      Shape rest = x;
      std::fill(rest.begin() + axes.front(), rest.begin() + axes.back() + 1, 1);
      if (element_count(rest) != element_count(out_[0].shape)) continue;
      std::string text = std::to_string(axes.front());
      for (std::int64_t axis = axes.front(); axis < axes.back();)
        text += fmt::format(":{}", ++axis);
      set("axes", text, readings[0] != readings[1]);
      if (x.size() == out_[0].shape.size() && x.size() > 1) set("keepdims", 1, false);
      return;
    }
    throw inexact("Output Shapes", "the axes that it averages are not neighbours");
  }

  void read_second_operand() {
    const bool commutes = takes("scalar");
    const auto is_scalar = [&](std::size_t i) {
      return in_[i].shape.empty() ||
             (!commutes && element_count(in_[i].shape) == 1 && element_count(in_[1 - i].shape) > 1);
    };
    if (in_.size() == 1 || is_scalar(1)) {
      set(commutes ? "scalar" : "exponent", commutes ? 1 : 2, commutes || in_.size() != 1);
    } else if (is_scalar(0)) {
      row_.problem.shape = text_of_shape(in_[1]);
      set(commutes ? "scalar" : "base", 2, true);
    } else {
      row_.problem.shape += ':' + text_of_shape(in_[1]);
    }
  }

  const Record& task_;
  const Signature& signature_;
  std::vector<Operand> in_, out_;
  WorkloadRow row_;
};

// From the first op that does just its work. Throws the InputError of the last that does not.
WorkloadRow row_of(const Record& record) {
  const Task task{record.cell(kTypeColumns), record.cell(kNameColumns),
                  operands_of(record, "Input"), operands_of(record, "Output")};
  for (auto [entry, end] = signatures().equal_range(canonical(task.type));;) {
    const Signature& signature = entry->second;
    try {
      WorkloadRow row = signature.op->planner.info().examples.empty()
                            ? Launch(record, signature).row()
                            : problem_of(task, *signature.op, signature);
      row.profile_us = record.time(kDurationColumns);
      return row;
    } catch (const InputError&) {
      if (++entry == end) throw;
    }
  }
}

bool has_shapes(const Record& task) {
  return task.cells.contains(column_key("Input Shapes")) &&
         canonical(task.cell({"Input Shapes"})) != "n/a";
}

// Empty if tiletune has an op that may do the row's work.
std::string why_foreign(const Record& task) {
  const std::string type = canonical(task.cell(kTypeColumns));
  if (task.has_surplus) return "it has more cells than the header";
  if (type == "power")
    return "it also scales and shifts, by numbers that a profile does not record";
  if (!signatures().contains(type)) return "tiletune has no such op";
  if (!has_shapes(task)) return "the profile has no shapes for it";
  return column_key(task.cell(kUnitColumns)) == "aicpu" ? "it ran on the AI CPU" : "";
}

// A 310P may run one launch as two overlapping rows, one for each kind of core.
bool is_other_half(const Record& task, const Record& earlier) {
  const auto starts_in_time = [](const Record& one, const Record& other) {
    return one.time(kStartColumns) && other.time(kStartColumns) &&
           *one.time(kStartColumns) <=
               *other.time(kStartColumns) + other.time(kDurationColumns).value_or(0);
  };
  return task.cell(kTypeColumns) == earlier.cell(kTypeColumns) &&
         task.cell(kUnitColumns) != earlier.cell(kUnitColumns) &&
         task.cell({"Input Shapes"}) == earlier.cell({"Input Shapes"}) &&
         starts_in_time(task, earlier) && starts_in_time(earlier, task);
}

}  // namespace

std::optional<Workload> read_profile(std::string_view text, const std::string& path) {
  std::vector<std::string> kept{"Input Shapes",  "Input Data Types",  "Input Formats",
                                "Output Shapes", "Output Data Types", "Output Formats"};
  for (const Columns columns :
       {kNameColumns, kTypeColumns, kUnitColumns, kStartColumns, kDurationColumns})
    kept.insert(kept.end(), columns.begin(), columns.end());
  const auto table = read_csv_table(text,
                                    {{"Op Name", "OP Type"},
                                     {"Name", "Type", "Duration(us)"},
                                     {"Input Shapes", "Input Data Types"},
                                     {"block_id", "sub_block_id"}},
                                    path, kept);
  if (!table) return std::nullopt;
  if (!table->records.empty() && std::ranges::none_of(table->records, has_shapes)) {
    throw InputError(path + ": Input Shapes", "the profile has none",
                     "Profile again at level 1 (msprof --task-time=l1, or ProfilerLevel.Level1), "
                     "and give its op_summary or kernel_details file");
  }
  table->require(kTypeColumns);
  table->require({"Input Data Types"});
  const std::string file = std::filesystem::path(path).filename().string();
  Workload workload;
  std::map<std::pair<std::string, std::string>, std::int64_t> skips;
  const Record* last = nullptr;
  for (const Record& task : table->records) {
    const std::string where = fmt::format("{}: row {}", file, task.number);
    const std::string type = task.cell(kTypeColumns);
    std::string reason = why_foreign(task);
    std::optional<WorkloadRow> row;
    try {
      if (reason.empty()) row = row_of(task);
      if (row && last != nullptr && is_other_half(task, *std::exchange(last, nullptr))) {
        workload.rows.back().profile_us =
            std::max(workload.rows.back().profile_us, row->profile_us);
        continue;
      }
    } catch (const InputError& error) {
      reason = error.what();
    }
    if (type.empty()) {
      workload.skip(where, "it names no op type");
    } else if (!reason.empty()) {
      ++skips[{type, reason}];
    } else {
      row->where = where;
      workload.add(*std::move(row));
      last = &task;
    }
  }
  if (!table->has(kDurationColumns))
    workload.skip("the profile's times", "no column is named Task Duration(us) or Duration(us)");
  for (const auto& [what, calls] : skips)
    workload.skip(fmt::format("{} ({} calls)", what.first, calls), what.second);
  return workload;
}

}  // namespace tiletune
