// A project's compiled host code. Each question is answered in a worker, which it may crash or
// hang.
#pragma once

#include "kernels/ascendc/framework/exchange.h"
#include "kernels/emulator/fault.h"
#include "kernels/project/host/host_build.h"

namespace tiletune::project {

// The host code refused a call (TILING), crashed or hung.
struct HostFailed : std::runtime_error {
  explicit HostFailed(emu::Fault cause)
      : std::runtime_error(to_string(cause)), fault(std::move(cause)) {}

  [[nodiscard]] bool is_refusal() const { return fault.code == emu::FaultCode::kTiling; }

  emu::Fault fault;
};

emu::Fault fault_at(const framework::Place& place, emu::FaultCode code, emu::Severity severity,
                    std::string_view text);

// Safe from any thread.
class Host {
 public:
  // `op` may be empty; the files of other ops are left out. Throws InputError, or HostFailed.
  Host(const Layout& layout, const std::vector<std::filesystem::path>& include_dirs,
       const std::optional<std::filesystem::path>& cache, std::string_view op = {});

  [[nodiscard]] const framework::Description& description() const { return description_; }
  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return build_.files; }
  // For the user, on what could not be compiled and is done without.
  [[nodiscard]] const std::vector<std::string>& notes() const { return build_.notes; }

  // Throws HostFailed.
  [[nodiscard]] framework::Answer ask(framework::Question question, framework::Call call) const;

 private:
  void converse(framework::Exchange& exchange) const;
  void hide_device_values(framework::Call& call) const;

  user::Compiler compiler_;
  HostBuild build_;
  framework::Description description_;
};

}  // namespace tiletune::project
