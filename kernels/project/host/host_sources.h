// Which sources make an operator's host code. An op_host also holds code for the runtime and for
// other chips, and what it calls may be defined anywhere in its repository.
#pragma once

#include "kernels/project/layout/includes.h"
#include "kernels/project/layout/layout.h"

namespace tiletune::project {

struct HostSource {
  // Whether the op can do without it.
  enum class Need : std::uint8_t { kAlways, kWithNote, kIfCalled };

  std::filesystem::path path;
  Need need;
};

// All calls throw InputError.
class HostSources {
 public:
  // Refuses an op that is only for later chips, or whose tiling is for the cube unit.
  HostSources(const Layout& layout, std::string_view op, SourceTree& tree);

  [[nodiscard]] const std::vector<HostSource>& own() const { return own_; }

  // At most one for each symbol, and none twice. `included` tell where to look.
  [[nodiscard]] std::vector<HostSource> defining(const std::vector<std::string>& symbols,
                                                 const std::set<std::filesystem::path>& included);

  // One that does not compile is needed less if it turns out to draw on a later chip's code.
  [[nodiscard]] HostSource after_failure(HostSource source, const Includes& includes);
  void refuse_if_cube();

 private:
  void leave_out_other_ops(std::string_view op, std::vector<std::filesystem::path>& files);
  void borrow_registration(std::string_view macros, HostSource::Need need);
  void borrow_tiling_classes();
  void refuse_if_for_later_chips();
  [[nodiscard]] bool own_name_any(std::string_view words);
  [[nodiscard]] bool included_name_any(std::string_view words);
  [[nodiscard]] std::vector<std::filesystem::path> candidates(
      const std::set<std::filesystem::path>& included) const;

  const Layout& layout_;
  SourceTree& tree_;
  std::vector<HostSource> own_;
  std::vector<std::filesystem::path> spare_;  // the project's others
  std::set<std::filesystem::path> included_;  // with the sources themselves
  std::vector<std::string> ops_;
  bool is_spelt_ = false;  // else a macro makes the op's name, and the folder's stands for it
  std::set<std::filesystem::path> taken_;
};

}  // namespace tiletune::project
