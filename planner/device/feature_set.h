// What a generation of chips can do: the columns of the table in features.h. Kernels see this
// header, so it is C++17 and includes next to nothing.
#pragma once

#include <cstdint>

namespace tiletune {

struct Features {
  const char* name = "";  // in device files and reports

  bool is_gpu = false;      // of the rest, only sub_groups applies to one
  bool sub_groups = false;  // a kernel may require a sub-group size, and read blocks with it

  // The toolchain.
  const char* socs = "";        // the names by which an OpDef asks for it, with spaces between
  const char* former_soc = "";  // that of earlier toolkits, which is read but never written
  int aicore = 0;               // __CCE_AICORE__
  int npu_arch = 0;             // __NPU_ARCH__
  std::int64_t system_workspace_bytes = 0;  // what GetUserWorkspace skips
  std::int64_t stack_guard_bytes = 0;       // at the top of UB, which PopStackBuffer keeps back
  std::int64_t ub_guard_bytes = 0;          // at the top of UB, which the system keeps
  int most_cores_per_block = 1;             // vector cores, in a kernel of a mixed type
  bool library_reductions = false;          // it has ReduceMean
  bool library_group_norm = false;          // the vendor documents GroupNorm as supported
  bool fixed_addresses = true;              // and tensors that no TPipe has given out
  // Null: its high-level library is that of kernels/ascendc/lib/. Otherwise it has just these
  // calls, which are written anew for it and are not emulated.
  const char* other_library = nullptr;

  // Memory and cores.
  bool host_shares_memory = false;  // so a TilingFunc can read any input
  bool padded_copies = false;       // DataCopyPad; without it, copies move whole blocks only
  bool hardware_sync_all = false;   // without it, SyncAll counts in a zeroed workspace
  bool any_sync_all = true;
  bool all_atomics = false;  // without it, only addition, of f16, f32 and i16
  bool atomic_i32 = false;   // or of i32 too
  bool l2_hints = true;      // SetL2CacheHint
  // Loads of several dimensions, loop mode, and DataCopyPad's compact mode and negative gaps.
  bool looped_copies = false;
  bool scalar_atomics = false;  // AtomicAdd and the like, on one element of global memory
  int mutexes = 0;              // that a kernel may lock
  int tick_mhz = 50;            // of GetSystemCycle

  // The vector unit.
  bool bf16 = false;
  bool all_casts = false;           // without it, few rounding modes, and none from f32 to f32
  bool shifts = false;              // ShiftLeft and ShiftRight
  bool vector_copy = false;         // Copy
  bool integer_equality = false;    // Compare takes i32 for EQ
  bool empty_masks = false;         // without it, a mask with no lane is an error
  bool sum_register = false;        // ReduceSum accumulates where GetAccVal reads
  bool extremum_alone = false;      // WholeReduceMax and Min can omit the index
  bool index_alone = false;         // or the value
  bool counter_masks = true;        // without it, most calls ignore SetMaskCount
  bool fills_empty_blocks = false;  // BlockReduceSum and the like write results with no lane
  bool brcb = true;
  bool gather_mask_rows = false;  // a GatherMask's count is of each repeat, not of all
  int gather_mask_patterns = 0;   // built in, numbered from 1
  bool register_gathers = false;  // Gather and Scatter take any count, and bytes too
  bool region_proposals = false;  // sorted records have eight elements, not a score and index
  // AddDeqRelu, BilinearInterpolation and the transposes of images are one instruction each.
  bool image_instructions = false;
  std::int64_t brcb_scratch_bytes = 0;  // at the top of UB, which Brcb destroys with the mask
  // Calls on tensors take 8-bit and 64-bit integers and bf16, and a scalar may come first.
  bool extended_calls = false;
  bool flushes_subnormals = false;  // in Exp, Ln, Sqrt, Rsqrt, Reciprocal and Div, by default

  // The register interface. Where it exists, each call on tensors is itself a vector function.
  int vector_registers = 0;
  int mask_registers = 0;

  // Such calls keep their masks in registers, need no scratch, and round a multiply-add once.
  [[nodiscard]] constexpr bool calls_use_registers() const { return vector_registers > 0; }
};

}  // namespace tiletune
