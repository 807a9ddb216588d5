// One line on stderr that redraws itself, and is gone at the end. Only on a terminal.
#pragma once

#include <fmt/core.h>

#include "cli/app.h"
#include "tuner/search/pool.h"

namespace tiletune::cli {

class ProgressBar {
 public:
  explicit ProgressBar(const Console& console) : console_(console) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { draw(""); }

  [[nodiscard]] Progress callback() const {
    return [this](std::string_view what, double done) {
      constexpr int kCells = 30;
      const std::string filled(static_cast<std::size_t>(done * kCells), '#');
      draw(fmt::format("[{:<{}}] {}", filled, kCells, what));
    };
  }

  // Of a workload. A log gets a line for each fifth of a long one.
  void count_problems(std::size_t done, std::size_t all) const {
    constexpr std::size_t kLeastLogged = 30;
    constexpr std::size_t kLoggedSteps = 5;
    const std::string what = fmt::format("{} of {} problems", done, all);
    callback()(what, static_cast<double>(done) / static_cast<double>(all));
    if (!console_.err_is_terminal && all >= kLeastLogged &&
        done * kLoggedSteps % all < kLoggedSteps)
      console_.err << "tiletune: " << what << " are done.\n" << std::flush;
  }

 private:
  void draw(std::string_view line) const {
    if (console_.err_is_terminal) console_.err << "\r\033[K" << line << std::flush;
  }

  const Console& console_;
};

}  // namespace tiletune::cli
