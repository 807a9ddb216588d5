// What can go wrong in a kernel. Hardware often corrupts data or hangs instead of saying so.
// docs/emulator.md lists the conditions.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/emulator/terms.h"

namespace tiletune::emu {

enum class FaultCode : std::uint8_t {
  kAlign,
  kBounds,
  kUbFull,
  kRange,
  kMask,
  kMaskState,
  kUnsupported,
  kOverlap,
  kTruncated,
  kUninit,
  kDeadWrite,
  kScratch,
  kLifetime,
  kLeak,
  kQueue,
  kHazard,
  kMemBar,
  kRegister,
  kEvent,
  kDeadlock,
  kGmRace,
  kCacheLine,
  kAssert,
  // Of a user's kernel, as a program of the host.
  kCompile,
  kCrash,
  kTimeout,
  // Of a project's host code.
  kTiling,
};

enum class Severity : std::uint8_t { kWarning, kError };

// As an argument of a message, it reads "UB byte 64" or "UB bytes 64..96", and gives the fault its
// address.
struct UbBytes {
  std::int64_t begin;
  std::optional<std::int64_t> end{};
};

// The emulator knows UB by addresses alone. Whoever knows the tensor's name can add it.
struct UbMention {
  std::int64_t address;
  std::size_t name_position;  // in the message
};

struct Fault {
  FaultCode code;
  Severity severity;
  Site site;
  std::string message;  // starts with the site

  // For code to go by, which must never read the message.
  std::optional<UbMention> ub{};
  bool writes_an_input = false;
};

const char* name(FaultCode code);
const char* name(Pipe pipe);
[[gnu::noinline]] std::string to_string(Event event);  // "MTE2_V"
[[gnu::noinline]] std::string to_string(Site site);    // "kernel.h:12"
std::string to_string(const Fault& fault);             // "ALIGN: kernel.h:12..."

// Thrown when a core cannot sensibly go on. The chip catches it.
struct KernelAborted {};

// The faults of one launch. A line in a loop, run by many cores, is reported once.
class FaultLog {
 public:
  template <class... Args>
  void warn(FaultCode code, Site site, fmt::format_string<Args...> text, Args&&... args) {
    raise(code, Severity::kWarning, site, text, args...);
  }

  // The run goes on, so that it still gives a time.
  template <class... Args>
  void error(FaultCode code, Site site, fmt::format_string<Args...> text, Args&&... args) {
    raise(code, Severity::kError, site, text, args...);
  }

  template <class... Args>
  [[noreturn]] void abort(FaultCode code, Site site, fmt::format_string<Args...> text,
                          Args&&... args) {
    raise(code, Severity::kError, site, text, args...);
    throw KernelAborted{};
  }

  [[noreturn]] void abort_for_writing_an_input(Site site, const std::string& text);

  [[nodiscard]] bool has(FaultCode code, Site site) const;
  // Repetitions too.
  [[nodiscard]] std::int64_t times_raised() const { return times_raised_; }
  std::vector<Fault> take();

 private:
  template <class... Args>
  void raise(FaultCode code, Severity severity, Site site, fmt::string_view text,
             const Args&... args) {
    const UbBytes* bytes = nullptr;
    (
        [&] {
          if constexpr (std::is_same_v<Args, UbBytes>) bytes = &args;
        }(),
        ...);
    add({code, severity, site, {}}, bytes, text, fmt::make_format_args(args...));
  }
  [[gnu::cold, gnu::noinline]] void add(Fault fault, const UbBytes* bytes, fmt::string_view text,
                                        fmt::format_args args);

  std::vector<Fault> faults_;
  std::int64_t times_raised_ = 0;
};

}  // namespace tiletune::emu

template <>
struct fmt::formatter<tiletune::emu::UbBytes> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static appender format(const tiletune::emu::UbBytes& bytes, format_context& context);
};
