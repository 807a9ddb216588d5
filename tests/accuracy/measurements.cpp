#include "tests/accuracy/measurements.h"

#include <yaml-cpp/yaml.h>

#include <set>

#include "readers/device_file.h"

namespace tiletune::accuracy {
namespace {

// A fact stands with the time, or once for all times of its kernel or its repository.
class Facts {
 public:
  explicit Facts(std::vector<YAML::Node> levels) : levels_(std::move(levels)) {}

  template <class T>
  T get(const char* key, std::optional<T> otherwise = std::nullopt) const {
    for (const YAML::Node& level : levels_) {
      if (level[key]) return level[key].as<T>();
    }
    if (otherwise) return *otherwise;
    throw std::runtime_error(levels_[0]["id"].Scalar() + " has no " + key);
  }

 private:
  std::vector<YAML::Node> levels_;
};

std::optional<ProblemText> groupnorm_of(const Facts& facts) {
  const auto groups = facts.get<std::string>("groups", "");
  if (groups.empty()) return std::nullopt;
  return ProblemText{.op = "groupnorm",
                     .shape = facts.get<std::string>("shape"),
                     .dtype = facts.get<std::string>("dtype"),
                     .attrs = {"groups=" + groups}};
}

Measurement measurement_of(const Facts& facts, const YAML::Node& steps) {
  return {facts.get<std::string>("id"),
          facts.get<std::string>("repository"),
          facts.get<std::string>("kernel"),
          facts.get<std::vector<std::string>>("kinds"),
          facts.get<std::string>("chip"),
          parse_l2_state(facts.get<std::string>("l2")),
          facts.get<bool>("blind", false),
          facts.get<double>("task_us"),
          {facts.get<std::int64_t>("cores"), facts.get<std::int64_t>("alike"),
           facts.get<bool>("in_step", false), facts.get<std::string>("launch") == "framework",
           facts.get<double>("repeated", 1), facts.get<std::vector<std::int64_t>>("tensor_bytes"),
           Work(steps[facts.get<std::string>("id")].as<std::string>())},
          facts.get<bool>("fitted", true),
          facts.get<double>("vector_us", 0),
          groupnorm_of(facts)};
}

}  // namespace

emu::LaunchTime replay(const Description& description, const Device& device, L2State l2) {
  constexpr int kSpacingLog2 = 44;
  // A part of the work fills as much of a smaller L2 as the whole does of the real one.
  Device smaller = device;
  smaller.memory.l2_bytes =
      std::llround(static_cast<double>(device.memory.l2_bytes) / description.repeated);
  emu::LaunchShape launch{&smaller, description.cores, l2, description.is_framework, {}};
  for (const std::int64_t bytes : description.tensor_bytes) {
    const std::int64_t begin = (std::ssize(launch.tensors) + 1) << kSpacingLog2;
    launch.tensors.push_back({begin, begin + bytes});
  }
  std::vector<emu::TimedCore> cores;
  for (std::int64_t i = 0; i < (description.in_step ? description.cores : 1); ++i)
    cores.push_back({{i, description.in_step ? 1 : description.alike}, first_guess(launch)});

  thread_local emu::CoreClock clock;
  do {
    clock.reset({.device = &smaller, .surroundings = cores[0].surroundings});
    description.work.replay(clock, launch.tensors);
    const emu::CoreTime time = clock.finish();
    for (emu::TimedCore& core : cores) core.time = time;
  } while (correct_surroundings(launch, cores));
  emu::LaunchTime time = time_of_launch(launch, cores);
  for (Cycles& busy : time.slowest.busy_cycles)
    busy = std::llround(description.repeated * static_cast<double>(busy));
  time.time_us = time.launch_us + description.repeated * (time.time_us - time.launch_us);
  return time;
}

std::vector<Measurement> read_measurements() {
  const std::set<std::filesystem::path> files(
      std::filesystem::directory_iterator(kAccuracyDir / "measured"), {});
  std::vector<Measurement> all;
  for (const std::filesystem::path& file : files) {
    const YAML::Node repository = YAML::LoadFile(file);
    const YAML::Node steps = YAML::LoadFile(kAccuracyDir / "steps" / file.filename());
    for (const YAML::Node& kernel : repository["kernels"]) {
      for (const YAML::Node& time : kernel["times"])
        all.push_back(measurement_of(Facts({time, kernel, repository}), steps));
    }
  }
  return all;
}

std::map<std::string, Chip> read_chips() {
  std::map<std::string, Chip> chips;
  for (const auto& entry : YAML::LoadFile(kAccuracyDir / "fit.yaml")["chips"]) {
    const std::string& name = entry.first.Scalar();
    YAML::Node device = entry.second["device"];
    device["name"] = name;
    chips[name] = {
        entry.second["family"].Scalar(), entry.second["fitted"].as<std::vector<std::string>>(),
        parse_device(YAML::Dump(device), name), entry.second["memory_share"].as<double>(1),
        entry.second["apart"].as<bool>(false)};
  }
  return chips;
}

}  // namespace tiletune::accuracy
