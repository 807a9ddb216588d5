#include <unistd.h>

#include <iostream>

#include "cli/app.h"

int main(int argc, char** argv) {
  return tiletune::cli::run_app({argv + 1, argv + argc},
                                {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}
