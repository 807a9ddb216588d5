#include "cli/problem_flags.h"
#include "readers/workloads/workload.h"

namespace tiletune::cli {
namespace {

class Import final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"import", "Print the workload in a profile, a benchdnn batch, a oneDNN log or a CSV",
            "import op_summary.csv --groups 32 > model.yaml"};
  }

  std::vector<Flag> flags() override {
    std::vector<Flag> all = attributes_.flags();
    all.insert(
        all.begin(),
        {"FILE", "", "One or more files; their kind is told from their contents", &paths_, true});
    return all;
  }

  Reply run(const Console& console) override {
    Workload workload = read_workloads(paths_, console.err);
    supply_attributes(workload, attributes_.assignments());
    const Json document = workload_json(workload);
    console.err << document["problems"].size() << " problems; " << document["skipped"].size()
                << " kinds of rows skipped\n";
    return {document, as_yaml_text(document)};
  }

 private:
  std::vector<std::string> paths_;
  AttributeFlags attributes_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace tiletune::cli
