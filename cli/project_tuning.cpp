#include "cli/project_tuning.h"

#include "base/errors.h"
#include "base/text.h"
#include "kernels/op.h"
#include "results/report.h"

namespace tiletune::cli {
namespace {

using project::tuning::Tunable;

Choices read_choices(const Tunable& subject, std::vector<std::string> assignments) {
  for (std::string& one : assignments) {
    const std::size_t equals = std::min(one.find('='), one.size());
    one.replace(0, equals, subject.knobs().named(one.substr(0, equals)).name);
  }
  std::vector<Parameter> known = subject.planner().info().knobs;
  for (Parameter& knob : known) {
    if (subject.knobs().named(knob.name).field) continue;
    knob.least = 1;
    knob.most = INT32_MAX;
  }
  return parse_choices(assignments, known);
}

}  // namespace

bool means_a_project(const std::string& argument, const ProblemFlags& problem,
                     const ProjectFlags& project) {
  const auto has_name = [](const std::string& text) { return text.find('=') != std::string::npos; };
  const bool has_its_flags = project.first_given() ||
                             std::ranges::any_of(problem.shapes, has_name) ||
                             std::ranges::any_of(problem.dtypes, has_name);
  const bool is_path = argument.find('/') != std::string::npos;
  if (!is_path && tunable(argument) != nullptr)
    return has_its_flags && project::looks_like_a_project(argument);
  std::error_code unknown;
  return project::looks_like_a_project(argument) ||
         (!problem.shapes.empty() && (is_path || std::filesystem::is_directory(argument, unknown)));
}

Reply reply_for_wrong_project(const Verdict& own) {
  Json faults = Json::array();
  for (const emu::Fault& fault : own.faults) faults.push_back(fault_json(fault));
  return {
      {{"faults", faults}},
      "",
      fmt::format("the project's own tiling does not pass for this call, so there is nothing to "
                  "tune from: {}. Run `tiletune check` with the same flags, and correct it first",
                  own.failure)};
}

ProjectJob project_job(const std::shared_ptr<const project::Project>& project,
                       const project::CallText& call, L2State l2,
                       const std::vector<std::string>& knobs) {
  const std::vector<std::string> assignments = knob_assignments(knobs);
  std::optional<std::vector<std::string>> names;
  if (!assignments.empty()) names.emplace();
  for (const std::string& one : assignments) names->push_back(one.substr(0, one.find('=')));
  const std::shared_ptr<Tunable> subject =
      Tunable::open(project, read_call(*project, call), l2, names);
  return {subject, read_choices(*subject, assignments)};
}

bool can_be_tuned(const Tunable& subject) {
  const Verdict& own = subject.own_outcome().verdict;
  const auto has_expected = [](const project::Operand& one) { return !one.expected.empty(); };
  return !own.rules_out() || (own.failure_code != emu::FaultCode::kCompile &&
                              std::ranges::all_of(subject.knobs().call().outputs, has_expected));
}

// The stored flags are given to the same readers as typed ones.
std::unique_ptr<Subject> restore_project(const Json& result, Device device) {
  const Json& stored = result.at("problem");
  ProblemFlags problem;
  ProjectFlags project;
  std::vector<Flag> flags = problem.followed_by(project.flags());
  flags.push_back(problem.auto_sync_flag());
  const std::vector<std::string> words = stored.at("flags");
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    const auto flag = std::ranges::find(flags, words[i], &Flag::name);
    if (flag == flags.end() || std::holds_alternative<bool*>(flag->target))
      throw InputError("report: flags", fmt::format("{} is not known", words[i]), "Tune again");
    if (auto* const* list = std::get_if<std::vector<std::string>*>(&flag->target))
      (*list)->push_back(words[i + 1]);
    if (auto* const* one = std::get_if<std::optional<std::string>*>(&flag->target))
      **one = words[i + 1];
  }
  const Json& entry = result.at("best").is_null() ? result.value("stock", Json()) : result["best"];
  const Json values = entry.is_null() ? Json::object() : entry.at("knobs");
  std::vector<std::string> knobs;
  for (const auto& [name, value] : values.items()) knobs.push_back(name);
  project::Setting setting = project.setting(text_of(stored.at("spec")), problem);
  setting.device = std::make_shared<Device>(std::move(device));
  const auto opened = project::open_project(std::move(setting));
  return Tunable::open(opened, read_call(*opened, project.call_text(problem)),
                       parse_l2_state(text_of(stored.at("l2"))), knobs);
}

}  // namespace tiletune::cli
