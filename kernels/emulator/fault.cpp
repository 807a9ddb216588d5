#include "kernels/emulator/fault.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tiletune::emu {
namespace {

bool same_place(const Fault& fault, FaultCode code, Site site) {
  return fault.code == code && fault.site.line == site.line &&
         std::string_view(fault.site.file) == site.file;
}

}  // namespace

const char* name(FaultCode code) {
  constexpr std::array kNames{"ALIGN",      "BOUNDS",      "UB_FULL",  "RANGE",     "MASK",
                              "MASK_STATE", "UNSUPPORTED", "OVERLAP",  "TRUNCATED", "UNINIT",
                              "DEAD_WRITE", "SCRATCH",     "LIFETIME", "LEAK",      "QUEUE",
                              "HAZARD",     "EVENT",       "DEADLOCK", "GM_RACE",   "CACHE_LINE",
                              "ASSERT",     "COMPILE",     "CRASH",    "TIMEOUT"};
  return kNames.at(static_cast<std::size_t>(code));
}

const char* name(Pipe pipe) {
  constexpr std::array kNames{"S", "V", "MTE2", "MTE3"};
  return kNames.at(static_cast<std::size_t>(pipe));
}

std::string to_string(Event event) {
  return fmt::format("{}_{}", name(event.from), name(event.to));
}

std::string to_string(Site site) {
  const std::string_view path = site.file;
  return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), site.line);
}

std::string to_string(const Fault& fault) {
  return fmt::format("{}: {}", name(fault.code), fault.message);
}

bool FaultLog::has(FaultCode code, Site site) const {
  return std::ranges::any_of(faults_, [&](const Fault& f) { return same_place(f, code, site); });
}

void FaultLog::add(FaultCode code, Severity severity, Site site, fmt::string_view text,
                   fmt::format_args args) {
  ++times_raised_;
  for (const Fault& fault : faults_) {
    if (same_place(fault, code, site) && fault.severity >= severity) return;
  }
  const std::string place = site.line == 0 ? "" : to_string(site) + ": ";
  faults_.push_back({code, severity, site, place + fmt::vformat(text, args)});
}

std::vector<Fault> FaultLog::take() { return std::exchange(faults_, {}); }

}  // namespace tiletune::emu
