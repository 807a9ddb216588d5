// What host code asks about the chip.
#pragma once

#include <cstdint>
#include <string>

#include "planner/device/features.h"

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_1002 = 1002,
  DAV_1003 = 1003,
  DAV_1004 = 1004,
  DAV_1999 = 1999,
  DAV_2002 = 2002,
  DAV_2003 = 2003,
  DAV_2004 = 2004,
  DAV_2006 = 2006,
  DAV_2102 = 2102,
  DAV_2103 = 2103,
  DAV_2104 = 2104,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3004 = 3004,
  DAV_3102 = 3102,
  DAV_3103 = 3103,
  DAV_3113 = 3113,
  DAV_3502 = 3502,
  DAV_3505 = 3505,
  DAV_3510 = 3510,
  DAV_3801 = 3801,
  DAV_5101 = 5101,
  DAV_5102 = 5102,
  DAV_5161 = 5161,
  DAV_9201 = 9201,
  DAV_9202 = 9202,
  DAV_9301 = 9301,
  DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950,
  AS31XM1 = 6, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A,
  BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, MC62CM12A = MC62, SD3403, KIRINX90,
  KIRIN9030, MC32DM11A, ASCEND350, RESERVED_VERSION = 99999
};
// clang-format on

}  // namespace platform_ascendc

namespace tiletune::ascendc::host {

// What the vendor's platform files call the chips of one architecture.
struct ChipFamily {
  NpuArch arch;
  platform_ascendc::SocVersion version;
  const char* name;
  const char* usual_chip;
  uint64_t l0_c_bytes;
};

inline constexpr ChipFamily kChipFamilies[]{
    {NpuArch::DAV_2201, platform_ascendc::SocVersion::ASCEND910B, "Ascend910B", "Ascend910B1",
     128 << 10},
    {NpuArch::DAV_2002, platform_ascendc::SocVersion::ASCEND310P, "Ascend310P", "Ascend310P3",
     256 << 10},
    {NpuArch::DAV_3002, platform_ascendc::SocVersion::ASCEND310B, "Ascend310B", "Ascend310B1",
     128 << 10},
    {NpuArch::DAV_3510, platform_ascendc::SocVersion::ASCEND950, "Ascend950", "Ascend950PR_9579",
     256 << 10}};

inline const ChipFamily& family_of(const Features& chip) {
  for (const ChipFamily& family : kChipFamilies) {
    if (family.arch == static_cast<NpuArch>(chip.npu_arch)) return family;
  }
  return kChipFamilies[0];
}

}  // namespace tiletune::ascendc::host

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Whoever runs host code fills it in from a device file.
class PlatFormInfos {
 public:
  bool Init() { return true; }
  [[nodiscard]] uint32_t GetCoreNum() const { return vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumWithLock() const { return vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" || type == "MIX_VECTOR_CORE" || type == "MIX_AIV" ? vector_cores
                                                                                  : cube_cores;
  }

  // The cube unit's memories are not modelled. Vector code only asks whether they have a size.
  void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const {
    const uint64_t sizes[]{64 << 10,
                           64 << 10,
                           family().l0_c_bytes,
                           is_split() ? 512U << 10 : 1U << 20,
                           l2_bytes,
                           ub_bytes + features->ub_guard_bytes,
                           0};
    bytes = memory < LocalMemType::RESERVED ? sizes[static_cast<int>(memory)] : 0;
  }
  void GetLocalMemBw(LocalMemType /*memory*/, uint64_t& bytes_per_cycle) const {
    bytes_per_cycle = 0;
  }

  // A line of the vendor's description of the chip. Its keys differ from section to section.
  bool GetPlatformRes(const std::string& /*section*/, const std::string& key,
                      std::string& value) const {
    const std::string found = text_of(key);
    if (!found.empty()) value = found;
    return !found.empty();
  }
  bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

  [[nodiscard]] bool is_split() const { return features->most_cores_per_block > 1; }
  [[nodiscard]] bool has_registers() const { return features->vector_registers != 0; }
  [[nodiscard]] const tiletune::ascendc::host::ChipFamily& family() const {
    return tiletune::ascendc::host::family_of(*features);
  }
  [[nodiscard]] uint64_t size_of(LocalMemType memory) const {
    uint64_t bytes = 0;
    GetLocalMemSize(memory, bytes);
    return bytes;
  }
  [[nodiscard]] std::string text_of(const std::string& key) const {
    if (key == "Short_SoC_version") return family().name;
    if (key == "SoC_version") return family().usual_chip;
    if (key == "core_type_list") return is_split() ? "CubeCore,VectorCore" : "AICore";
    if (key == "cube_vector_combine") return is_split() ? "split" : "fuse";
    if (key == "NpuArch") return std::to_string(features->npu_arch);
    if (key == "ai_core_cnt" || key == "cube_core_cnt") return std::to_string(cube_cores);
    if (key == "vector_core_cnt") return std::to_string(vector_cores);
    if (key == "ubblock_size") return "32";
    if (key == "vector_reg_width" && has_registers()) return "256";
    if (key == "predicate_reg_width" && has_registers()) return "32";
    int memory = 0;
    for (const char* name :
         {"l0_a_size", "l0_b_size", "l0_c_size", "l1_size", "l2_size", "ub_size"}) {
      if (key == name) return std::to_string(size_of(static_cast<LocalMemType>(memory)));
      ++memory;
    }
    return "";
  }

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

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* chip) : chip_(chip) {}

  [[nodiscard]] uint32_t GetCoreNum() const { return chip_->vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumAiv() const { return chip_->vector_cores; }
  [[nodiscard]] uint32_t GetCoreNumAic() const { return chip_->cube_cores; }
  [[nodiscard]] uint32_t GetLibApiWorkSpaceSize() const {
    return static_cast<uint32_t>(features().system_workspace_bytes);
  }
  // The extra vector cores of a 310P are not modelled.
  [[nodiscard]] uint32_t GetCoreNumVector() const { return 0; }
  [[nodiscard]] uint32_t GetVecRegLen() const { return chip_->has_registers() ? 256 : 0; }
  [[nodiscard]] uint32_t GetResGroupBarrierWorkSpaceSize() const {
    return GetSocVersion() == SocVersion::ASCEND910B ? 1U << 20 : ~0U;
  }
  [[nodiscard]] uint32_t GetResCubeGroupWorkSpaceSize() const {
    return GetResGroupBarrierWorkSpaceSize();
  }
  // The blocks that give so many slices a vector core each; 0 if there are too few pairs of cores.
  [[nodiscard]] uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube, uint32_t vector) const {
    if (cube == 0 || cube > vector) return slices;
    const uint32_t per_block = vector / cube;
    const uint32_t blocks = (slices + per_block - 1) / per_block;
    return per_block == 2 && blocks > cube ? 0 : blocks;
  }
  [[nodiscard]] uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube, uint32_t vector) const {
    return CalcTschNumBlocks(slices, cube, vector);
  }

  void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
    bytes = chip_->size_of(static_cast<fe::LocalMemType>(memory));
    if (memory == CoreMemType::L1) bytes -= features().ub_guard_bytes;
    if (memory == CoreMemType::UB) bytes = chip_->ub_bytes - reserved_bytes_;
  }
  void GetCoreMemBw(CoreMemType memory, uint64_t& bytes_per_cycle) const {
    chip_->GetLocalMemBw(static_cast<fe::LocalMemType>(memory), bytes_per_cycle);
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192U << static_cast<int>(size); }

  [[nodiscard]] NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(features().npu_arch); }
  [[nodiscard]] SocVersion GetSocVersion() const { return chip_->family().version; }

  [[nodiscard]] const tiletune::Features& features() const { return *chip_->features; }

 private:
  const fe::PlatFormInfos* chip_;
  uint32_t reserved_bytes_ = 0;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*socVersion*/ = nullptr) {
    static thread_local PlatformAscendC instance(&tiletune::ascendc::host::platform);
    return &instance;
  }
};

}  // namespace platform_ascendc
