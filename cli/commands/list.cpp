#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "kernels/gpu/opencl.h"
#include "kernels/op.h"
#include "readers/device_file.h"
#include "results/report.h"
#include "results/views/table.h"

namespace tiletune::cli {
namespace {

std::string values_of(const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::kInteger:
      return parameter.most > 1024 ? fmt::format("{}..", parameter.least)
                                   : fmt::format("{}..{}", parameter.least, parameter.most);
    case Parameter::Kind::kSwitch:
      return "0|1";
    case Parameter::Kind::kPositiveReal:
      return "> 0";
    case Parameter::Kind::kReal:
      return "number";
    case Parameter::Kind::kText:
      return "text";
    default:
      return fmt::to_string(fmt::join(parameter.choices, "|"));
  }
}

Json describe(const std::vector<Parameter>& parameters, bool are_attributes,
              std::vector<Row>& rows) {
  Json list = Json::array();
  rows.push_back({are_attributes ? "  attributes" : "  knobs"});
  for (const Parameter& parameter : parameters) {
    Json& entry = list.emplace_back(Json{{"name", parameter.name},
                                         {"values", values_of(parameter)},
                                         {"meaning", parameter.meaning}});
    std::string meaning = parameter.meaning;
    if (are_attributes) {
      entry["default"] = parameter.fallback ? to_json(*parameter.fallback) : Json();
      meaning += parameter.fallback   ? fmt::format("; default {}", to_string(*parameter.fallback))
                 : parameter.optional ? ""
                                      : "; required";
    }
    if (parameter.needs_registers) {
      entry["needs_registers"] = true;
      meaning += "; only on a chip with vector registers";
    }
    rows.push_back({"    " + parameter.name, values_of(parameter), meaning});
  }
  return list;
}

// "beta, pattern=ar|ra", less the one that all have.
std::string own_attributes(const OpInfo& op) {
  std::vector<std::string> words;
  for (const Parameter& attribute : std::span(op.attributes).subspan(1)) {
    words.push_back(attribute.choices.empty() ? attribute.name
                                              : attribute.name + "=" + values_of(attribute));
  }
  return words.empty() ? "" : fmt::format(" Attributes: {}.", fmt::join(words, ", "));
}

std::vector<std::string> type_names(const OpInfo& info) {
  std::vector<std::string> names;
  for (const DType type : info.dtypes) names.emplace_back(name(type));
  return names;
}

std::vector<std::string> profiler_names(const OpInfo& info) {
  std::vector<std::string> names;
  for (const ProfilerType& type : info.profiler_types) {
    if (std::ranges::count(names, type.name) == 0) names.push_back(type.name);
  }
  return names;
}

// Adds the rows of its attributes, and then of its knobs.
Json op_json(const OpInfo& info, std::vector<Row>& rows) {
  Json entry{{"name", info.name},
             {"summary", info.summary},
             {"tunable", true},
             {"dtypes", type_names(info)}};
  entry["attributes"] = describe(info.attributes, true, rows);
  entry["knobs"] = describe(info.knobs, false, rows);
  entry["aliases"] = info.aliases;
  entry["profiler_types"] = profiler_names(info);
  return entry;
}

std::string op_text(const OpInfo& info, const std::vector<Row>& rows) {
  return fmt::format("{} ({})\n  {}.\n{}\n", info.name, fmt::join(type_names(info), ", "),
                     info.summary, format_table(rows, "lll"));
}

// With the tensors of its first example.
std::string example_text(const Op& op) {
  const Example& example = op.planner.info().examples[0];
  const Problem problem =
      make_problem(op.planner, {"", example.shape, example.dtype, {example.attrs}});
  std::vector<Row> rows;
  for (const TensorSpec& tensor : op.kernels->tensors(problem, {})) {
    if (tensor.role == TensorSpec::Role::kWorkspace) continue;
    rows.push_back({tensor.role == TensorSpec::Role::kInput ? "  input" : "  output", tensor.name,
                    to_string(tensor.shape), name(tensor.dtype)});
  }
  return fmt::format("For example: tiletune tune {} --shape {} --dtype {}{}\n{}", problem.op,
                     example.shape, example.dtype,
                     example.attrs.empty() ? "" : " --attr '" + example.attrs + "'",
                     format_table(rows, "llll"));
}

Reply list_one(const Op& op) {
  const OpInfo& info = op.planner.info();
  std::vector<Row> rows;
  Reply reply{{{"ops", Json::array({op_json(info, rows)})}}, op_text(info, rows)};
  for (const auto& [lead, names] :
       {std::pair{"Other names", info.aliases}, {"Types in profiles", profiler_names(info)}}) {
    if (!names.empty())
      reply.table += wrapped(fmt::format("{}: {}.", lead, fmt::join(names, ", ")));
  }
  if (!info.examples.empty()) reply.table += example_text(op);
  return reply;
}

Reply list_ops() {
  Reply reply{{{"ops", Json::array()}}, "These can be tuned:\n\n"};
  std::vector<Row> operators, calls, knobs_of_calls;
  for (const Op& op : all_ops()) {
    const OpInfo& info = op.planner.info();
    std::vector<Row> rows;
    reply.document["ops"].push_back(op_json(info, rows));
    if (!info.examples.empty()) {
      operators.push_back({"  " + info.name, info.summary + "."});
    } else if (info.library_function.empty()) {
      reply.table += op_text(info, rows);
    } else {
      calls.push_back({"  " + info.name, fmt::to_string(fmt::join(type_names(info), ", ")),
                       info.summary + "." + own_attributes(info)});
      rows.erase(rows.begin() + 2, rows.begin() + 1 + std::ssize(info.attributes));
      knobs_of_calls = std::move(rows);
    }
  }
  std::ranges::sort(operators);
  reply.table += "So can these operators of whole models; `tiletune list NAME` explains one:\n" +
                 format_table(operators, "ll") + "\n";
  std::ranges::sort(calls);
  reply.table += "And these, which are each one call of the vendor's library:\n" +
                 format_table(calls, "lll") + "\nAll of those have:\n" +
                 format_table(knobs_of_calls, "lll") +
                 "\n--format yaml explains their other attributes.\n";
  return reply;
}

Reply list_devices() {
  Json devices = Json::array();
  std::vector<Row> rows{
      {"name", "generation", "cores", "MHz", "UB bytes", "held-out error", "description"}};
  for (const std::string& device_name : builtin_device_names()) {
    const Device device = builtin_device(device_name);
    devices.push_back(device_json(device));
    rows.push_back(
        {device.name, name(device.generation), fmt::to_string(device.cores),
         fmt::to_string(device.clock_mhz),
         device.ub_bytes == 0 ? "-" : with_commas(device.ub_bytes),
         device.error ? fmt::format("{:.1f}%", device.error->mean_percent) : "uncalibrated",
         device.description});
  }
  Json present = Json::array();
  std::vector<Row> real{{"", "name", "platform", "units", "MHz", "group", "line B", "cache B"}};
  for (const gpu::Present& one : gpu::opencl_devices()) {
    real.push_back({fmt::to_string(present.size()), one.name, one.platform,
                    fmt::to_string(one.compute_units), fmt::to_string(one.clock_mhz),
                    fmt::to_string(one.max_work_group), fmt::to_string(one.line_bytes),
                    with_commas(one.cache_bytes)});
    present.push_back({{"name", one.name},
                       {"platform", one.platform},
                       {"compute_units", one.compute_units},
                       {"clock_mhz", one.clock_mhz},
                       {"max_work_group", one.max_work_group},
                       {"line_bytes", one.line_bytes},
                       {"cache_bytes", one.cache_bytes}});
  }
  return {{{"devices", devices}, {"opencl", present}},
          format_table(rows, "llrrrll") +
              (present.empty()
                   ? "\nNo OpenCL device is present for `measure`.\n"
                   : "\nOpenCL devices, for `measure`:\n" + format_table(real, "lllrrrrr"))};
}

class List final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"list", "List the ops or the devices, or explain one op", "list ops"};
  }
  std::vector<Flag> flags() override {
    return {{"WHAT", "", "ops, devices, or the name of an op", &what_, true}};
  }

  Reply run(const Console& /*console*/) override {
    if (const Op* op = tunable(what_)) return list_one(*op);
    return parse_choice(what_, "list", {"ops", "devices"}) == 0 ? list_ops() : list_devices();
  }

 private:
  std::string what_;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }

}  // namespace tiletune::cli
