// The flags that name a problem, which most commands share.
#pragma once

#include "cli/command.h"
#include "tuner/execution.h"

namespace tiletune::cli {

struct Question {
  Problem problem;
  Device device;
  std::vector<Budget> budgets;  // at least one

  // For commands that take no list. Throws InputError.
  [[nodiscard]] Budget only_budget() const;
};

// About an op that has kernels.
struct Request : Question {
  const Op& op;

  [[nodiscard]] Subject subject() const { return {op, problem, device}; }
};

class AttributeFlags {
 public:
  std::vector<Flag> flags();
  [[nodiscard]] std::vector<std::string> assignments() const;

 private:
  std::vector<std::string> attrs_;
  std::optional<std::string> groups_;
  std::optional<std::string> eps_;
};

struct ProblemFlags {
  // The op's name, these flags, and then the command's own.
  std::vector<Flag> followed_by(const std::vector<Flag>& own);

  // Both throw InputError.
  [[nodiscard]] Request read() const;
  [[nodiscard]] Question read_for(const SizedOp& op) const;

  ProblemText text;
  AttributeFlags attributes;
  std::vector<std::string> devices;
  std::vector<std::string> budgets;
};

// These throw InputError too. A device is a built-in name, or the path of a file.
bool is_device_file(const std::string& name_or_path);
Device load_device(const std::string& name_or_path);
std::vector<Budget> parse_budgets(const std::vector<std::string>& lists,
                                  std::string_view field = "--stack-budget");
void check_request(const Op& op, const Problem& problem, const Device& device);

}  // namespace tiletune::cli
