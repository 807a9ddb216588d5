#include "kernels/project/advice/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace tiletune::project::tuning {
namespace {

constexpr std::int64_t kContextLines = 3;

// With their ends.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Range lines_touched_by(const Edit& edit) {
  const SourceFile& file = *edit.file;
  const std::size_t begin = file.start_of_line(edit.begin);
  const bool adds_lines = edit.end == begin && edit.text.ends_with('\n');
  return {i64(begin), i64(adds_lines ? begin : file.start_of_next_line(edit.end))};
}

struct Hunk {
  void add(char mark, std::span<const std::string_view> lines) {
    for (const std::string_view line : lines)
      text += fmt::format("{}{}{}", mark, line,
                          line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    old_lines += mark != '+' ? std::ssize(lines) : 0;
    new_lines += mark != '-' ? std::ssize(lines) : 0;
  }

  std::string text;
  std::int64_t old_lines = 0;
  std::int64_t new_lines = 0;
};

// They are all of one file.
std::string hunks_of(std::span<const Change> changes) {
  const std::vector<std::string_view> lines = lines_of(changes[0].file->bytes);
  std::string text;
  std::int64_t added = 0;
  while (!changes.empty()) {
    const std::int64_t first = std::max<std::int64_t>(changes[0].line - 1 - kContextLines, 0);
    Hunk hunk;
    const auto keep_up_to = [&](std::int64_t end) {
      const std::int64_t next = first + hunk.old_lines;
      hunk.add(' ', std::span(lines).subspan(next, std::min(end, std::ssize(lines)) - next));
    };
    do {
      keep_up_to(changes[0].line - 1);
      hunk.add('-', lines_of(changes[0].old_text));
      hunk.add('+', lines_of(changes[0].new_text));
      changes = changes.subspan(1);
    } while (!changes.empty() && changes[0].line - 1 <= first + hunk.old_lines + 2 * kContextLines);
    keep_up_to(first + hunk.old_lines + kContextLines);
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, hunk.old_lines, first + added + 1,
                        hunk.new_lines, hunk.text);
    added += hunk.new_lines - hunk.old_lines;
  }
  return text;
}

}  // namespace

std::vector<Change> changes_of(std::vector<Edit> edits) {
  std::ranges::stable_sort(
      edits, {}, [](const Edit& one) { return std::tuple(one.file->name, one.begin, one.end); });
  std::vector<Change> changes;
  for (auto edit = edits.begin(); edit != edits.end();) {
    const SourceFile& file = *edit->file;
    const std::string_view bytes = file.bytes;
    Range touched = lines_touched_by(*edit);
    Change change{&file,
                  static_cast<int>(std::ranges::count(bytes.substr(0, touched.begin), '\n')) + 1,
                  "", "", edit->why};
    std::size_t done = touched.begin;
    do {
      change.new_text.append(bytes.substr(done, edit->begin - done))
          .append(with_line_ends_of(file, edit->text));
      if (change.why.find(edit->why) == std::string::npos) change.why += ", " + edit->why;
      change.adds_guard &= edit->adds_guard;
      done = edit->end;
      touched.end = std::max(touched.end, lines_touched_by(*edit).end);
    } while (++edit != edits.end() && edit->file == &file &&
             lines_touched_by(*edit).begin < touched.end);
    change.new_text += bytes.substr(done, touched.end - done);
    change.old_text = bytes.substr(touched.begin, touched.size());
    changes.push_back(std::move(change));
  }
  return changes;
}

std::string unified_diff(const std::vector<Change>& changes) {
  std::string text;
  for (auto first = changes.begin(); first != changes.end();) {
    const auto end = std::find_if(first, changes.end(),
                                  [&](const Change& one) { return one.file != first->file; });
    // Both tools take a name up to a tab.
    const std::string& name = first->file->name;
    text += fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n{2}", name,
                        name.find(' ') == std::string::npos ? "" : "\t", hunks_of({first, end}));
    first = end;
  }
  return text;
}

}  // namespace tiletune::project::tuning
