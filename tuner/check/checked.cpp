#include "tuner/check/checked.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "kernels/project/launch/launch.h"
#include "kernels/user/launch/instruction_budget.h"

namespace tiletune::check {
namespace {

using emu::FaultCode;
using emu::Severity;

bool is_error(const emu::Fault& fault) { return fault.severity == Severity::kError; }

std::int64_t elements_of(const project::Operand& operand) {
  constexpr std::int64_t kBeyondAnyTensor = std::int64_t{1} << 50;
  std::int64_t elements = 1;
  for (const std::int64_t extent : operand.shape)
    elements = std::min(checked_product(elements, extent).value_or(INT64_MAX), kBeyondAnyTensor);
  return elements;
}

// The kernel's faults say where it went wrong, and these what the host has to do with it.
void add_block_faults(const project::Project& project, const project::Call& call,
                      Checked& checked) {
  const framework::Answer& answer = project::answer_of(checked.outcome->candidate);
  const std::int64_t cores = project.device().cores;
  const auto at_block_dim = [&](Severity severity, const std::string& text) {
    return with_host_line(
        project::fault_at(answer.block_dim_place, FaultCode::kTiling, severity, text));
  };
  const std::string too_many =
      fmt::format("{} blocks are more than the chip's {} cores", answer.block_dim, cores);
  if (answer.block_dim > cores && checked.fails_with(FaultCode::kDeadlock)) {
    checked.add_error(at_block_dim(
        Severity::kError,
        too_many + ", so they cannot wait for each other; take at most GetCoreNumAiv()"));
  } else if (answer.block_dim > cores && !checked.fails_with(FaultCode::kTiling)) {
    checked.faults.push_back(at_block_dim(Severity::kWarning, too_many + ", so they take turns"));
  }
  if (checked.fails() && !checked.fails_with(FaultCode::kTiling) &&
      answer.block_dim > std::max<std::int64_t>(most_elements(call), 1)) {
    checked.faults.push_back(at_block_dim(
        Severity::kWarning, fmt::format("{} blocks are more than there are elements, so some have "
                                        "no work of their own",
                                        answer.block_dim)));
  }
}

// A field may be cut and never read, so alone that is a warning. With a failure it is the likely
// cause.
void blame_cut_value(Checked& checked) {
  const framework::Answer& answer = project::answer_of(checked.outcome->candidate);
  const auto cut = std::ranges::find(answer.remarks, framework::Remark::Kind::kValueCut,
                                     &framework::Remark::kind);
  if (cut == answer.remarks.end() || !checked.fails()) return;
  const emu::Fault fault =
      project::fault_at(cut->place, FaultCode::kTruncated, Severity::kError, cut->text);
  checked.add_error(with_host_line(fault));
}

void take_in_outcome(Checked& checked) {
  const Outcome& outcome = *checked.outcome;
  for (const emu::Fault& fault : outcome.verdict.faults) {
    if (!user::tells_of_cut_off(fault)) {
      checked.faults.push_back(with_host_line(fault));
      continue;
    }
    checked.was_cut_off = true;
    checked.doubts.push_back(fault.message);
  }
  std::stable_partition(checked.faults.begin(), checked.faults.end(), is_error);
  checked.failure = outcome.verdict.failure;
  checked.status = !checked.failure.empty() ? Status::kFault
                   : checked.was_cut_off    ? Status::kUnproven
                                            : Status::kClean;
}

}  // namespace

const char* name(Status status) {
  constexpr std::array kNames{"clean", "fault", "limit", "refused", "unproven"};
  return kNames.at(static_cast<std::size_t>(status));
}

Signature signature_of(const emu::Fault& fault) {
  return {fault.code, fault.site.file, fault.site.line};
}

void Checked::add_error(emu::Fault fault) {
  status = Status::kFault;
  failure = to_string(fault);
  std::erase_if(faults, [&](const emu::Fault& other) {
    return other.code == FaultCode::kTruncated && other.site.line == fault.site.line &&
           std::string_view(other.site.file) == fault.site.file;
  });
  faults.insert(faults.begin(), std::move(fault));
}

void Checked::excuse(Status as, const std::string& reason) {
  status = as;
  doubts.insert(doubts.begin(), fmt::format("{}: {}", reason, failure));
  failure.clear();
  faults.clear();
}

void Checked::excuse_slowness() {
  if (!fails_with(FaultCode::kTimeout) || !outcome) return;
  excuse(Status::kUnproven, "it may only be slow at this size");
  was_cut_off = true;
}

Signature Checked::signature() const {
  return !faults.empty() && is_error(faults[0]) ? signature_of(faults[0]) : Signature{};
}

Checked run_call(const SharedProject& project, const project::Call& call, const Way& way) {
  Checked checked{.has_values = way.effort.has_values};
  try {
    checked.subject =
        project::make_subject(project, call, project::Aim::kCheck, way.l2, way.effort);
  } catch (const project::HostFailed& failure) {
    return host_failure(failure);
  }
  if (way.keeps_arrays) checked.arrays = checked.subject->arrays();
  checked.outcome = {way.answer != nullptr ? project::candidate_of(*project, call, *way.answer)
                                           : *checked.subject->baseline().candidate};
  checked.subject->show(*checked.outcome, checked.arrays);
  take_in_outcome(checked);
  add_block_faults(*project, call, checked);
  blame_cut_value(checked);
  return checked;
}

Checked host_failure(const project::HostFailed& failure) {
  Checked checked;
  checked.add_error(with_host_line(failure.fault));
  if (failure.is_refusal()) checked.status = Status::kRefused;
  return checked;
}

emu::Fault with_host_line(emu::Fault fault) {
  constexpr std::int64_t kMostFileBytes = 1 << 24;
  constexpr std::size_t kMostShown = 160;
  const std::filesystem::path file = fault.site.file;
  if (std::error_code unknown; fault.site.line < 1 || !file.is_absolute() ||
                               fault.message.ends_with(']') ||
                               !std::filesystem::is_regular_file(file, unknown))
    return fault;
  const std::string text = peek_at_file(file, kMostFileBytes);
  const std::vector<std::string_view> lines = split(text, "\n");
  if (fault.site.line <= std::ssize(lines))
    fault.message += fmt::format(" [{}]", lines[fault.site.line - 1].substr(0, kMostShown));
  return fault;
}

std::int64_t most_elements(const project::Call& call) {
  std::int64_t most = 0;
  for (const auto* side : {&call.inputs, &call.outputs}) {
    for (const project::Operand& operand : *side) most = std::max(most, elements_of(operand));
  }
  return most;
}

std::int64_t total_bytes(const project::Call& call) {
  std::int64_t bytes = 0;
  for (const auto* side : {&call.inputs, &call.outputs}) {
    for (const project::Operand& operand : *side)
      bytes = std::min(bytes + elements_of(operand) * size_bytes(operand.type->stored_as),
                       INT64_MAX / 2);
  }
  return bytes;
}

}  // namespace tiletune::check
