#include "results/views/check_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/project/launch/launch.h"
#include "results/report.h"
#include "results/views/certainty.h"
#include "results/views/explanation.h"
#include "results/views/table.h"

namespace tiletune {
namespace {

using check::Checked;
using check::Status;

bool is_an_error(const emu::Fault& fault) { return fault.severity == emu::Severity::kError; }

// Its items are kept whole, and later lines start below the first.
std::string labelled(std::string_view label, const std::vector<std::string>& items,
                     std::string_view separator = ",") {
  constexpr std::size_t kLabelWidth = 12;
  constexpr std::size_t kLineWidth = 100;
  std::string text;
  std::string line = fmt::format("{:<{}}", label, kLabelWidth - 1);
  for (const std::string& item : items) {
    if (line.size() >= kLabelWidth && line.size() + item.size() + 2 > kLineWidth) {
      text += line + '\n';
      line.assign(kLabelWidth - 1, ' ');
    }
    line += fmt::format(" {}{}", item, &item == &items.back() ? "" : separator);
  }
  return items.empty() ? "" : text + line + '\n';
}

std::vector<std::string> tensor_items(const std::vector<project::Operand>& operands) {
  std::vector<std::string> items;
  for (const project::Operand& one : operands)
    items.push_back(fmt::format(
        "{} {} {}", one.name, one.shape.empty() ? "scalar" : to_string(one.shape), one.type->name));
  return items;
}

std::vector<std::string> field_items(const Fields& fields) {
  std::vector<std::string> items;
  for (const Field& field : fields) items.push_back(field.name + '=' + to_string(field.value));
  return items;
}

std::string set_at(const framework::Place& place) {
  return place.line == 0 ? ""
                         : fmt::format(" ({})", emu::to_string({place.file.c_str(), place.line}));
}

std::string values_text(const Checked& checked) {
  const Verdict& verdict = checked.outcome->verdict;
  if (!checked.has_values) return "not computed, since the tensors are huge";
  return verdict.verified == Verified::kNo
             ? "not judged; give --expect for each output"
             : fmt::format("right, largest error {:.2g}", verdict.max_error);
}

std::string launch_table(const project::Call& call, const Checked& checked) {
  const Subject& subject = *checked.subject;
  const Outcome& outcome = *checked.outcome;
  const Candidate& launch = outcome.candidate;
  const framework::Answer& answer = project::answer_of(launch);
  std::string text = labelled("inputs", tensor_items(call.inputs)) +
                     labelled("outputs", tensor_items(call.outputs)) +
                     labelled("attributes", field_items(subject.problem.attrs), "");
  text += labelled(
      "launch", {fmt::format("{} block{}{}", launch.block_dim, launch.block_dim == 1 ? "" : "s",
                             set_at(answer.block_dim_place)),
                 fmt::format("tiling key {}{}", launch.tiling_key, set_at(answer.tiling_key_place)),
                 fmt::format("{} B of workspace", with_commas(launch.workspace_bytes))});
  text += labelled("tiling", field_items(subject.planner().tiling_fields(launch)), "");
  std::vector<std::string> buffers{fmt::format("{} of {} B", with_commas(launch.ub_bytes),
                                               with_commas(subject.device.usable_ub_bytes()))};
  for (const UbRegion& region : subject.planner().ub_map(launch))
    buffers.push_back(fmt::format("{} {}", region.name, with_commas(region.bytes)));
  if (outcome.run.finished || launch.ub_bytes != 0) text += labelled("UB", buffers, ";");
  if (outcome.run.finished)
    text += labelled("time", {fmt::format("{:.2f} us, estimated", outcome.run.time_us)});
  return text + (checked.fails() ? "" : labelled("values", {values_text(checked)}));
}

}  // namespace

std::string fault_lines(const emu::Fault& fault) {
  return wrapped(fmt::format("{} {}{}", is_an_error(fault) ? "Error" : "Warning", to_string(fault),
                             fault.message.ends_with(']') ? "" : "."));
}

std::string check_text(const project::Call& call, const Checked& checked) {
  const Subject& subject = *checked.subject;
  const Outcome& outcome = *checked.outcome;
  std::string text = fmt::format("{} on {}: {}.\n\n", subject.problem.op, subject.device.name,
                                 checked.fails() ? "WRONG for this call"
                                 : checked.status == Status::kUnproven
                                     ? "no fault found, but this call is not proven"
                                     : "no fault found for this call");
  std::string findings;
  if (checked.fails() && std::ranges::none_of(checked.faults, is_an_error))
    findings = wrapped(fmt::format("Error: {}.", checked.failure));
  for (const emu::Fault& fault : checked.faults) findings += fault_lines(fault);
  findings += warning_lines(checked.doubts) + warning_lines(outcome.candidate.warnings);
  text += findings + (findings.empty() ? "" : "\n") + launch_table(call, checked);
  if (!outcome.run.finished || checked.fails()) return text;
  std::vector<std::string> lines = describe(subject, outcome);
  lines.back() = accuracy_statement(subject.device);  // in place of the map of UB
  text += '\n';
  for (const std::string& line : lines) text += wrapped(line);
  return text;
}

Json check_json(Json entry, const Checked& checked) {
  entry["status"] = name(checked.status);
  entry["faults"] = Json::array();
  for (const emu::Fault& fault : checked.faults) {
    entry["faults"].push_back(fault_json(fault));
    if (fault.site.line == 0) continue;
    entry["faults"].back()["file"] = std::filesystem::path(fault.site.file).filename();
    entry["faults"].back()["line"] = fault.site.line;
  }
  std::vector<std::string> warnings = entry.value("warnings", std::vector<std::string>());
  std::erase_if(warnings, [](const std::string& one) { return one.starts_with("wrong: "); });
  if (checked.fails()) warnings.push_back("wrong: " + checked.failure);
  warnings.insert(warnings.end(), checked.doubts.begin(), checked.doubts.end());
  entry["warnings"] = warnings;
  if (checked.outcome && checked.status != Status::kClean)
    entry["verified"] = name(checked.fails() ? Verified::kFailed : Verified::kNo);
  return entry;
}

}  // namespace tiletune
