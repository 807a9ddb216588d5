// The folder that --out names, with the four files of a report.
#pragma once

#include "base/document.h"
#include "base/outputs.h"

namespace tiletune {

// Whether the command did all that it could, so that any gap in its report is the answer.
enum class Ending { kComplete, kMaybeCutShort };

class ReportFolder {
 public:
  // With no path, nothing is written. Throws InputError if the files could not be replaced.
  ReportFolder(const std::optional<std::string>& path, Outputs& outputs);

  [[nodiscard]] const std::optional<std::filesystem::path>& path() const { return path_; }

  // A fifth file. With no text, one that an earlier run wrote is removed, since it would pass for
  // this report's. Throws InputError.
  void attach(std::string name, std::string text = "");
  [[nodiscard]] std::string names_of_files() const;

  // Gives where the files went. A report that was cut short goes to the subfolder `partial` if it
  // would otherwise replace results that it lacks. Throws InputError.
  std::optional<std::filesystem::path> write(const Json& report, Ending ending);

 private:
  std::optional<std::filesystem::path> path_;
  Outputs& outputs_;
  std::optional<FileText> attached_;
};

}  // namespace tiletune
