#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/app.h"

int main(int argc, char** argv) {
  // A reader that has gone is reported like any other failed write, and before the work if it can
  // be.
  std::signal(SIGPIPE, SIG_IGN);
  pollfd out{STDOUT_FILENO, 0, 0};
  if (poll(&out, 1, 0) > 0) std::cout.setstate(std::ios::badbit);
  return tiletune::cli::run_app({argv + 1, argv + argc},
                                {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}
