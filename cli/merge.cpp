#include <set>

#include "cli/command.h"
#include "planner/errors.h"
#include "results/stored.h"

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
            {"--out", "DIR", "Write the joined report's files there", &out_}};
  }

  Reply run(const Console& console) override {
    std::vector<Json> reports;
    std::set<std::string> shards;
    for (const std::string& path : paths_) {
      const Json& report = reports.emplace_back(read_report(path));
      if (!report.contains("totals"))
        throw InputError(path, "it holds only the chosen configs", "Merge the report.json files");
      if (report.contains("shard")) shards.insert(report["shard"].get<std::string>());
    }
    const std::string all =
        shards.empty() ? "0" : shards.begin()->substr(shards.begin()->find('/') + 1);
    Reply reply = reply_with(merged(reports), out_, console);
    if (std::to_string(shards.size()) != all)
      reply.failure = fmt::format("only {} of {} shards were given, so problems are missing",
                                  shards.size(), all);
    return reply;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace tiletune::cli
