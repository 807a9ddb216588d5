#include "cli/project_flags.h"

#include "base/errors.h"
#include "base/text.h"
#include "results/store/cache.h"

namespace tiletune::cli {

std::vector<Flag> ProjectFlags::flags() {
  return {{"--input", "NAME=FILE.npy|LIST",
           "The values of a project's input, as in axes=0,2; may be repeated", &text_.inputs},
          {"--expect", "NAME=FILE.npy", "The right values of one of its outputs; may be repeated",
           &text_.expected},
          {"--zeroed", "NAME",
           "An output, or the workspace, that its caller clears; may be repeated", &text_.zeroed},
          {"--padding", "NAME=COUNT",
           "The elements that mean nothing at the end of each row of an output", &text_.paddings},
          {"--include", "DIR", "A folder of its headers that is not found; may be repeated",
           &include_dirs_},
          {"--op", "NAME", "The operator, if the project has several", &op_}};
}

std::optional<std::string> ProjectFlags::first_given() const {
  ProjectFlags copy = *this;
  for (const Flag& flag : copy.flags()) {
    const auto is_given = [](const auto* value) {
      return *value != std::decay_t<decltype(*value)>();
    };
    if (std::visit(is_given, flag.target)) return flag.name;
  }
  return std::nullopt;
}

project::Setting ProjectFlags::setting(const std::string& folder, const ProblemFlags& problem,
                                       bool keeps_builds) const {
  project::Setting setting{folder, op_.value_or("")};
  for (const std::string& named : include_dirs_) {
    if (std::error_code unknown; !std::filesystem::is_directory(named, unknown))
      throw InputError("--include", named + " is no folder", "Name one that holds headers");
    setting.include_dirs.push_back(resolved(named));
  }
  if (!problem.devices.empty()) setting.device = problem.device_or("");
  if (problem.auto_sync) setting.auto_sync = parse_switch(*problem.auto_sync, "--auto-sync");
  if (keeps_builds) setting.cache = Cache::usual_folder();
  return setting;
}

std::shared_ptr<const project::Project> ProjectFlags::open(const std::string& folder,
                                                           const ProblemFlags& problem,
                                                           bool keeps_builds) const {
  return project::open_project(setting(folder, problem, keeps_builds));
}

void keep_out_of(const project::Project& project, const std::filesystem::path& path,
                 std::string_view flag) {
  const std::filesystem::path& folder = project.kernel()->spec->path;
  const std::filesystem::path below = resolved(path).lexically_relative(folder);
  if (!below.empty() && *below.begin() != "..")
    throw InputError(flag, path.string() + " lies in the project, which is never written to",
                     "Name a folder outside " + folder.string());
}

project::CallText ProjectFlags::call_text(const ProblemFlags& problem) const {
  project::CallText text = text_;
  text.shapes = problem.shapes;
  text.dtypes = problem.dtypes;
  text.attrs = problem.attributes.assignments();
  return text;
}

}  // namespace tiletune::cli
