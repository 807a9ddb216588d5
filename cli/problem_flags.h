// The flags that name a problem, which most commands share.
#pragma once

#include "cli/command.h"
#include "kernels/op.h"

namespace tiletune::cli {

class AttributeFlags {
 public:
  std::vector<Flag> flags();
  [[nodiscard]] std::vector<std::string> assignments() const;

 private:
  std::vector<std::string> attrs_;
  std::optional<std::string> groups_;
  std::optional<std::string> eps_;
  std::optional<std::string> expr_;
};

struct ProblemFlags {
  // The op's name, these flags, and then the command's own.
  std::vector<Flag> followed_by(const std::vector<Flag>& own);

  // For commands that also take a user's kernel.
  Flag kernel_flag();
  Flag auto_sync_flag();

  // These throw InputError.
  [[nodiscard]] ProblemText whole_text() const;
  [[nodiscard]] Problem problem_for(const OpPlanner& op) const;
  [[nodiscard]] SharedDevice device_or(const std::string& usual) const;
  [[nodiscard]] Budget only_budget() const;  // for commands that take no list
  // `input_files` take the place of those that a kernel's spec names.
  [[nodiscard]] std::unique_ptr<Subject> subject(
      bool keeps_builds = true, const std::map<std::string, std::string>& input_files = {}) const;

  ProblemText text;  // without its shape, dtype and attributes
  std::vector<std::string> shapes;
  std::vector<std::string> dtypes;
  AttributeFlags attributes;
  std::vector<std::string> devices;
  std::vector<std::string> budgets;
  std::optional<std::string> kernel_spec;
  std::optional<std::string> auto_sync;
};

// These throw InputError too. A device is a built-in name, or the path of a file.
bool is_device_file(const std::string& name_or_path);
Device load_device(const std::string& name_or_path);
std::vector<Budget> parse_budgets(const std::vector<std::string>& lists,
                                  std::string_view field = "--stack-budget");

}  // namespace tiletune::cli
