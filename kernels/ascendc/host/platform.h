// What host code asks about the chip.
#pragma once

#include <cstdint>

#include "planner/device/features.h"

enum class NpuArch : uint32_t {
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3510 = 3510
};

namespace fe {

// Whoever runs host code fills it in from a device file.
class PlatFormInfos {
 public:
  const tiletune::Features* features = &tiletune::features_of(tiletune::kDefaultGeneration);
  uint32_t vector_cores = 0;
  uint32_t cube_cores = 0;
  uint64_t ub_bytes = 0;  // that a kernel may use
  uint64_t l2_bytes = 0;
};

}  // namespace fe

namespace tiletune::ascendc::host {

// The chip of those calls that are not told one.
inline thread_local fe::PlatFormInfos platform;

}  // namespace tiletune::ascendc::host

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950 };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* chip) : chip_(chip) {}

  [[nodiscard]] uint32_t GetCoreNum() const { return chip_->vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumAiv() const { return chip_->vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumAic() const { return chip_->cube_cores; }
  [[nodiscard]] uint32_t GetLibApiWorkSpaceSize() const {
    return static_cast<uint32_t>(features().system_workspace_bytes);
  }
  // The cube unit's memories are not modelled, and have no size.
  void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
    bytes = memory == CoreMemType::UB   ? chip_->ub_bytes
            : memory == CoreMemType::L2 ? chip_->l2_bytes
                                        : 0;
  }
  [[nodiscard]] NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(features().npu_arch); }
  [[nodiscard]] SocVersion GetSocVersion() const {
    const NpuArch arch = GetCurNpuArch();
    return arch == NpuArch::DAV_2002   ? SocVersion::ASCEND310P
           : arch == NpuArch::DAV_3002 ? SocVersion::ASCEND310B
                                       : SocVersion::ASCEND910B;
  }

  [[nodiscard]] const tiletune::Features& features() const { return *chip_->features; }

 private:
  const fe::PlatFormInfos* chip_;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*socVersion*/ = nullptr) {
    static thread_local PlatformAscendC instance(&tiletune::ascendc::host::platform);
    return &instance;
  }
};

}  // namespace platform_ascendc
