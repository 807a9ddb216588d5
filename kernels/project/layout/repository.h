// The repository around an operator, known by its folders alone. No build file is read.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace tiletune::project {

class Repository {
 public:
  explicit Repository(std::filesystem::path project);

  // The folder from which `header` is found: among those where repositories keep what their
  // operators share, or anywhere.
  [[nodiscard]] std::optional<std::filesystem::path> shared_home_of(std::string_view header) const;
  [[nodiscard]] std::optional<std::filesystem::path> nearest_home_of(std::string_view header);

  // Of code that all operators share.
  [[nodiscard]] std::vector<std::filesystem::path> shared_sources() const;
  // Of the host code of the operators beside this one.
  [[nodiscard]] std::vector<std::filesystem::path> siblings_sources() const;

 private:
  void list_headers();

  std::filesystem::path project_;
  std::vector<std::filesystem::path> around_;  // the project, and each folder above it
  std::optional<std::filesystem::path> root_;  // none for an operator that stands alone
  std::optional<std::multimap<std::string, std::string, std::less<>>> headers_;  // by file name
};

}  // namespace tiletune::project
