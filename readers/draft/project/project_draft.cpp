#include "readers/draft/project/project_draft.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/project/launch/launch.h"
#include "kernels/project/launch/tiling_struct.h"
#include "kernels/project/layout/includes.h"
#include "planner/user/planner.h"
#include "readers/draft/knobs.h"
#include "readers/draft/project/tensor_keys.h"
#include "readers/draft/project/tiling_fields.h"
#include "readers/draft/project/usual_call.h"

namespace tiletune::draft {
namespace {

std::map<std::string, std::string> macros_in(std::string_view source) {
  std::map<std::string, std::string> macros;
  for (const std::string_view line : split(source, "\n")) {
    const std::vector<std::string_view> words = split(line, " ");
    if (words.size() == 3 && words[0] == "#define") macros[std::string(words[1])] = words[2];
  }
  return macros;
}

class ProjectDrafter {
 public:
  ProjectDrafter(const project::Project& project, const TriedCall& tried, const Trials& trials)
      : project_(project),
        tried_(tried),
        trials_(trials),
        sources_(*project.kernel()->sources),
        answer_(project.ask(framework::Question::kTile, tried.call)),
        launch_(project::candidate_of(project, tried.call, answer_)),
        spec_(bound_spec(project, tried.call, answer_)),
        type_(project, answer_.tiling_key, user::instance_of(launch_).defines),
        draft_{spec_.kernel} {}

  Draft write() {
    constexpr std::int64_t kFewValues = 64;
    draft_.entry.value = spec_.entry;
    draft_.include_dirs = spec_.include_dirs;
    std::erase(draft_.include_dirs, spec_.kernel.parent_path());
    draft_.arguments = arguments_of(spec_, launch_.workspace_bytes, tried_.call, kFewValues);
    draft_.block_dim.value = launch_.block_dim;
    add_launch_keys();
    add_macros();
    add_tiling();
    add_remarks();

    const bool is_as_checked = !tried_.trial.is_clean() || runs_as_checked(draft_) || spell_out();
    const Trial trial = trials_.settle(draft_);
    if (!is_as_checked)
      draft_.doubts.emplace_back("its time or its results are not quite those of `check`");
    if (trial.is_clean()) add_knobs(draft_, trial, sources_, trials_);
    return draft_;
  }

 private:
  void add_launch_keys() {
    constexpr double kMuchLongerS = 10;
    std::vector<Line>& keys = draft_.other_keys;
    keys.push_back({"as_project", true});
    if (!spec_.auto_sync) keys.push_back({"auto_sync", false});
    if (spec_.time_limit_s >= kMuchLongerS) keys.push_back({"time_limit", spec_.time_limit_s});
    if (launch_.tiling_key != 0) keys.push_back({"tiling_key", launch_.tiling_key});
  }

  // Those of the project's build that the kernel reads, and that a spec does not imply.
  void add_macros() {
    auto implied = macros_in(user::preamble(spec_, sources_, project_.device().generation));
    for (const auto& [name, value] : macros_in(user::instance_of(launch_).defines)) {
      if (sources_.mention(name) && implied[name] != value && name != "TILING_KEY_VAR")
        draft_.defines.push_back({name, value});
    }
  }

  // Unless it is among those that a spec reads anyway.
  [[nodiscard]] std::optional<std::filesystem::path> header_of(const std::string& type) const {
    for (const std::filesystem::path& file : project_.host().files()) {
      const std::string text = read_text(file, project::kMostSourceBytes);
      const user::Tokens tokens(text);
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens.spell(i, {"BEGIN_TILING_DATA_DEF", "(", type})) continue;
        const bool is_usual =
            file.extension() == ".h" &&
            file.parent_path() == resolved(spec_.kernel.parent_path() / "../op_host");
        return is_usual ? std::nullopt : std::optional(file);
      }
    }
    return std::nullopt;
  }

  static Argument& tiling_of(Draft& draft) {
    return *std::ranges::find_if(draft.arguments,
                                 [](const Argument& one) { return one.has_role("tiling"); });
  }

  // As the spec's own build will see it, which also knows the structs of the library.
  [[nodiscard]] user::Layout compiled_layout() const {
    const user::Sources sources(spec_.kernel, spec_.include_dirs, draft_.tiling_header);
    user::Spec described = spec_;
    std::string defines;
    for (const Line& define : draft_.defines) {
      described.defines.push_back({define.name, define.value.get<std::string>()});
      defines += fmt::format("#undef {0}\n#define {0} {1}\n", define.name, text_of(define.value));
    }
    return user::Builds(described, sources, project_.device().generation, trials_.setting().cache)
        .layouts({type_.name()}, defines)[type_.name()];
  }

  void add_tiling() {
    const std::string& bytes = answer_.tiling_data;
    std::vector<Line>& fields = tiling_of(draft_).fields;
    if (!type_.name().empty()) {
      draft_.other_keys.push_back({"tiling_struct", type_.name()});
      draft_.tiling_header = header_of(type_.name());
      fields = fields_in(bytes, compiled_layout(), false);
    }
    if (!fields.empty() || bytes.empty()) return;
    const user::Layout hosts = type_.layout(user::instance_of(launch_).defines);
    const bool is_flat = std::ranges::all_of(hosts, [](const user::Member& member) {
      return member.dtype && member.extents.size() <= 1 &&
             member.path.find('.') == std::string::npos;
    });
    fields = is_flat && !hosts.empty() ? fields_in(bytes, hosts, true) : words_in(bytes);
  }

  void add_remarks() {
    std::string flags;
    for (const auto& [flag, value] : project::flags_of(tried_.call))
      flags += fmt::format(" {} {}", flag, value);
    draft_.origins = {
        fmt::format("The host code of {} gave this launch for{}.", project_.op().name, flags),
        "The tiling's numbers hold for these shapes only: run `init` again for others, and",
        "`tiletune tune PROJECT` to search them."};
    draft_.doubts = tried_.guesses;
    for (const auto* all : {&tried_.call.assumed, &project_.warnings()})
      draft_.doubts.insert(draft_.doubts.end(), all->begin(), all->end());
  }

  [[nodiscard]] bool runs_as_checked(const Draft& draft) const {
    const Trial trial = trials_.run(draft);
    return trial.time_us == tried_.trial.time_us && trial.results == tried_.trial.results;
  }

  // A range is not the values that `check` makes up, and fields cannot say all: a union, a
  // bit-field, or a struct that is read as another. Returns whether the long forms help.
  bool spell_out() {
    constexpr std::int64_t kManyValues = 1 << 15;
    Draft longer = draft_;
    longer.arguments = arguments_of(spec_, launch_.workspace_bytes, tried_.call, kManyValues);
    tiling_of(longer).fields = tiling_of(draft_).fields;
    if (!runs_as_checked(longer)) {
      tiling_of(longer).fields = words_in(answer_.tiling_data);
      if (!runs_as_checked(longer)) return false;
    }
    draft_ = std::move(longer);
    return true;
  }

  const project::Project& project_;
  const TriedCall& tried_;
  const Trials& trials_;
  const user::Sources& sources_;
  framework::Answer answer_;
  Candidate launch_;
  user::Spec spec_;
  project::TilingType type_;
  Draft draft_;
};

}  // namespace

Draft project_draft(const std::shared_ptr<const project::Project>& project,
                    const project::CallText& given, const Trials& trials) {
  const TriedCall tried = usual_call(project, given);
  return ProjectDrafter(*project, tried, trials).write();
}

}  // namespace tiletune::draft
