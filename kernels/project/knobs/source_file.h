// A project's own source files, byte for byte, with just enough structure to change a number.
#pragma once

#include <deque>

#include "kernels/project/project.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::project::tuning {

// A definition that lies within no other. The numbers are those of tokens.
struct Function {
  std::size_t first;
  std::size_t name;
  std::size_t open;  // of its body
  std::size_t close;
  std::string_view context;  // its parameter of type TilingContext, if it has one
};

class SourceFile {
 public:
  SourceFile(std::filesystem::path where, const std::filesystem::path& project);
  SourceFile(const SourceFile&) = delete;

  // Null if there is none.
  [[nodiscard]] const Function* function_around(std::size_t token) const;
  [[nodiscard]] std::size_t start_of_statement(std::size_t token) const;
  // Whether one of `words` stands in the token's statement, before it.
  [[nodiscard]] bool follows(std::size_t token,
                             std::initializer_list<std::string_view> words) const;
  [[nodiscard]] bool is_switched_off(std::size_t token) const { return switched_off_[token]; }

  [[nodiscard]] std::size_t byte_at(std::size_t token) const;
  [[nodiscard]] std::size_t byte_after(std::size_t token) const;
  [[nodiscard]] std::size_t start_of_line(std::size_t byte) const;
  [[nodiscard]] std::size_t start_of_next_line(std::size_t byte) const;

  const std::filesystem::path path;
  const std::string name;  // within the project
  const std::string bytes;
  const user::Tokens tokens{bytes};
  std::vector<Function> functions;
  bool is_hosts = false;  // a header may be both
  bool is_kernels = false;

 private:
  std::vector<bool> switched_off_;  // by #if 0
};

using SourceFiles = std::deque<SourceFile>;

// Those within its folder. What a repository's operators share is not for one of them to change.
SourceFiles own_sources(const Project& project);

// The tokens [first, end).
struct Span {
  const SourceFile* file;
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] int line() const { return file->tokens[first].line; }
};

// Puts `text` in place of the bytes [begin, end).
struct Edit {
  const SourceFile* file;
  std::size_t begin;
  std::size_t end;
  std::string text;
  std::string why{};
  bool adds_guard = false;  // the test for one call, or what that needs
};

Edit replacing(const Span& span, std::string text, std::string why = "");

// The edits must not overlap. New lines end as those of their file do.
using Texts = std::map<std::filesystem::path, std::string>;
Texts edited(std::vector<Edit> edits);
std::string with_line_ends_of(const SourceFile& file, std::string_view text);

}  // namespace tiletune::project::tuning
