// The task times that others published, each with a description of the work that was timed.
#pragma once

#include <filesystem>
#include <map>

#include "planner/op_planner.h"
#include "tests/accuracy/work.h"

namespace tiletune::accuracy {

inline const std::filesystem::path kAccuracyDir = TILETUNE_SOURCE_DIR "/tests/accuracy";

// The slowest core stands for all.
struct Description {
  std::int64_t cores = 1;
  std::int64_t alike = 1;  // how many such cores would make the traffic of the launch
  bool in_step = false;    // they all load the same addresses
  bool is_framework = false;
  double repeated = 1;  // the steps are one of so many parts that take equally long
  std::vector<std::int64_t> tensor_bytes;
  Work work{""};
};

emu::LaunchTime replay(const Description& description, const Device& device, L2State l2);

struct Measurement {
  std::string id;
  std::string repository;
  std::string kernel;
  std::vector<std::string> kinds;
  std::string chip;
  L2State l2;
  bool is_blind;  // gathered after the model's structure had been settled
  double task_us;
  Description description;
  bool is_fitted = true;                   // if not, it counts only for the error
  double vector_us = 0;                    // how long the vector pipe was busy; 0: not given
  std::optional<ProblemText> groupnorm{};  // the problem, if the library's GroupNorm was timed
};

std::vector<Measurement> read_measurements();

struct Chip {
  std::string family;
  std::vector<std::string> fitted;  // the device files whose fitted constants apply, in order
  Device device;
  double memory_share = 1;  // of the fitted bandwidth, for a part with fewer channels
  bool is_apart = false;    // its times decide only the constants of the last of those files
};

std::map<std::string, Chip> read_chips();

}  // namespace tiletune::accuracy
