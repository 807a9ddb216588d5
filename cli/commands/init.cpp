#include <fmt/format.h>

#include "cli/project_flags.h"
#include "readers/draft/first_spec.h"

namespace tiletune::cli {
namespace {

std::string advice_on(const draft::Draft& spec, const std::optional<std::string>& file) {
  std::string text = file ? fmt::format("Wrote {}. ", *file) : "";
  if (!spec.failure.empty()) {
    text += fmt::format("It does not run yet: {}\n", spec.failure);
  } else {
    text += file ? fmt::format("It runs as written: tiletune run --kernel {}\n", *file)
                 : "It runs as written.\n";
  }
  for (const std::string& doubt : doubts_of(spec)) text += fmt::format("Check: {}.\n", doubt);
  return text;
}

class Init final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"init", "Write a spec for your own Ascend C kernel, and try it",
            "init op_kernel/add_custom.cpp --out add.yaml"};
  }

  std::vector<Flag> flags() override {
    std::vector<Flag> all{
        {"KERNEL", "", "A kernel's file or a project's folder. It runs as native code", &source_,
         true},
        {"--entry", "NAME", "Which entry, if there are several (the first)", &entry_},
        {"--out", "FILE", "Write the spec there", &out_},
        {"--shape", "[NAME=]AxBxC", "Of a tensor of a project's OpDef (usual ones are tried)",
         &problem_.shapes},
        {"--dtype", "[NAME=]TYPE", "Likewise (the OpDef's first that runs)", &problem_.dtypes},
        problem_.attributes.flags()[0],
        {"--device", "NAME|FILE", "A built-in device or a device file (one that the OpDef names)",
         &problem_.devices},
        problem_.auto_sync_flag()};
    for (const Flag& flag : project_.flags()) all.push_back(flag);
    all.push_back(force_flag(force_));
    return all;
  }

  Reply run(const Console& console) override {
    namespace fs = std::filesystem;
    Outputs outputs(force_);
    const fs::path out = out_.value_or("spec.yaml");
    if (out_) outputs.check({out});
    draft::Wish wish{project_.setting(source_, problem_), project_.call_text(problem_), entry_,
                     std::nullopt, out.filename()};
    if (!problem_.devices.empty() && is_device_file(problem_.devices[0]))
      wish.device_file = problem_.devices[0];
    try {
      const draft::Draft spec = draft::first_spec(wish);
      const std::string text = spec_text(spec, fs::absolute(out).parent_path());
      if (out_) outputs.write(out.parent_path(), {{out, text}});
      console.err << advice_on(spec, out_);
      return {parse_document(text, "the spec"), text};
    } catch (const project::HostFailed& failure) {
      return {Json::object(), "", failure.what()};
    }
  }

 private:
  std::string source_;
  std::optional<std::string> entry_, out_;
  ProblemFlags problem_;
  ProjectFlags project_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<Init>(); }

}  // namespace tiletune::cli
