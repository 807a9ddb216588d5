// What each generation of chips can do, as one table. Code asks for the feature that it depends on,
// never for the generation, so a new generation is one more row. Costs and sizes differ from chip
// to chip, and are in the device files instead.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "planner/device/feature_set.h"

namespace tiletune {

inline constexpr std::array kGenerations{
    Features{.name = "v200",
             .socs = "ascend310p",
             .aicore = 200,
             .npu_arch = 2002,
             .system_workspace_bytes = 2 << 20,
             .gather_mask_patterns = 6,
             .region_proposals = true,
             .image_instructions = true,
             .brcb_scratch_bytes = 2048},
    Features{.name = "v220",
             .socs = "ascend910b ascend910_93",
             .aicore = 220,
             .npu_arch = 2201,
             .system_workspace_bytes = 16 << 20,
             .stack_guard_bytes = 128,
             .ub_guard_bytes = 256,
             .most_cores_per_block = 2,
             .library_reductions = true,
             .library_group_norm = true,
             .padded_copies = true,
             .hardware_sync_all = true,
             .all_atomics = true,
             .bf16 = true,
             .all_casts = true,
             .shifts = true,
             .vector_copy = true,
             .integer_equality = true,
             .empty_masks = true,
             .sum_register = true,
             .extremum_alone = true,
             .index_alone = true,
             .gather_mask_rows = true,
             .gather_mask_patterns = 7},
    Features{.name = "v300",
             .socs = "ascend310b",
             .aicore = 300,
             .npu_arch = 3002,
             .system_workspace_bytes = 16 << 20,
             .fixed_addresses = false,
             .other_library = "floor xor softmax softmax_flash_v2 softmax_grad",
             .host_shares_memory = true,
             .padded_copies = true,
             .any_sync_all = false,
             .atomic_i32 = true,
             .l2_hints = false,
             .all_casts = true,
             .shifts = true,
             .vector_copy = true,
             .extremum_alone = true,
             .counter_masks = false,
             .fills_empty_blocks = true,
             .brcb = false,
             .gather_mask_rows = true,
             .gather_mask_patterns = 7,
             .register_gathers = true},
    Features{.name = "v350",
             .socs = "ascend950",
             .former_soc = "ascend910_95",
             .aicore = 310,
             .npu_arch = 3510,
             .system_workspace_bytes = 16 << 20,
             .most_cores_per_block = 2,
             .library_reductions = true,
             .library_group_norm = true,
             .padded_copies = true,
             .hardware_sync_all = true,
             .all_atomics = true,
             .looped_copies = true,
             .scalar_atomics = true,
             .mutexes = 28,
             .tick_mhz = 1000,
             .bf16 = true,
             .all_casts = true,
             .shifts = true,
             .vector_copy = true,
             .integer_equality = true,
             .empty_masks = true,
             .extremum_alone = true,
             .index_alone = true,
             .fills_empty_blocks = true,
             .gather_mask_rows = true,
             .gather_mask_patterns = 7,
             .register_gathers = true,
             .extended_calls = true,
             .flushes_subnormals = true,
             .vector_registers = 32,
             .mask_registers = 8},
    Features{.name = "xe", .is_gpu = true, .sub_groups = true},
    Features{.name = "mali", .is_gpu = true},
    Features{.name = "gpu", .is_gpu = true},
};

// A row of the table. It has no enumerators, so that no code can ask for a generation by name.
enum class Generation : std::uint8_t {};

inline constexpr Generation kDefaultGeneration{1};
static_assert(std::string_view(kGenerations[1].name) == "v220");

constexpr const Features& features_of(Generation generation) {
  return kGenerations[static_cast<std::size_t>(generation)];
}
constexpr const char* name(Generation generation) { return features_of(generation).name; }

// Throws InputError, naming `field`, unless a row has this name.
Generation parse_generation(std::string_view text, std::string_view field);

}  // namespace tiletune
