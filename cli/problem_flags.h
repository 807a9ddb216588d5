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

class ProblemFlags {
 public:
  // These flags, and then the command's own.
  std::vector<Flag> followed_by(const std::vector<Flag>& own);
  [[nodiscard]] Request read() const;
  [[nodiscard]] const std::string& op_name() const { return text_.op; }
  [[nodiscard]] Question read_for(const SizedOp& op) const;

 private:
  ProblemText text_;
  std::optional<std::string> groups_;
  std::optional<std::string> eps_;
  std::string device_ = "ascend910b1";
  std::vector<std::string> budgets_;
};

// A built-in name, or the path of a device file.
Device load_device(const std::string& name_or_path);

}  // namespace tiletune::cli
