// A command declares its flags as data, so that only app.cpp depends on the parser.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "cli/app.h"
#include "results/store/report_folder.h"

namespace tiletune::cli {

struct Flag {
  // A bool is a switch, and a vector may be given several times.
  using Target =
      std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*>;

  std::string name;  // "--top", or "OP" for a positional argument
  std::string placeholder;
  std::string help;
  Target target;
  bool required = false;
};

// What a command has to say, in both forms.
struct Reply {
  Json document;
  std::string table;
  std::string failure{};  // if not empty, it goes to stderr and the exit code is 1
  std::string cause{};    // follows it, unless the table is shown, which tells it already
};

class Command {
 public:
  struct About {
    std::string name;
    std::string summary;
    std::string example;
  };

  virtual ~Command() = default;
  [[nodiscard]] virtual About about() const = 0;
  virtual std::vector<Flag> flags() = 0;
  // Throws InputError.
  virtual Reply run(const Console& console) = 0;
};

std::unique_ptr<Command> tune_command();
std::unique_ptr<Command> tmp_size_command();
std::unique_ptr<Command> plan_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> measure_command();
std::unique_ptr<Command> calibrate_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> init_command();
std::unique_ptr<Command> list_command();

// For every command that writes files.
Flag force_flag(bool& force);

// Prints a report, and writes its files if there is a folder. `sources` are the arguments with
// which `import` reads what was tuned.
Reply reply_with(Json report, ReportFolder& folder, Ending ending, const Console& console,
                 const std::vector<std::string>& sources = {});

}  // namespace tiletune::cli
