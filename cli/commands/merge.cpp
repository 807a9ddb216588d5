#include <fmt/format.h>

#include "base/errors.h"
#include "cli/command.h"
#include "results/store/stored.h"
#include "results/store/wholeness.h"

namespace tiletune::cli {
namespace {

class Merge final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"merge", "Join the reports of several shards or runs",
            "merge shard*/report.json --out out/"};
  }

  std::vector<Flag> flags() override {
    return {{"REPORT", "", "Reports, or the folders that hold them", &paths_, true},
            {"--out", "DIR", "Write the joined report's files there", &out_},
            force_flag(force_)};
  }

  Reply run(const Console& console) override {
    Outputs outputs(force_);
    std::vector<Json> reports;
    for (const std::string& path : paths_) {
      const Json& report = reports.emplace_back(read_report(path));
      if (!report.contains("totals"))
        throw InputError(path, "it holds only the chosen configs", "Merge the report.json files");
    }
    Json report = merged(reports);
    const std::vector<std::string> lacking = missing_shards(report);
    ReportFolder folder(out_, outputs);
    Reply reply = reply_with(std::move(report), folder, Ending::kMaybeCutShort, console);
    if (!lacking.empty())
      reply.failure = fmt::format("problems are missing: {}", fmt::join(lacking, "; "));
    return reply;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> out_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace tiletune::cli
