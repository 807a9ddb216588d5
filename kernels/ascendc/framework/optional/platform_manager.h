// The older way to ask about the chip, platform/platform_info.h.
#pragma once

namespace fe {

struct PlatformInfo {
  struct {
    std::string aic_version, ccec_aic_version, ccec_aiv_version, short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt, vector_core_cnt, ai_cpu_cnt;
    uint64_t memory_size, l2_size;
  } soc_info{};
  struct {
    uint64_t l0_a_size, l0_b_size, l0_c_size, l1_size, ub_size, ubblock_size, vec_calc_size;
    uint8_t cube_vector_split;
  } ai_core_spec{}, vector_core_spec{};
  std::map<std::string, std::vector<std::string>> ai_core_intrinsic_dtype_map;
};

struct OptionalInfo {
  std::string soc_version;
  std::string core_type;
  uint32_t ai_core_num = 0;
};

struct OptionalInfos {
  bool Init() { return true; }
  std::string GetSocVersion() const { return known.soc_version; }
  std::string GetCoreType() const { return known.core_type; }
  uint32_t GetAICoreNum() const { return known.ai_core_num; }

  OptionalInfo known;
};

// Its calls return 0 for success.
struct PlatformInfoManager {
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager only;
    return only;
  }
  static PlatformInfoManager& GeInstance() { return Instance(); }
  uint32_t InitializePlatformInfo() { return 0; }

  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& chip, OptionalInfos& more) {
    chip = tiletune::ascendc::host::platform;
    more.known = {chip.text_of("SoC_version"), "AiCore", chip.cube_cores};
    return 0;
  }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& more) {
    PlatFormInfos chip;
    OptionalInfos others;
    GetPlatformInfoWithOutSocVersion(chip, others);
    more = others.known;
    info.str_info.short_soc_version = chip.text_of("Short_SoC_version");
    info.soc_info = {chip.cube_cores, chip.vector_cores, 0, 0, chip.l2_bytes};
    using Memory = LocalMemType;
    info.vector_core_spec = info.ai_core_spec = {chip.size_of(Memory::L0_A),
                                                 chip.size_of(Memory::L0_B),
                                                 chip.size_of(Memory::L0_C),
                                                 chip.size_of(Memory::L1),
                                                 chip.size_of(Memory::UB),
                                                 32,
                                                 128,
                                                 chip.is_split()};
    return 0;
  }
};

}  // namespace fe
