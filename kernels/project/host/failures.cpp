#include "kernels/project/host/failures.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/project/host/symbols.h"
#include "kernels/project/layout/includes.h"
#include "kernels/user/compile/diagnosis.h"

namespace tiletune::project {
namespace {

using framework::Remark;

constexpr std::size_t kLongestQuote = 400;

const char* function_for(framework::Question question) {
  constexpr std::array kNames{"the OpDef", "InferDataType", "InferShape", "the TilingFunc"};
  return kNames.at(static_cast<std::size_t>(question));
}

std::string rest_of_line(std::string_view text, std::string_view mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string::npos) return "";
  text = text.substr(at + mark.size(), kLongestQuote);
  return std::string(trim(text.substr(0, text.find('\n'))));
}

std::string hint_in(std::string_view prints) {
  const std::string hint = rest_of_line(prints, framework::kHintMark);
  return hint.empty() ? "" : "; " + hint;
}

std::string last_line_of(std::string_view prints) {
  std::string text(prints);
  if (const std::size_t hint = text.find(framework::kHintMark); hint != std::string::npos)
    text.erase(hint, text.find('\n', hint + 1) - hint);
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return rest_of_line('\n' + text, "\n");
}

// Such a place names the status without returning it.
bool only_compares_at(const framework::Place& place) {
  const SourceTree::File file(place.file);
  bool compares = false;
  for (std::size_t i = 0; i < file.tokens.size(); ++i) {
    if (file.tokens[i].line != place.line || file.tokens[i].text != "GRAPH_FAILED") continue;
    const std::size_t start = file.tokens.spell(i - 2, {":", ":"}) ? i - 3 : i;
    compares = file.tokens[start - 2].is_any({"=", "!"}) || file.tokens.spell(i + 2, {"="});
    if (!compares) break;
  }
  return compares;
}

}  // namespace

emu::Fault refusal_of(framework::Question question, const framework::Answer& answer,
                      std::string_view prints, const HostBuild& build) {
  // The first is the cause, and later ones pass it on. A macro may log it twice, once with a
  // prefix.
  const Remark* reason = nullptr;
  framework::Place place;
  for (const Remark& one : answer.remarks) {
    if (one.kind != Remark::Kind::kLoggedError) continue;
    if (reason == nullptr || (one.place.line == reason->place.line && one.place.line != 0 &&
                              one.text.size() < reason->text.size()))
      reason = &one;
    if (place.line == 0 && build.files.contains(resolved(one.place.file))) place = one.place;
  }
  for (const Remark& one : answer.remarks) {
    if (place.line == 0 && one.kind == Remark::Kind::kFailureNamed &&
        build.files.contains(resolved(one.place.file)) && !only_compares_at(one.place))
      place = one.place;
  }
  const std::string printed = last_line_of(prints);
  const std::string why = reason != nullptr  ? fmt::format(": {}", trim(reason->text))
                          : !printed.empty() ? fmt::format(", after it printed: {}", printed)
                                             : ", and logged no reason";
  return fault_at(
      place, emu::FaultCode::kTiling, emu::Severity::kError,
      fmt::format("{} returned a failure{}{}", function_for(question), why, hint_in(prints)));
}

emu::Fault crash_of(framework::Question question, const user::WorkerEnd& end,
                    std::string_view prints, const HostBuild& build) {
  constexpr std::string_view kLoaderLacks = "undefined symbol: ";
  std::string cause = rest_of_line(prints, framework::kCauseMark);
  const std::string lacking =
      end.frames.empty() ? rest_of_line(fmt::format("{}\n{}", prints, end.failure), kLoaderLacks)
                         : "";
  if (!lacking.empty())
    cause = fmt::format("it uses {}, which nothing defines", demangled(lacking));
  if (cause.find("nothing defines") != std::string::npos && !build.failed_definers.empty())
    cause += "; a file that may define it does not compile: " + build.failed_definers[0];
  if (const std::string failed = rest_of_line(prints, ": Assertion "); cause.empty())
    cause = failed.empty() ? end.failure : "the assertion " + failed;
  const emu::Site site = user::site_of(build.library, end.frames, [&](emu::Site place) {
    return build.files.contains(resolved(place.file));
  });
  return fault_at({site.file, site.line},
                  end.timed_out ? emu::FaultCode::kTimeout : emu::FaultCode::kCrash,
                  emu::Severity::kError,
                  fmt::format("in {}, {}{}", function_for(question), cause, hint_in(prints)));
}

}  // namespace tiletune::project
