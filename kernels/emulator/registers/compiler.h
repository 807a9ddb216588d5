// What the vendor's compiler does to a vector function that shows in its time.
#pragma once

#include <optional>

#include "kernels/emulator/registers/instruction.h"
#include "planner/device/feature_set.h"

namespace tiletune::emu {

// For each instruction, the last one that reads its result; itself if none does.
std::vector<RegisterInstruction::Number> last_readers(const RegisterCode& code);

bool fits_registers(const RegisterCode& code, const Features& features);

// With the turns of each unrolled loop side by side, where they do not need each other. Empty if no
// loop is unrolled.
std::optional<RegisterCode> with_turns_interleaved(const RegisterCode& code);

// With the stores, barriers and loads that make do with the chip's registers.
RegisterCode with_spills(const RegisterCode& code, const Features& features);

}  // namespace tiletune::emu
