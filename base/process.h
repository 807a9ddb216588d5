// Other programs: a user's timing command, or the host's compiler.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace tiletune {

struct Exited {
  std::string output;   // stdout; of a long one, its first megabyte
  std::string errors;   // stderr, likewise
  std::string failure;  // empty if it exited with 0 in time
  bool started = true;
};

// No shell reads the arguments. At the limit, the program and all that it started are killed; so
// they are before Stopped is thrown. `variables` are NAME=VALUE, and override those of the
// environment.
Exited run_program(const std::vector<std::string>& arguments, std::chrono::duration<double> limit,
                   const std::vector<std::string>& variables = {});

}  // namespace tiletune
