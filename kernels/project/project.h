// An operator project as its user keeps it: host code in op_host, and a kernel in op_kernel.
//
// The vendor's framework takes a call through these steps, and so does this class:
//
//   Call call = project.with_types(request);   // the OpDef and InferDataType
//   project.infer_shapes(call);                // InferShape
//   make_subject(project, call, l2);           // the TilingFunc; launch/subject.h
//
// Builds are shared by all calls, and nothing is written to the project. All is safe from any
// thread.
#pragma once

#include "kernels/project/call/call.h"
#include "kernels/project/launch/build_options.h"
#include "kernels/subject.h"
#include "kernels/user/compile/kernel.h"

namespace tiletune::project {

struct Setting {
  std::filesystem::path folder;  // the project, or one that holds it a level or two down
  std::string op{};              // if the project has several
  std::vector<std::filesystem::path> include_dirs{};
  SharedDevice device{};  // null: the first that the OpDef names
  std::optional<bool> auto_sync{};
  std::optional<std::filesystem::path> cache{};
  std::string kernel_prelude{};  // C++ to stand before the kernel, in a copy that is being tuned
};

class Project {
 public:
  // Compiles the host code. `usual_devices` are for a setting without one, the preferred first.
  // They have no registers. Throws InputError, which may be NeedsRegisters, or HostFailed.
  Project(Setting setting, const std::vector<SharedDevice>& usual_devices);

  [[nodiscard]] const Setting& setting() const { return setting_; }
  [[nodiscard]] const Device& device() const { return *setting_.device; }
  [[nodiscard]] const Host& host() const { return host_; }
  // As it is for the device.
  [[nodiscard]] const framework::Definition& op() const { return op_; }
  [[nodiscard]] const std::shared_ptr<user::Kernel>& kernel() const { return kernel_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] const BuildOptions& build_options() const { return build_options_; }
  // These go by the look of its source.
  [[nodiscard]] bool host_may_read_values() const { return host_may_read_values_; }
  [[nodiscard]] bool launches_without_elements() const;
  [[nodiscard]] bool host_fills(std::string_view tiling_struct) const;
  // These throw InputError, or HostFailed. Between them, inputs may be given their values.
  [[nodiscard]] Call with_types(Request request) const;
  void infer_shapes(Call& call) const;
  // Throws HostFailed.
  [[nodiscard]] framework::Answer ask(framework::Question question, const Call& call) const;
  [[nodiscard]] framework::Answer ask(framework::Question question, const Call& call,
                                      const fe::PlatFormInfos& told) const;
  // What the host code is told of the device.
  [[nodiscard]] fe::PlatFormInfos platform() const;

 private:
  framework::ChipConfig choose_chip(const std::vector<SharedDevice>& usual_devices);
  void find_kernel(const framework::ChipConfig& chip);

  Setting setting_;
  Layout layout_;
  Host host_;
  framework::Definition op_;
  BuildOptions build_options_;
  bool host_may_read_values_ = false;
  std::shared_ptr<user::Kernel> kernel_;
  std::vector<std::string> warnings_;
};

}  // namespace tiletune::project
