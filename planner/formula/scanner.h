// Reads the signs, words and numbers of a formula, and passes over what lies between them.
#pragma once

#include "planner/formula/syntax.h"

namespace tiletune::formula {

// All that takes something throws InputError if it cannot.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  [[nodiscard]] std::size_t at() const { return at_; }
  [[nodiscard]] bool is_over() const { return at_ == text_.size(); }
  // A sign of letters must be a whole word.
  [[nodiscard]] bool sees(std::string_view sign) const;
  [[nodiscard]] bool sees_word() const;
  [[nodiscard]] bool sees_number() const;
  [[nodiscard]] bool sees_string() const { return sees("'") || sees("\""); }

  // Returns false if it is not next. Within round brackets, a line may go on.
  bool take(std::string_view sign);
  void expect(std::string_view sign);
  std::string take_word();
  std::string take_string();
  double take_number();

  [[nodiscard]] InputError unexpected(std::string_view wanted) const;

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const;
  void skip(std::size_t characters);

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t brackets_ = 0;
};

}  // namespace tiletune::formula
