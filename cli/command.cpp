#include "cli/command.h"

#include "results/report_text.h"
#include "results/stored.h"

namespace tiletune::cli {

Reply reply_with(Json report, const std::optional<std::string>& folder, const Console& console) {
  Reply reply{Json(), report_text(report)};
  if (folder) {
    write_atomically(report_files(*folder, report));
    console.err << "Wrote report.json, report.yaml, report.html and tuned.yaml to " << *folder
                << "\n";
  }
  for (const Json& result : report["results"]) {
    if (result["best"].is_null() && reply.failure.empty())
      reply.failure = result["warnings"].back();
  }
  reply.document = std::move(report);
  return reply;
}

}  // namespace tiletune::cli
