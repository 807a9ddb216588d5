#include "kernels/user/source/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace tiletune::user {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::size_t length_through(std::string_view rest, std::string_view end, std::size_t from) {
  const std::size_t at = rest.find(end, from);
  return at == std::string_view::npos ? rest.size() : at + end.size();
}

std::size_t token_length(std::string_view rest) {
  constexpr std::size_t kLongestDelimiter = 16;
  const std::size_t open = rest.substr(0, kLongestDelimiter + 3).find('(');
  if (rest.starts_with("R\"") && open != std::string_view::npos)
    return length_through(rest, ')' + std::string(rest.substr(2, open - 2)) + '"', open);
  std::size_t end = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n')
      end += rest[end] == '\\' ? 2 : 1;
    return std::min(rest.size(), end < rest.size() && rest[end] == '\n' ? end : end + 1);
  }
  const bool number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
  while (is_word_character(rest[0]) && end < rest.size() &&
         (is_word_character(rest[end]) || (number && (rest[end] == '\'' || rest[end] == '.'))))
    ++end;
  return end;
}

std::vector<std::size_t> partners_of(const std::vector<Token>& tokens) {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  std::vector<std::size_t> partners(tokens.size(), tokens.size());
  std::array<std::vector<std::size_t>, kOpening.size()> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const char c = tokens[i].text[0];
    if (const std::size_t kind = kOpening.find(c); kind < open.size()) open[kind].push_back(i);
    if (const std::size_t kind = kClosing.find(c); kind < open.size() && !open[kind].empty()) {
      partners[open[kind].back()] = i;
      open[kind].pop_back();
    }
  }
  return partners;
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_word_character) &&
         std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

std::string_view included_at(const Tokens& tokens, std::size_t index) {
  if (!tokens.spell(index, {"#", "include"}) || tokens.last_of_line(index) < index + 2) return {};
  const std::string_view rest(tokens[index + 2].text.begin(),
                              tokens[tokens.last_of_line(index)].text.end());
  if (rest[0] != '"' && rest[0] != '<') return {};
  return rest.substr(1, rest.find_first_of("\">", 1) - 1);
}

bool Token::is_word() const { return is_identifier(text); }

bool Token::is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

Tokens::Tokens(std::string_view text) : text_(text) {
  int line = 1;
  bool in_directive = false;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    if (text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("/*")) {
      length = length_through(text, "*/", 2);
    } else if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
      length = text.find('\n') + 1;
    } else if (std::isspace(static_cast<unsigned char>(text[0])) != 0) {
      length = 1;
      in_directive = in_directive && text[0] != '\n';
    } else {
      length = token_length(text);
      in_directive = in_directive || text[0] == '#';
      tokens_.push_back({text.substr(0, length), line, in_directive});
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
  }
  partners_ = partners_of(tokens_);
}

bool Tokens::spell(std::size_t first, std::initializer_list<std::string_view> texts) const {
  return std::ranges::all_of(texts,
                             [&](std::string_view text) { return (*this)[first++].text == text; });
}

std::size_t Tokens::last_of_line(std::size_t index) const {
  while (index + 1 < size() && tokens_[index + 1].line == tokens_[index].line) ++index;
  return index;
}

std::string Tokens::joined(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < std::min(end, size()); ++i) {
    if (i != first && tokens_[i - 1].is_word() && tokens_[i].is_word()) text += ' ';
    text += tokens_[i].text;
  }
  return text;
}

std::vector<std::pair<std::size_t, std::size_t>> Tokens::list_at(std::size_t open) const {
  std::vector<std::pair<std::size_t, std::size_t>> items;
  const std::size_t close = closing(open);
  if (close == size() || close == open + 1) return items;
  int angles = 0;
  for (std::size_t first = open + 1, i = first; i <= close; ++i) {
    angles += spell(i, {"<"}) ? 1 : spell(i, {">"}) ? -1 : 0;
    if (i == close || (spell(i, {","}) && angles <= 0)) {
      items.emplace_back(first, i);
      first = i + 1;
    } else if (closing(i) < close) {
      i = closing(i);
    }
  }
  return items;
}

bool marks_users_lines(const Tokens& tokens, std::size_t hash, std::string_view ours) {
  for (std::size_t flag = hash + 3; flag <= tokens.last_of_line(hash); ++flag) {
    if (tokens[flag].text == "3") return false;
  }
  return !tokens[hash + 2].text.substr(1).starts_with(ours);
}

}  // namespace tiletune::user
