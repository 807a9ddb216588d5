#include "kernels/emulator/fault.h"

#include "kernels/emulator/isa.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tiletune::emu {
namespace {

// Follows UbBytes while a message is formatted, to tell its place.
constexpr char kNameMark = '\x1f';

bool same_place(const Fault& fault, FaultCode code, Site site) {
  return fault.code == code && fault.site.line == site.line &&
         std::string_view(fault.site.file) == site.file;
}

}  // namespace

const char* name(FaultCode code) {
  constexpr std::array kNames{
      "ALIGN",      "BOUNDS",    "UB_FULL", "RANGE",      "MASK",    "MASK_STATE", "UNSUPPORTED",
      "OVERLAP",    "TRUNCATED", "UNINIT",  "DEAD_WRITE", "SCRATCH", "LIFETIME",   "LEAK",
      "QUEUE",      "HAZARD",    "MEM_BAR", "REGISTER",   "EVENT",   "DEADLOCK",   "GM_RACE",
      "CACHE_LINE", "ASSERT",    "COMPILE", "CRASH",      "TIMEOUT", "TILING"};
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

void FaultLog::add(Fault fault, const UbBytes* bytes, fmt::string_view text,
                   fmt::format_args args) {
  ++times_raised_;
  for (const Fault& known : faults_) {
    if (same_place(known, fault.code, fault.site) && known.severity >= fault.severity) return;
  }
  fault.message = fault.site.line == 0 ? "" : to_string(fault.site) + ": ";
  if (const char* call = running_core.library_call.name)
    fault.message += fmt::format("in {}: ", call);
  fault.message += fmt::vformat(text, args);
  if (bytes != nullptr) {
    fault.ub = {bytes->begin, fault.message.rfind(kNameMark)};
    fault.message.erase(fault.ub->name_position, 1);
  }
  faults_.push_back(std::move(fault));
}

void FaultLog::abort_for_writing_an_input(Site site, const std::string& text) {
  add({FaultCode::kBounds, Severity::kError, site, {}, {}, true}, nullptr, "{}, which is an input",
      fmt::make_format_args(text));
  throw KernelAborted{};
}

std::vector<Fault> FaultLog::take() { return std::exchange(faults_, {}); }

}  // namespace tiletune::emu

fmt::appender fmt::formatter<tiletune::emu::UbBytes>::format(const tiletune::emu::UbBytes& bytes,
                                                             format_context& context) {
  const std::string text = bytes.end ? fmt::format("UB bytes {}..{}", bytes.begin, *bytes.end)
                                     : fmt::format("UB byte {}", bytes.begin);
  return std::fill_n(std::copy(text.begin(), text.end(), context.out()), 1,
                     tiletune::emu::kNameMark);
}
