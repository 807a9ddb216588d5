#include "tuner/check/check.h"
#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/progress_bar.h"
#include "cli/project_flags.h"
#include "cli/saved_arrays.h"
#include "results/report.h"
#include "results/views/check_text.h"
#include "results/views/sweep_text.h"

namespace tiletune::cli {
namespace {

class Check final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"check",
            "Run an operator project as it is, host code and kernel, and report its faults",
            "check AddCustom/ --shape x=8x2048 --shape y=8x2048 --dtype f16 --sweep"};
  }

  std::vector<Flag> flags() override {
    std::vector<Flag> all{
        {"PROJECT", "", "The folder with op_host and op_kernel. It runs as native code", &folder_,
         true},
        {"--shape", "[NAME=]AxBxC", "Of a tensor of the OpDef; may be repeated", &problem_.shapes},
        {"--dtype", "[NAME=]TYPE", "Likewise; the OpDef gives those of the others",
         &problem_.dtypes},
        problem_.attributes.flags()[0],
        {"--device", "NAME|FILE", "A built-in device or a device file (one that the OpDef names)",
         &problem_.devices},
        {"--l2", "cold|dirty|warm", "What L2 holds at the launch (cold)", &problem_.text.l2},
        problem_.auto_sync_flag()};
    for (const Flag& flag : project_.flags()) all.push_back(flag);
    all.insert(
        all.end(),
        {{"--save", "DIR", "Write each output there as NAME.npy", &save_},
         force_flag(force_),
         {"--sweep", "", "Hunt for shapes like this one, in each dtype, that break it", &sweeps_},
         {"--jobs", "N", "Threads (all cores); the result does not depend on them", &threads_},
         {"--time-limit", "90s|5m", "End with what is known after this long", &time_limit_}});
    return all;
  }

  Reply run(const Console& console) override {
    if (sweeps_ && save_)
      throw InputError("--save", "a sweep runs many shapes", "Leave out --sweep to save one");
    const auto threads = static_cast<int>(threads_ ? parse_count(*threads_, "--jobs", 1024) : 0);
    const L2State l2 = parse_l2_state(problem_.text.l2);
    if (time_limit_)
      stop_after(std::chrono::duration<double>(parse_seconds(*time_limit_, "--time-limit")));
    Reply reply;
    try {
      const check::SharedProject project = project_.open(folder_, problem_);
      with_threads(threads, [&] {
        reply = sweeps_ ? sweep_shapes(project, l2, console) : check_one_call(project, l2);
      });
    } catch (const project::HostFailed& failure) {
      return reply_without_launch(check::host_failure(failure));
    }
    return reply;
  }

 private:
  static Reply reply_without_launch(const check::Checked& checked) {
    return {check_json(Json::object(), checked), "", checked.failure};
  }

  Reply check_one_call(const check::SharedProject& project, L2State l2) const {
    if (save_) keep_out_of(*project, *save_, "--save");
    const project::Call call = project::read_call(*project, project_.call_text(problem_));
    check::Checked checked = check::check_call(
        project, call, {.l2 = l2, .effort = {}, .keeps_arrays = save_.has_value()});
    if (!checked.subject) return reply_without_launch(checked);
    if (save_ && checked.outcome->run.finished) {
      Outputs outputs(force_);
      for (const std::filesystem::path& file : checked.subject->files()) outputs.protect(file);
      outputs.check(saved_paths(*save_, checked.arrays));
      save_arrays(*save_, std::move(checked.arrays), outputs);
    }
    return {check_json(entry_json(*checked.subject, *checked.outcome), checked),
            check_text(call, checked), checked.fails() ? "the project is wrong for this call" : "",
            checked.failure};
  }

  Reply sweep_shapes(const check::SharedProject& project, L2State l2,
                     const Console& console) const {
    const project::CallText text = project_.call_text(problem_);
    const ProgressBar bar(console);
    const check::Sweep sweep = check::sweep(project, text, {l2, entry_json, bar.callback()});
    const SweepView view(*project, sweep, folder_, flags_of_every_call(*project, text));
    return {view.json(), view.text(), view.failure(),
            sweep.failures.empty() ? "" : sweep.probes[sweep.failures[0].smallest].checked.failure};
  }

  [[nodiscard]] Problem::Flags flags_of_every_call(const project::Project& project,
                                                   const project::CallText& text) const {
    Problem::Flags flags;
    for (const std::string& attribute : text.attrs) flags.emplace_back("--attr", attribute);
    for (const std::string& name : text.zeroed) flags.emplace_back("--zeroed", name);
    for (const std::string& padding : text.paddings) flags.emplace_back("--padding", padding);
    for (const std::string& device : problem_.devices) flags.emplace_back("--device", device);
    if (problem_.text.l2 != ProblemText().l2) flags.emplace_back("--l2", problem_.text.l2);
    if (problem_.auto_sync) flags.emplace_back("--auto-sync", *problem_.auto_sync);
    if (!project.setting().op.empty()) flags.emplace_back("--op", project.setting().op);
    for (const std::filesystem::path& folder : project.setting().include_dirs)
      flags.emplace_back("--include", folder);
    return flags;
  }

  std::string folder_;
  ProblemFlags problem_;
  ProjectFlags project_;
  std::optional<std::string> save_, threads_, time_limit_;
  bool force_ = false;
  bool sweeps_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace tiletune::cli
