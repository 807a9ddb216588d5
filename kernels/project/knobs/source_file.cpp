#include "kernels/project/knobs/source_file.h"

#include <algorithm>

#include "base/files.h"
#include "kernels/project/layout/includes.h"

namespace tiletune::project::tuning {
namespace {

std::vector<bool> switched_off_in(const user::Tokens& tokens) {
  std::vector<bool> is_off(tokens.size());
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0) {
      depth = tokens.spell(i, {"#", "if", "0"}) && tokens.last_of_line(i) == i + 2 ? 1 : 0;
    } else if (tokens.spell(i, {"#"})) {
      const user::Token& word = tokens[i + 1];
      if (word.is_any({"if", "ifdef", "ifndef"})) ++depth;
      if (word.text == "endif" || (depth == 1 && word.is_any({"else", "elif"}))) --depth;
    }
    is_off[i] = depth != 0;
  }
  return is_off;
}

std::string_view context_among(const user::Tokens& tokens, std::size_t open) {
  for (const auto& [first, end] : tokens.list_at(open)) {
    for (std::size_t i = first; i + 2 < end; ++i) {
      if (tokens.spell(i, {"TilingContext", "*"}) && tokens[end - 1].is_word())
        return tokens[end - 1].text;
    }
  }
  return {};
}

}  // namespace

SourceFile::SourceFile(std::filesystem::path where, const std::filesystem::path& project)
    : path(std::move(where)),
      name(path.lexically_relative(project)),
      bytes(read_file(path, kMostSourceBytes)),
      switched_off_(switched_off_in(tokens)) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word() || !tokens.spell(i + 1, {"("}) || tokens[i].in_directive ||
        switched_off_[i])
      continue;
    std::size_t open = tokens.closing(i + 1) + 1;
    while (tokens[open].is_any({"const", "noexcept", "override", "final"})) ++open;
    if (!tokens.spell(open, {"{"}) || tokens.closing(open) == tokens.size()) continue;
    functions.push_back(
        {start_of_statement(i), i, open, tokens.closing(open), context_among(tokens, i + 1)});
    i = tokens.closing(open);
  }
}

const Function* SourceFile::function_around(std::size_t token) const {
  const auto found = std::ranges::lower_bound(functions, token, {}, &Function::close);
  return found != functions.end() && found->open < token ? &*found : nullptr;
}

std::size_t SourceFile::start_of_statement(std::size_t token) const {
  constexpr std::size_t kLongest = 256;
  std::size_t first = token;
  while (first > 0 && token - first < kLongest && !tokens[first - 1].in_directive &&
         !tokens[first - 1].is_any({";", "{", "}"}))
    --first;
  return first;
}

bool SourceFile::follows(std::size_t token, std::initializer_list<std::string_view> words) const {
  for (std::size_t i = start_of_statement(token); i < token; ++i) {
    if (tokens[i].is_any(words)) return true;
  }
  return false;
}

std::size_t SourceFile::byte_at(std::size_t token) const {
  return tokens[token].text.data() - bytes.data();
}

std::size_t SourceFile::byte_after(std::size_t token) const {
  return byte_at(token) + tokens[token].text.size();
}

std::size_t SourceFile::start_of_line(std::size_t byte) const {
  return byte == 0 ? 0 : bytes.rfind('\n', byte - 1) + 1;
}

std::size_t SourceFile::start_of_next_line(std::size_t byte) const {
  return std::min(bytes.find('\n', byte), bytes.size() - 1) + 1;
}

SourceFiles own_sources(const Project& project) {
  const std::filesystem::path folder = project.kernel()->spec->path;
  std::set<std::filesystem::path> of_kernel;
  for (const user::Sources::File& file : project.kernel()->sources->files()) {
    if (!file.is_hosts) of_kernel.insert(resolved(file.path));
  }
  std::set<std::filesystem::path> of_host;
  for (const std::filesystem::path& path : project.host().files()) of_host.insert(resolved(path));
  std::set<std::filesystem::path> all = of_kernel;
  all.insert(of_host.begin(), of_host.end());
  SourceFiles files;
  for (const std::filesystem::path& path : all) {
    if (*path.lexically_relative(folder).begin() == "..") continue;
    SourceFile& file = files.emplace_back(path, folder);
    file.is_hosts = of_host.contains(path);
    file.is_kernels = of_kernel.contains(path);
  }
  return files;
}

std::string_view Span::text() const {
  return std::string_view(file->bytes)
      .substr(file->byte_at(first), file->byte_after(end - 1) - file->byte_at(first));
}

Edit replacing(const Span& span, std::string text, std::string why) {
  return {span.file, span.file->byte_at(span.first), span.file->byte_after(span.end - 1),
          std::move(text), std::move(why)};
}

std::string with_line_ends_of(const SourceFile& file, std::string_view text) {
  const bool has_returns = file.bytes.find("\r\n") != std::string::npos;
  std::string result;
  for (const char c : text) {
    if (c == '\n' && has_returns && !result.ends_with('\r')) result += '\r';
    result += c;
  }
  return result;
}

Texts edited(std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const Edit& one) { return std::pair(one.begin, one.end); });
  Texts texts;
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    texts.try_emplace(edit->file->path, edit->file->bytes)
        .first->second.replace(edit->begin, edit->end - edit->begin,
                               with_line_ends_of(*edit->file, edit->text));
  }
  return texts;
}

}  // namespace tiletune::project::tuning
