#include "base/errors.h"
#include "cli/project_flags.h"
#include "cli/saved_arrays.h"
#include "results/report.h"
#include "results/views/check_text.h"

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
    all.push_back({"--save", "DIR", "Write each output there as NAME.npy", &save_});
    all.push_back(force_flag(force_));
    return all;
  }

  Reply run(const Console& /*console*/) override {
    try {
      return check_one_call(project_.open(folder_, problem_));
    } catch (const project::HostFailed& failure) {
      return {{{"faults", Json::array({fault_json(failure.fault)})}}, "", failure.what()};
    }
  }

 private:
  Reply check_one_call(const std::shared_ptr<const project::Project>& project) const {
    Outputs outputs(force_);
    if (save_) keep_out_of(*project, *save_, "--save");
    project::Call call = project::read_call(*project, project_.call_text(problem_));
    const std::unique_ptr<const Subject> subject = project::make_subject(
        project, std::move(call), project::Aim::kCheck, parse_l2_state(problem_.text.l2));
    std::vector<Array> arrays = save_ ? subject->arrays() : std::vector<Array>();
    if (save_) outputs.check(saved_paths(*save_, arrays));

    Outcome outcome{*subject->baseline().candidate};
    subject->show(outcome, arrays);
    if (save_ && outcome.run.finished) {
      for (const std::filesystem::path& file : subject->files()) outputs.protect(file);
      save_arrays(*save_, std::move(arrays), outputs);
    }
    const std::string& failure = outcome.verdict.failure;
    return {entry_json(*subject, outcome), check_text(*subject, outcome),
            failure.empty() ? "" : "the project is wrong for this call: " + failure};
  }

  std::string folder_;
  ProblemFlags problem_;
  ProjectFlags project_;
  std::optional<std::string> save_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace tiletune::cli
