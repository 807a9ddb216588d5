#include "planner/formula/scanner.h"

#include <algorithm>
#include <cfloat>
#include <charconv>

namespace tiletune::formula {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); }
bool is_in_word(char c) { return is_letter(c) || is_digit(c); }

}  // namespace

Scanner::Scanner(std::string_view text) : text_(text) { skip(0); }

char Scanner::peek(std::size_t ahead) const {
  return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
}

bool Scanner::sees(std::string_view sign) const {
  return text_.substr(at_).starts_with(sign) &&
         !(is_letter(sign.back()) && is_in_word(peek(sign.size())));
}

bool Scanner::sees_word() const { return is_letter(peek()); }
bool Scanner::sees_number() const { return is_digit(peek(peek() == '.' ? 1 : 0)); }

bool Scanner::take(std::string_view sign) {
  if (!sees(sign)) return false;
  if (sign == "(") ++brackets_;
  if (sign == ")") --brackets_;
  skip(sign.size());
  return true;
}

void Scanner::expect(std::string_view sign) {
  if (!take(sign)) throw unexpected(fmt::format("'{}'", sign));
}

std::string Scanner::take_word() {
  if (!sees_word()) throw unexpected("a name");
  std::string word;
  while (is_in_word(peek(word.size()))) word += peek(word.size());
  skip(word.size());
  return word;
}

std::string Scanner::take_string() {
  const std::size_t end = text_.find(peek(), at_ + 1);
  if (end == std::string_view::npos)
    throw error_at(text_, at_, "this quote is never closed", "Leave it out");
  std::string inside(text_.substr(at_ + 1, end - at_ - 1));
  skip(end + 1 - at_);
  return inside;
}

double Scanner::take_number() {
  // Less than half a step above the largest f32, a number is rounded down to that.
  constexpr double kFirstInfinite = FLT_MAX + 0x1p103;
  double number = 0;
  const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), number);
  if (error != std::errc() || number >= kFirstInfinite)
    throw error_at(text_, at_, "f32 cannot hold this number", "Write inf or 0, if that is meant");
  const std::size_t length = end - &text_[at_];
  const bool has_suffix = (peek(length) | ' ') == 'f' && !is_in_word(peek(length + 1));
  skip(length + (has_suffix ? 1 : 0));
  return std::min<double>(number, FLT_MAX);
}

void Scanner::skip(std::size_t characters) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";  // of text that is copied from a page
  for (at_ += characters;; ++at_) {
    if (peek() == '#') at_ = std::min(text_.find('\n', at_), text_.size());
    if (text_.substr(at_).starts_with(kNoBreakSpace)) {
      ++at_;
    } else if (peek() != ' ' && peek() != '\t' && peek() != '\r' &&
               (peek() != '\n' || brackets_ == 0)) {
      return;
    }
  }
}

InputError Scanner::unexpected(std::string_view wanted) const {
  if (sees("[") || sees("@")) {
    return error_at(text_, at_, "a formula works element by element",
                    sees("[") ? "Give that part of the tensor as an input of its own"
                              : "Give the product of the matrices as an input");
  }
  const bool is_plain = peek() > ' ' && peek() <= '~';
  return error_at(text_, at_,
                  is_over() || peek() == '\n' ? "it ends too soon"
                  : is_plain                  ? fmt::format("'{}' cannot stand here", peek())
                                              : "this character has no meaning",
                  fmt::format("Write {}", wanted));
}

}  // namespace tiletune::formula
