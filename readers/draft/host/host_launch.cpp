// Where the launch is, and what leads to it.
#include <fmt/format.h>

#include "readers/draft/host/host_reader.h"

namespace tiletune::draft {

HostReader::Step::Step(HostReader& reader, Span span) : reader_(reader) {
  ++reader_.depth_;
  reader_.tokens_read_ += span.empty() ? 1 : span.end - span.first;
}

bool HostReader::Step::may_go_on() const {
  constexpr int kMostDepth = 200;
  constexpr std::size_t kMostTokensRead = 1'000'000;
  return !reader_.is_launched_ && reader_.depth_ < kMostDepth &&
         reader_.tokens_read_ < kMostTokensRead;
}

HostReader::HostReader(const Outline& outline, const std::string& entry, const Device& device,
                       const Scale& scale)
    : outline_(outline), tokens_(outline.tokens()), entry_(entry), device_(device), scale_(scale) {
  constexpr int kMostWrappers = 8;
  for (int round = 0; round < kMostWrappers; ++round) {
    for (const Function& function : outline_.functions()) {
      if (!function.is_device && leads_to_launch(function.body)) launchers_.insert(function.name);
    }
  }
}

bool HostReader::is_launch(std::size_t token) const {
  const std::string_view word = tokens_[token].text;
  if (!word.ends_with(entry_)) return false;
  if (word != entry_) return word == "aclrtlaunch_" + entry_;
  return std::ranges::count(kLaunchMacros, tokens_[token - 2].text) != 0 ||
         tokens_.spell(outline_.closing_angle(token + 1).value_or(token) + 1, {"<", "<", "<"});
}

bool HostReader::leads_to_launch(Span span) const {
  for (std::size_t i = span.first; i < span.end; ++i) {
    if (is_launch(i) || (launchers_.contains(tokens_[i].text) && tokens_[i + 1].is_any({"(", "<"})))
      return true;
  }
  return false;
}

// Callers follow what they call, so without a main it is the last.
const Function* HostReader::outermost() const {
  const Function* last = nullptr;
  for (const Function& function : outline_.functions()) {
    if (function.is_device || !leads_to_launch(function.body)) continue;
    if (function.name == "main") return &function;
    last = &function;
  }
  return last;
}

std::optional<HostLaunch> HostReader::read() {
  const Function* start = outermost();
  if (start == nullptr) return std::nullopt;
  for (const Span statement : outline_.statements()) run_declaration(statement);
  run_function(*start, {}, {});
  return is_launched_ ? std::optional(launch_) : std::nullopt;
}

std::string HostReader::template_argument(Span span) {
  if (is_type(span)) return resolved_type(outline_.type_in(span));
  const std::string text = tokens_.joined(span.first, span.end);
  const Quantity value = value_of(span);
  if (text == "true" || text == "false") return text;
  if (value.is_certain()) return fmt::format("{:.0f}", static_cast<double>(*value.number));
  return text.find("::") != std::string::npos ? text : "";
}

// The forms are `k<<<blocks, ...>>>(arguments)`, `MACRO(k, blocks, arguments)`, and two that are
// followed by `(blocks, stream, arguments)`.
void HostReader::take_launch(std::size_t token) {
  std::size_t next = token + 1;
  if (const auto close = outline_.closing_angle(next)) {
    for (const Span part : outline_.list_in({next + 1, *close}))
      launch_.template_arguments.push_back(template_argument(part));
    next = *close + 1;
  }
  std::vector<Span> list;
  if (tokens_.spell(next, {"<", "<", "<"})) {
    std::size_t close = next;
    while (close < tokens_.size() && !tokens_.spell(close, {">", ">", ">", "("})) ++close;
    list = outline_.list_in({next + 3, close});
    list.resize(1);
    std::ranges::copy(outline_.list_in(outline_.inside(close + 3)), std::back_inserter(list));
  } else if (tokens_.spell(next, {","})) {
    list = outline_.list_in({next + 1, tokens_.closing(token - 1)});
  } else {
    list = outline_.list_in(outline_.inside(next + (tokens_.spell(next, {")"}) ? 1 : 0)));
    if (list.size() > 1) list.erase(list.begin() + 1);
  }
  if (list.empty()) return;
  launch_.blocks = value_of(list[0]);
  for (std::size_t i = 1; i < list.size(); ++i) launch_.arguments.push_back(value_of(list[i]));
  launch_.function = frames_.back().function->name;
  is_launched_ = true;
}

std::optional<HostLaunch> host_launch(const Outline& outline, const std::string& entry,
                                      const Device& device, const Scale& scale) {
  return HostReader(outline, entry, device, scale).read();
}

}  // namespace tiletune::draft
