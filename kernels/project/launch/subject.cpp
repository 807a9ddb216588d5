#include "kernels/project/launch/subject.h"

#include <fmt/format.h>

#include "kernels/project/knobs/planner.h"
#include "kernels/project/launch/arguments.h"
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
    all.erase(problem.spec);
    return {all.begin(), all.end()};
  }

 private:
  [[nodiscard]] std::vector<emu::Fault> launch_faults(const Candidate& candidate) const override {
    return faults_in(answer_of(candidate), *project_);
  }

  std::shared_ptr<const Project> project_;
  std::unique_ptr<Planner> planner_;
};

}  // namespace

std::unique_ptr<Subject> make_subject(std::shared_ptr<const Project> project, Call call, Aim aim,
                                      L2State l2) {
  auto planner = std::make_unique<Planner>(*project, call);
  user::Spec spec = *project->kernel()->spec;
  spec.compares_with_baseline = aim == Aim::kTune;
  Problem problem = problem_of(*project, call, l2);
  bind_arguments(project->op(), call, planner->own_answer().clears_outputs, spec);
  return std::make_unique<ProjectSubject>(
      std::move(project), std::make_shared<user::Spec>(user::with_seeded_inputs(std::move(spec))),
      std::move(planner), std::move(problem));
}

}  // namespace tiletune::project
