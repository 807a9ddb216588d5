// What reports call the pipes and the causes of stalls.
#pragma once

#include <algorithm>
#include <numeric>

#include "kernels/emulator/profile.h"

namespace tiletune {

inline constexpr std::array kReportedPipes{emu::Pipe::kVector, emu::Pipe::kScalar, emu::Pipe::kLoad,
                                           emu::Pipe::kStore};

// As in the vendor profiler's columns aiv_vec_time, aiv_scalar_time and so on.
inline const char* key(emu::Pipe pipe) {
  constexpr std::array kKeys{"scalar", "vec", "mte2", "mte3"};
  return kKeys.at(static_cast<std::size_t>(pipe));
}

inline const char* key(emu::StallCause cause) {
  constexpr std::array kKeys{"bank_conflict",    "barrier",   "scalar_wait",
                             "transfer_latency", "bandwidth", "other_cores"};
  return kKeys.at(static_cast<std::size_t>(cause));
}

inline const char* key(emu::FunctionCause cause) {
  constexpr std::array kKeys{"arithmetic",  "loads_and_stores", "latency",
                             "loop_starts", "spills",           "function_starts"};
  return kKeys.at(static_cast<std::size_t>(cause));
}

inline Cycles cycles_in_functions(const emu::CoreProfile& core) {
  return std::reduce(core.function_cycles.begin(), core.function_cycles.end());
}

inline emu::Pipe busiest_pipe(const emu::CoreProfile& core) {
  return std::ranges::max(kReportedPipes, {},
                          [&](emu::Pipe pipe) { return core.busy_cycles[pipe]; });
}

}  // namespace tiletune
