// `tune` on an operator project, and the way back from its report.
#pragma once

#include "cli/project_flags.h"
#include "kernels/project/knobs/tunable.h"
#include "planner/search/choices.h"

namespace tiletune::cli {

// Whether the first argument of `tune` is meant as a project. A folder that has the name of an op
// is that only if the flags are those of a project.
bool means_a_project(const std::string& argument, const ProblemFlags& problem,
                     const ProjectFlags& project);

struct ProjectJob {
  std::shared_ptr<project::tuning::Tunable> subject;
  Choices choices;
};

// `knobs` are as --knob gives them. Throws InputError, or project::HostFailed.
ProjectJob project_job(const std::shared_ptr<const project::Project>& project,
                       const project::CallText& call, L2State l2,
                       const std::vector<std::string>& knobs);

// A tiling that is wrong can be replaced only by one that expected arrays prove.
bool can_be_tuned(const project::tuning::Tunable& subject);
Reply reply_for_wrong_project(const Verdict& own);

// Throws InputError, or project::HostFailed.
std::unique_ptr<Subject> restore_project(const Json& result, Device device);

}  // namespace tiletune::cli
