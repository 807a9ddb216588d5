#include "cli/model_flags.h"
#include "cli/problem_flags.h"
#include "readers/workloads/workload.h"
#include "results/overview/findings.h"

namespace tiletune::cli {
namespace {

class Import final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"import",
            "Print the workload in a profile, a model, a benchdnn batch, a oneDNN log or a CSV",
            "import op_summary.csv --groups 32 > model.yaml"};
  }

  std::vector<Flag> flags() override {
    std::vector<Flag> all = attributes_.flags();
    all.insert(all.begin(),
               {"FILE", "", "One or more files or folders; their kind is told from their contents",
                &paths_, true});
    all.push_back(model_.dimension_flag());
    all.push_back({"--dtype", "TYPE", "The float type of a model, in place of its own", &dtypes_});
    return all;
  }

  Reply run(const Console& console) override {
    Workload workload = read_workloads(paths_, console.err, model_.options(dtypes_));
    supply_attributes(workload, attributes_.assignments());
    const Json document = workload_json(workload);
    console.err << document["problems"].size() << " problems; " << document["skipped"].size()
                << " kinds of rows skipped\n";
    if (const Json coverage = document.value("coverage", Json()); !coverage.is_null()) {
      console.err << fmt::format("The problems cover {} of the vector time, which is {} us.\n",
                                 percent_text(coverage["tuned_us"], coverage["vector_us"]),
                                 us_text(coverage["vector_us"]));
    }
    return {document, as_yaml_text(document)};
  }

 private:
  ModelFlags model_;
  std::vector<std::string> dtypes_;
  std::vector<std::string> paths_;
  AttributeFlags attributes_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace tiletune::cli
