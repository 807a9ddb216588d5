#include "cli/command.h"

#include "results/views/report_text.h"

namespace tiletune::cli {

Flag force_flag(bool& force) {
  return {"--force", "", "Replace files that tiletune did not write, or that were edited", &force};
}

Reply reply_with(Json report, ReportFolder& folder, Ending ending, const Console& console,
                 const std::vector<std::string>& sources) {
  Reply reply{Json(), report_text(report, {sources, folder.path()})};
  if (const auto place = folder.write(report, ending)) {
    if (place != folder.path()) {
      console.err << "The report in " << folder.path()->string()
                  << " has finished results that this one lacks, so it is kept.\n";
    }
    console.err << "Wrote " << folder.names_of_files() << " to " << place->string() << "\n";
  }
  for (const Json& result : report["results"]) {
    if (result["best"].is_null() && reply.failure.empty())
      reply.failure = result["warnings"].back();
  }
  reply.document = std::move(report);
  return reply;
}

}  // namespace tiletune::cli
