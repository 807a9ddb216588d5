#include "tests/accuracy/held_out.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "tests/support/cases.h"

namespace tiletune::accuracy {
namespace {

const std::filesystem::path kEstimatesFile = kAccuracyDir / "estimates.csv";

FileText device_file_with(const std::string& device, const std::string& ending) {
  constexpr std::string_view kMark = "# Written by ./dev accuracy, from here on.\n";
  constexpr std::int64_t kMostBytes = 1 << 20;
  const std::filesystem::path path = test::kSourceDir / "configs/devices" / (device + ".yaml");
  const std::string text = read_file(path, kMostBytes);
  return {path, fmt::format("{}{}{}", text.substr(0, text.find(kMark)), kMark, ending)};
}

}  // namespace

std::map<std::string, std::string> quoted_families() {
  std::map<std::string, std::string> families;
  for (const auto& family : YAML::LoadFile(kAccuracyDir / "fit.yaml")["quoted_by"]) {
    for (const YAML::Node& device : family.second)
      families[device.Scalar()] = family.first.Scalar();
  }
  return families;
}

std::vector<const Measurement*> Results::where(const Filter& filter) const {
  std::vector<const Measurement*> some;
  for (const Measurement& one : measurements_) {
    if (filter(one)) some.push_back(&one);
  }
  return some;
}

void Results::hold_out(const Filter& among, const Filter& is_held_out,
                       double Estimates::*estimate) {
  const auto chips = chips_with(refit(where([&](const Measurement& one) {
                                        return one.is_fitted && among(one) && !is_held_out(one);
                                      }),
                                      constants_));
  for (const Measurement* one : where(among)) {
    if (is_held_out(*one)) estimates_[one->id].*estimate = estimate_us(*one, chips);
  }
}

void Results::hold_out_each(const Filter& among, std::string Measurement::*group,
                            double Estimates::*estimate) {
  std::set<std::string> names;
  for (const Measurement* one : where(among)) names.insert(one->*group);
  for (const std::string& name : names) {
    fmt::print(stderr, "Fitting without {}\n", name);
    hold_out(
        among, [&](const Measurement& one) { return one.*group == name; }, estimate);
  }
}

void Results::settle(const Filter& among) {
  constants_ =
      refit(where([&](const Measurement& one) { return one.is_fitted && among(one); }), constants_);
  const auto chips = chips_with(constants_);
  for (const Measurement* one : where(among))
    estimates_[one->id].shipped_us = estimate_us(*one, chips);
}

void Results::fit_apart() {
  hold_out_each(is_apart, &Measurement::kernel, &Estimates::held_out_us);
  hold_out_each(is_apart, &Measurement::repository, &Estimates::alone_us);
  settle(is_apart);
}

Results Results::fitted() {
  Results results;
  const Filter is_joint = std::not_fn(is_apart);
  results.hold_out_each(is_joint, &Measurement::repository, &Estimates::held_out_us);
  results.hold_out(is_joint, &Measurement::is_blind, &Estimates::blind_us);
  results.settle(is_joint);
  results.fit_apart();
  return results;
}

Results Results::fitted_apart() {
  Results results = stored();
  results.fit_apart();
  return results;
}

Results Results::stored() {
  Results results;
  for (const test::CsvRow& row : test::read_csv(kEstimatesFile)) {
    results.estimates_[row.at("id")] = {
        std::stod(row.at("held_out_us")), std::stod(row.at("blind_us")),
        std::stod(row.at("shipped_us")), std::stod(row.at("alone_us"))};
  }
  return results;
}

Comparisons Results::compared(double Estimates::*estimate, const Filter& filter) const {
  Comparisons all;
  for (const Measurement* one : where(filter))
    all.push_back({one->repository + " " + one->kernel + " " + one->chip, one->id, "task_us",
                   one->task_us, estimates_.at(one->id).*estimate});
  return all;
}

Comparisons Results::held_out(std::string_view chip_family) const {
  const std::map<std::string, Chip> chips = read_chips();
  return compared(&Estimates::held_out_us,
                  [&](const Measurement& one) { return chips.at(one.chip).family == chip_family; });
}

Comparisons Results::vector_times(const Filter& filter) const {
  const std::map<std::string, Chip> chips = read_chips();
  Comparisons all;
  for (const Measurement* one : where(filter)) {
    if (one->vector_us == 0) continue;
    const Cycles busy = estimate(*one, chips).slowest.busy_cycles[emu::Pipe::kVector];
    all.push_back({one->kernel, one->id, "vec_us", one->vector_us,
                   chips.at(one->chip).device.to_us(static_cast<double>(busy))});
  }
  return all;
}

void Results::store() const {
  const auto with_few_times =
      YAML::LoadFile(kAccuracyDir / "fit.yaml")["with_few_times"].as<std::vector<std::string>>();
  std::set<std::string> refitted;
  for (const auto& [name, chip] : read_chips()) {
    if (std::ranges::count(constants_, chip.fitted.back(), &FittedConstant::device) != 0)
      refitted.insert(chip.family);
  }
  std::map<std::string, std::string> endings;
  for (const auto& [device, family] : quoted_families()) {
    if (!refitted.contains(family)) continue;
    const Comparisons all = held_out(family);
    const Errors errors = errors_of(all);
    const bool is_few = std::ranges::count(with_few_times, family) != 0;
    endings[device] =
        fmt::format("error_percent: {{mean: {:.1f}, worst: {:.0f}, ratio: {:.0f}{}}}\n",
                    errors.mean, errors.worst, ratio_error_percent(all),
                    is_few ? fmt::format(", few_times: {}", all.size()) : "");
  }
  for (const FittedConstant& one : constants_) {
    endings[one.device] +=
        fmt::format("{}: {{{}: {}}}  # +-{:.0f}%\n", one.key,
                    name(one.is_determined() ? Basis::kMeasured : Basis::kAssumed), one.value,
                    100 * one.spread);
  }
  std::vector<FileText> files{
      {kEstimatesFile, "id,measured_us,held_out_us,blind_us,shipped_us,alone_us\n"}};
  for (const Measurement& one : measurements_) {
    const auto [held_out_us, blind_us, shipped_us, alone_us] = estimates_.at(one.id);
    files[0].bytes += fmt::format("{},{},{:.6g},{:.6g},{:.6g},{:.6g}\n", one.id, one.task_us,
                                  held_out_us, blind_us, shipped_us, alone_us);
  }
  for (const auto& [device, ending] : endings) files.push_back(device_file_with(device, ending));
  write_atomically(files);
}

}  // namespace tiletune::accuracy
