#include "tests/accuracy/refit.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

namespace tiletune::accuracy {
namespace {

const std::map<std::string, Chip>& shipped_chips() {
  static const std::map<std::string, Chip> kShipped = read_chips();
  return kShipped;
}

Constants usual_constants(bool apart) {
  Constants all;
  for (const auto& device : YAML::LoadFile(kAccuracyDir / "fit.yaml")["unknowns"]) {
    const Chip& chip =
        std::ranges::find(shipped_chips(), device.first.Scalar(), [](const auto& named) {
          return named.second.fitted.back();
        })->second;
    if (chip.is_apart != apart) continue;
    for (const auto& entry : device.second) {
      const std::string& key = entry.first.Scalar();
      all.push_back({device.first.Scalar(),
                     key,
                     {entry.second[0].as<double>(), entry.second[1].as<double>(),
                      range_of(key, chip.device.generation)}});
    }
  }
  return all;
}

// The times of one kernel share their errors, so a long series counts as a few.
std::vector<MeasuredTime> weighted(const std::vector<const Measurement*>& measurements) {
  constexpr double kMostWeightOfAKernel = 4;
  std::map<std::string, double> counts;
  for (const Measurement* one : measurements) ++counts[one->repository + one->kernel];
  std::vector<MeasuredTime> times;
  for (const Measurement* one : measurements)
    times.push_back({one->task_us,
                     std::min(1.0, kMostWeightOfAKernel / counts[one->repository + one->kernel])});
  return times;
}

}  // namespace

bool FittedConstant::is_determined() const {
  constexpr double kNarrowedTo = 0.7;
  return spread <= kNarrowedTo * unknown.spread;
}

std::map<std::string, Chip> chips_with(const Constants& constants) {
  std::map<std::string, Chip> chips = shipped_chips();
  for (auto& [name, chip] : chips) {
    std::vector<Constant> own;
    for (const FittedConstant& one : constants) {
      if (std::ranges::count(chip.fitted, one.device) != 0) own.push_back({one.key, one.value});
    }
    set_constants(chip.device, own, name);
    chip.device.constants.clear();  // each replay copies the device
  }
  return chips;
}

emu::LaunchTime estimate(const Measurement& measurement, const std::map<std::string, Chip>& chips) {
  const Chip& chip = chips.at(measurement.chip);
  if (chip.memory_share == 1) return replay(measurement.description, chip.device, measurement.l2);
  Device device = chip.device;
  device.memory.tb_per_s *= chip.memory_share;
  return replay(measurement.description, device, measurement.l2);
}

double estimate_us(const Measurement& measurement, const std::map<std::string, Chip>& chips) {
  return estimate(measurement, chips).time_us;
}

bool is_apart(const Measurement& measurement) {
  return shipped_chips().at(measurement.chip).is_apart;
}

Constants refit(const std::vector<const Measurement*>& measurements, const Constants& settled) {
  constexpr double kNoise = 0.1;
  Constants constants = settled;
  std::vector<Unknown> unknowns;
  for (const FittedConstant& one : usual_constants(is_apart(*measurements.at(0)))) {
    constants.push_back(one);
    unknowns.push_back(one.unknown);
  }
  const std::span<FittedConstant> open = std::span(constants).last(unknowns.size());
  const auto model = [&](std::span<const double> values) -> Estimator {
    for (std::size_t i = 0; i < values.size(); ++i) open[i].value = values[i];
    return [&, chips = chips_with(constants)](std::size_t i) {
      return estimate_us(*measurements[i], chips);
    };
  };
  const Fit found = fit(model, unknowns, weighted(measurements), kNoise);
  for (std::size_t i = 0; i < open.size(); ++i) {
    open[i].value = std::stod(fmt::format("{:.3g}", found.values[i]));
    open[i].spread = found.spreads[i];
  }
  return constants;
}

}  // namespace tiletune::accuracy
