#include "results/views/certainty.h"

#include <fmt/core.h>

#include <algorithm>

#include "readers/device_file.h"

namespace tiletune {

std::string accuracy_statement(const Device& device) {
  if (!device.error) {
    return fmt::format(
        "Times are estimates{}, and {} is uncalibrated: it has no held-out data (measured times "
        "that the model was not fitted to), so their error is unknown.{}",
        device.is_gpu() ? " from an assumed model" : "", device.name,
        device.is_gpu() ? " `tiletune measure` times the finalists on a real device." : "");
  }
  const bool is_ours = std::ranges::count(builtin_device_names(), device.name) != 0;
  const std::optional<std::int64_t> few = device.error->few_times;
  return fmt::format(
      "Times are estimates. Their held-out error, on {} times that the model was not fitted to, "
      "is {:.1f}% on average and {:.1f}% at worst.{}",
      is_ours ? "published" : "measured", device.error->mean_percent, device.error->worst_percent,
      few ? fmt::format(" There are only {} such times, of few kinds of kernel, so expect more.",
                        *few)
          : "");
}

std::optional<SpeedupRange> range_around(double speedup, const Device& device) {
  if (!device.error) return std::nullopt;
  const double factor = 1 + device.error->usual_ratio_percent() / 100;
  return SpeedupRange{speedup / factor, speedup * factor};
}

std::optional<double> speedup(const Ranking& ranking, const Outcome& outcome) {
  if (!ranking.stock || !ranking.stock_is_baseline) return std::nullopt;
  return ranking.stock->run.time_us / outcome.run.time_us;
}

std::optional<SpeedupRange> speedup_range(const Ranking& ranking, const Outcome& outcome,
                                          const Device& device) {
  const std::optional<double> gain = speedup(ranking, outcome);
  if (!gain || !device.error) return std::nullopt;
  const bool is_stock = *gain == 1 && outcome.candidate.knobs == ranking.stock->candidate.knobs;
  return is_stock ? SpeedupRange{1, 1} : range_around(*gain, device);
}

std::string in_brackets(std::optional<SpeedupRange> range) {
  if (!range || range->least == range->most) return "";
  return fmt::format(" ({:.2f}-{:.2f}x)", range->least, range->most);
}

}  // namespace tiletune
