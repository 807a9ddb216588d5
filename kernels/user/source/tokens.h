// Just enough of C++ to find things in a kernel file and to change them in a copy.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tiletune::user {

// A word, a number, a literal, or one other character. Comments are left out.
struct Token {
  std::string_view text;
  int line;
  bool in_directive;

  [[nodiscard]] bool is_word() const;
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> texts) const;
};

class Tokens {
 public:
  // The tokens point into `text`.
  explicit Tokens(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  // An empty token beyond either end, so that looking around needs no check.
  const Token& operator[](std::size_t index) const {
    return index < size() ? tokens_[index] : none_;
  }

  [[nodiscard]] bool spell(std::size_t first, std::initializer_list<std::string_view> texts) const;
  // Of the bracket that closes the one at `open`; size() if none does.
  [[nodiscard]] std::size_t closing(std::size_t open) const {
    return open < size() ? partners_[open] : size();
  }
  [[nodiscard]] std::size_t last_of_line(std::size_t index) const;
  [[nodiscard]] std::string joined(std::size_t first, std::size_t end) const;
  // What stands between the commas within the round brackets at `open`, as [first, end).
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> list_at(std::size_t open) const;

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> partners_;
  Token none_{{}, 0, false};
};

bool is_identifier(std::string_view text);

// The path in quotes or angle brackets if an #include starts at `index`, else nothing.
std::string_view included_at(const Tokens& tokens, std::size_t index);

// `# 12 "file" 1 3` says where the next lines are from, and the 3 that it is a system header.
bool marks_users_lines(const Tokens& tokens, std::size_t hash, std::string_view ours);

}  // namespace tiletune::user
