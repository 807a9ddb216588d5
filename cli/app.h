#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace tiletune::cli {

enum ExitCode : int {
  kDone = 0,
  kNoSoundTiling = 1,  // or a kernel fault; the report is still written
  kBadInput = 2,
  kInterrupted = 130,  // by Ctrl-C; what was finished is still written
};

struct Console {
  std::ostream& out;  // data
  std::ostream& err;  // progress and messages
  bool err_is_terminal = false;
};

// The arguments do not include the program's name.
ExitCode run_app(std::vector<std::string> arguments, const Console& console);

}  // namespace tiletune::cli
