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

 private:
  void draw(std::string_view line) const {
    if (console_.err_is_terminal) console_.err << "\r\033[K" << line << std::flush;
  }

  const Console& console_;
};

}  // namespace tiletune::cli
