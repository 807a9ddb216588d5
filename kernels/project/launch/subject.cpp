#include "kernels/project/launch/subject.h"

#include <fmt/format.h>

#include <cstring>

#include "base/errors.h"
#include "kernels/project/call/host_reads.h"
#include "kernels/project/knobs/planner.h"
#include "kernels/project/launch/arguments.h"
#include "kernels/project/launch/finite_data.h"
#include "kernels/project/launch/launch.h"
#include "kernels/user/subject.h"

namespace tiletune::project {
namespace {

Problem problem_of(const Project& project, const Call& call, L2State l2) {
  const Setting& setting = project.setting();
  Problem problem{.op = project.op().name,
                  .inputs = {},
                  .attrs = {},
                  .l2 = l2,
                  .spec = project.kernel()->spec->path,
                  .flags = flags_of(call)};
  for (const Operand& input : call.inputs)
    problem.inputs.push_back({input.shape, input.type->stored_as});
  for (const auto& [flag, text] : problem.flags) {
    if (flag == "--attr")
      problem.attrs.set(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  if (!setting.op.empty()) problem.flags.emplace_back("--op", setting.op);
  if (setting.auto_sync)
    problem.flags.emplace_back("--auto-sync", *setting.auto_sync ? "on" : "off");
  for (const std::filesystem::path& folder : setting.include_dirs)
    problem.flags.emplace_back("--include", folder);
  return problem;
}

void cut_to_decided_shapes(const framework::Definition& op, std::span<Array> arrays) {
  constexpr std::uint64_t kRankBits = 0xff;
  const auto shapes = std::ranges::find(arrays, kShapesOutput, &Array::name);
  if (shapes == arrays.end() || shapes->elements.empty()) return;
  for (const std::byte* row = shapes->elements.data(); const framework::Port& port : op.outputs) {
    if (!port.kernel_decides_shape) continue;
    std::array<std::uint64_t, kWordsOfAShape> words{};
    std::memcpy(words.data(), row, sizeof words);
    row += sizeof words;
    const auto output = std::ranges::find(arrays, port.name, &Array::saved_as);
    const std::uint64_t rank = words[0] & kRankBits;
    if (output == arrays.end() || rank == 0 || rank >= words.size()) continue;
    const Shape shape(words.begin() + 1, words.begin() + 1 + rank);
    std::int64_t bytes = size_bytes(output->dtype);
    for (const std::int64_t extent : shape)
      bytes = extent < 0 ? INT64_MAX : checked_product(bytes, extent).value_or(INT64_MAX);
    if (bytes > std::ssize(output->elements)) continue;
    output->shape = shape;
    output->elements.resize(bytes);
  }
}

void add_hints(const Project& project, Outcome& outcome) {
  const auto has = [&](emu::FaultCode code, emu::Severity severity) {
    return std::ranges::any_of(outcome.run.faults, [&](const emu::Fault& fault) {
      return fault.code == code && fault.severity == severity;
    });
  };
  using enum emu::Severity;
  if (has(emu::FaultCode::kHazard, kError) && !project.setting().auto_sync &&
      !project.build_options().auto_sync)
    outcome.candidate.warnings.emplace_back(
        "its CMakeLists.txt says --cce-auto-sync=off, so the compiler adds no barriers; "
        "--auto-sync on checks it with them");
  if (has(emu::FaultCode::kUninit, kError) && has(emu::FaultCode::kUninit, kWarning))
    outcome.candidate.warnings.emplace_back(
        "if the rows of an output end in elements that mean nothing, as when one sum is stored as "
        "a whole block, give their number with --padding NAME=COUNT");
}

void refuse_an_empty_call(const Project& project, const Call& call) {
  const auto is_empty = [](const Operand& one) { return std::ranges::count(one.shape, 0) != 0; };
  if (!call.outputs.empty() && std::ranges::all_of(call.outputs, is_empty) &&
      !project.launches_without_elements())
    throw InputError("--shape",
                     "every output is empty, so the vendor's framework would call neither the "
                     "TilingFunc nor the kernel",
                     "Give shapes with elements");
}

// Made-up values may be why the TilingFunc fails.
std::unique_ptr<Planner> planner_for(const Project& project, Call& call) {
  const std::vector<std::string> notes = notes_on_host_reads(project, call);
  call.assumed.insert(call.assumed.end(), notes.begin(), notes.end());
  try {
    return std::make_unique<Planner>(project, call);
  } catch (HostFailed& failure) {
    for (const std::string& note : call.assumed) failure.fault.message += "; " + note;
    throw HostFailed(failure.fault);
  }
}

class ProjectSubject final : public user::KernelSubject {
 public:
  ProjectSubject(std::shared_ptr<const Project> project, std::shared_ptr<const user::Spec> spec,
                 std::unique_ptr<Planner> planner, Problem asked)
      : KernelSubject(std::move(asked), project->setting().device, std::move(spec),
                      project->kernel()),
        project_(std::move(project)),
        planner_(std::move(planner)) {}

  [[nodiscard]] const OpPlanner& planner() const override { return *planner_; }

  [[nodiscard]] std::vector<std::string> doubts() const override {
    std::vector<std::string> all = project_->warnings();
    all.insert(all.end(), planner_->call().assumed.begin(), planner_->call().assumed.end());
    for (const std::string& doubt : KernelSubject::doubts()) all.push_back(doubt);
    return all;
  }

  [[nodiscard]] std::vector<std::filesystem::path> files() const override {
    std::set<std::filesystem::path> all = project_->host().files();
    for (const std::filesystem::path& file : KernelSubject::files()) all.insert(file);
    all.insert(project_->build_options().files.begin(), project_->build_options().files.end());
    all.erase(problem.spec);
    return {all.begin(), all.end()};
  }

  void show(Outcome& outcome, std::span<Array> arrays) const override {
    KernelSubject::show(outcome, arrays);
    cut_to_decided_shapes(project_->op(), arrays);
    add_hints(*project_, outcome);
  }

 private:
  [[nodiscard]] std::vector<emu::Fault> launch_faults(const Candidate& candidate) const override {
    std::vector<emu::Fault> faults = faults_in(answer_of(candidate), *project_);
    faults.insert(faults.end(), misfits_of(candidate).begin(), misfits_of(candidate).end());
    // The outputs are filled for all runs alike.
    if (planner_->own_answer().clears_outputs && !answer_of(candidate).clears_outputs)
      faults.push_back(fault_at({}, emu::FaultCode::kTiling, emu::Severity::kError,
                                "unlike the project's own tiling, it does not call SetNeedAtomic"));
    return faults;
  }

  std::shared_ptr<const Project> project_;
  std::unique_ptr<Planner> planner_;
};

}  // namespace

std::unique_ptr<Subject> make_subject(std::shared_ptr<const Project> project, Call call, Aim aim,
                                      L2State l2, user::Effort effort) {
  refuse_an_empty_call(*project, call);
  auto planner = planner_for(*project, call);
  user::Spec spec = *project->kernel()->spec;
  spec.compares_with_baseline = aim == Aim::kTune;
  spec.effort = effort;
  Problem problem = problem_of(*project, call, l2);
  bind_arguments(project->op(), project->device(), call, planner->own_answer().clears_outputs,
                 spec);
  const Candidate own = candidate_of(*project, call, planner->own_answer());
  const bool can_run = misfits_of(own).empty() &&
                       std::ranges::count(faults_in(answer_of(own), *project),
                                          emu::Severity::kError, &emu::Fault::severity) == 0;
  spec = aim == Aim::kTune && can_run ? with_finite_results(spec, *project, own)
                                      : user::with_seeded_inputs(std::move(spec));
  return std::make_unique<ProjectSubject>(std::move(project),
                                          std::make_shared<user::Spec>(std::move(spec)),
                                          std::move(planner), std::move(problem));
}

}  // namespace tiletune::project
