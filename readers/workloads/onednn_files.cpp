#include "readers/workloads/onednn_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"

namespace tiletune {
namespace {

struct Token {
  std::string text;
  std::size_t line;
};

std::vector<Token> tokens_of(std::string_view text, std::size_t most = SIZE_MAX) {
  std::vector<Token> tokens;
  bool joins = false;
  for (std::size_t number = 1; !text.empty() && tokens.size() < most; ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    for (const std::string_view word : split(line, " \t\r")) {
      if (word.starts_with('#')) break;
      if (word.empty()) continue;
      if (!joins) tokens.push_back({"", number});
      joins = word.ends_with('\\');
      tokens.back().text += word.substr(0, word.size() - (joins ? 1 : 0));
    }
  }
  return tokens;
}

// "msrc0:common:1.5+msrc2:common:2" gives "1.5::2". A log has no values, so there each is 1.5.
std::string scales_of(std::string_view text, bool has_values) {
  std::vector<std::string_view> scales;
  for (const std::string_view item : split(text, "+")) {
    const std::vector<std::string_view> parts = split(item, ":");
    const std::int64_t input =
        parts[0].starts_with("msrc") ? to_integer(parts[0].substr(4)).value_or(-1) : -1;
    const bool is_common = parts.size() == 1 || parts[1] == "common" || parts[1] == "0";
    if (input < 0 || input >= 4096 || !is_common)
      return std::string(text);  // refused when it is tuned
    scales.resize(std::max<std::size_t>(scales.size(), input + 1), "");
    scales[input] = has_values && parts.size() > 2 ? parts[2] : "1.5";
  }
  return fmt::to_string(fmt::join(scales, ":"));
}

struct Described {
  std::string_view shapes, axis, from, to, layout, dst_layout;
  std::string scales;

  [[nodiscard]] WorkloadRow row(std::string where) const {
    const auto spelt = [](std::string_view type) {
      return dtype_named(type) ? name(*dtype_named(type)) : std::string(type);
    };
    const std::vector<std::string_view> tags = split(layout, ":");
    const bool alike = std::ranges::count(tags, tags[0]) == std::ssize(tags);
    WorkloadRow row{std::move(where),
                    {"concat",
                     std::string(shapes),
                     spelt(from),
                     {fmt::format("axis={};layout={};dst_layout={}", axis, alike ? tags[0] : layout,
                                  dst_layout)},
                     "",
                     ""}};
    if (spelt(to) != spelt(from)) row.problem.attrs.push_back("dst_dtype=" + spelt(to));
    if (!scales.empty()) row.problem.attrs.push_back("scales=" + scales);
    return row;
  }
};

// It says how benchdnn runs a problem, and not what the problem is.
bool is_harmless(std::string_view option) {
  return std::ranges::any_of(std::array{"-v",
                                        "--verbose",
                                        "--engine",
                                        "--mode",
                                        "--allow-enum-tags-only",
                                        "--impl",
                                        "--skip-impl",
                                        "--global-",
                                        "--perf-template",
                                        "--max-ms-per-prb",
                                        "--fix-times-per-prb",
                                        "--repeats-per-prb",
                                        "--cold-cache",
                                        "--ctx-",
                                        "--memory-kind",
                                        "--mem-check",
                                        "--stream-kind",
                                        "--fast-ref",
                                        "--canonical",
                                        "--summary",
                                        "--attr-scratchpad"},
                             [&](const char* start) { return option.starts_with(start); });
}

// Options last until --reset, also across included files.
class BatchReader {
 public:
  void read(std::string_view text, const std::filesystem::path& path, int depth) {
    constexpr int kMostDepth = 16;
    constexpr int kMostFiles = 1000;
    for (const auto& [token, line] : tokens_of(text)) {
      const std::string where = fmt::format("{}: line {}", path.filename().string(), line);
      const std::string key = token.substr(0, token.find('='));
      const std::string value = token.substr(std::min(key.size() + 1, token.size()));
      if (!token.starts_with('-')) {
        add_problems(std::string_view(token).substr(0, token.find("_n")), where);
      } else if (key == "--batch") {
        if (depth == kMostDepth || ++files_ > kMostFiles)
          throw InputError(where, "batches include each other without end", "Remove the circle");
        read(tidied(read_text(path.parent_path() / value, 64 << 20)), path.parent_path() / value,
             depth + 1);
      } else if (key == "--reset") {
        options_ = kDefaults;
        foreign_.clear();
      } else if (options_.contains(key)) {
        options_[key] = value.empty() ? kDefaults.at(key) : value;
      } else if (!is_harmless(key) && key == token) {
        driver_ = key == "--concat" ? "" : key;
      } else if (!is_harmless(key) && (!value.empty() || key == foreign_)) {
        foreign_ = value.empty() ? "" : key;
      }
    }
  }

  Workload workload;

 private:
  void add_problems(std::string_view shapes, const std::string& where) {
    if (!driver_.empty())
      return workload.skip(fmt::format("{} {}", driver_, shapes),
                           "only concat is read from a batch");
    if (!foreign_.empty())
      return workload.skip(
          where, fmt::format("tiletune cannot follow the option {}. Remove it.", foreign_),
          Skip::kMissing);
    const auto each = [&](const char* option) { return split(options_.at(option), ","); };
    for (const std::string_view from : each("--sdt")) {
      for (const std::string_view to : each("--ddt")) {
        for (const std::string_view layout : each("--stag")) {
          for (const std::string_view tag : each("--dtag")) {
            for (const std::string_view axis : each("--axis")) {
              for (const std::string_view scales : each("--attr-scales")) {
                const bool undefined = tag == "undef";
                workload.add(Described{shapes, axis, from, undefined ? from : to, layout,
                                       undefined ? "any" : tag, scales_of(scales, true)}
                                 .row(where));
              }
            }
          }
        }
      }
    }
  }

  static inline const std::map<std::string, std::string> kDefaults{
      {"--sdt", "f32"},    {"--ddt", "f32"}, {"--stag", "abx"},
      {"--dtag", "undef"}, {"--axis", "1"},  {"--attr-scales", ""}};
  std::map<std::string, std::string> options_ = kDefaults;
  std::string driver_;   // other than --concat
  std::string foreign_;  // an option in force that changes the problem
  int files_ = 0;
};

// After "exec": engine, "concat", implementation, undef, descriptors, attributes, axis, shapes and
// milliseconds. A descriptor is NAME:TYPE:FLAGS:KIND:TAG:STRIDES; older logs have NAME_TYPE and no
// strides. Throws InputError.
WorkloadRow logged_concat(std::span<const std::string_view> fields, const std::string& where) {
  const bool ran_on_gpu = fields[0].starts_with("gpu");
  fields = fields.subspan(1);
  const auto refusal = [](std::string_view cause) {
    return InputError("concat", cause, "To tune a problem like it, list that in a workload");
  };
  if (fields.size() < 8 || !fields[5].starts_with("axis:")) throw refusal("the line is cut short");
  std::vector<std::string_view> types;
  std::vector<std::string_view> tags;
  for (const std::string_view descriptor : split(fields[3], " ")) {
    const std::vector<std::string_view> parts =
        split(descriptor.substr(std::min<std::size_t>(4, descriptor.size())), ":");
    if (parts.size() < 5 || parts[2] != "blocked")
      throw refusal("a tensor has no layout that a tag names");
    if (parts[1].find_first_of("o0") != std::string_view::npos ||
        parts[4].find_first_of("0123456789") == 0)
      throw refusal("a tensor is a view with strides or an offset of its own");
    types.push_back(parts[0]);
    tags.push_back(parts[3]);
  }
  if (std::count(types.begin(), types.end() - 1, types[0]) != std::ssize(types) - 1)
    throw refusal("its inputs have mixed types");
  for (const std::string_view attribute : split(fields[4], " ")) {
    if (!attribute.empty() && !attribute.starts_with("attr-scales") &&
        !attribute.starts_with("attr-scratchpad") && !attribute.starts_with("attr-fpmath") &&
        !attribute.starts_with("attr-deterministic"))
      throw refusal(fmt::format("tiletune cannot follow {}", attribute));
  }
  constexpr std::string_view kScales = "attr-scales:";
  const std::size_t scales_at = fields[4].find(kScales);
  const std::string scales =
      scales_at == std::string_view::npos
          ? ""
          : scales_of(split(fields[4].substr(scales_at + kScales.size()), " ")[0], false);
  const std::string layout = fmt::to_string(fmt::join(tags.begin(), tags.end() - 1, ":"));
  WorkloadRow row = Described{split(fields[6], " ")[0],
                              fields[5].substr(5),
                              types[0],
                              types.back(),
                              layout,
                              tags.back(),
                              scales}
                        .row(where);
  if (!scales.empty()) row.assumed = {"scales"};
  // Beside the estimate for a GPU, a CPU's time would mislead.
  if (const auto ms = to_real(fields[7]); ms && ran_on_gpu) row.profile_us = *ms * 1e3;
  return row;
}

}  // namespace

std::optional<Workload> read_benchdnn_batch(std::string_view text, const std::string& path) {
  const std::vector<Token> first = tokens_of(text, 1);
  if (first.empty()) return std::nullopt;
  const std::string& token = first[0].text;
  const bool is_option = token.starts_with("--") && !token.starts_with("---");
  if (!is_option &&
      (token.find('x') == std::string::npos ||
       token.substr(0, token.find("_n")).find_first_not_of("0123456789x:") != std::string::npos)) {
    return std::nullopt;
  }
  BatchReader reader;
  reader.read(text, path, 0);
  return std::move(reader.workload);
}

std::optional<Workload> read_onednn_log(std::string_view text, const std::string& path) {
  if (text.find("nn_verbose,") == std::string_view::npos &&
      text.find("nnl_verbose,") == std::string_view::npos)
    return std::nullopt;
  Workload workload;
  std::map<std::string_view, int> others;
  for (std::size_t number = 0; const std::string_view line : split(text, "\n")) {
    const std::string where =
        fmt::format("{}: line {}", std::filesystem::path(path).filename().string(), ++number);
    const std::vector<std::string_view> fields = split(line, ",");
    const auto exec = std::ranges::find(fields, "exec");
    if (line.find("_verbose,") == std::string_view::npos || fields.end() - exec < 3) continue;
    if (exec[2] != "concat") {
      ++others[exec[2]];
      continue;
    }
    workload.add(where, [&] { return logged_concat({exec + 1, fields.end()}, where); });
  }
  for (const auto& [primitive, calls] : others)
    workload.skip(fmt::format("{} ({} calls)", primitive, calls), "only concat is read from a log");
  return workload;
}

}  // namespace tiletune
