// Numbers and names as users type them, and as messages show them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tiletune {

std::string_view trim(std::string_view text);

// Trimmed and in lower case: the form in which names are compared.
std::string canonical(std::string_view name);
std::string upper_case(std::string text);

// Undoes what copying does to a file: lines that end in CR alone, a code fence, and a no-break
// space after a key. Lines keep their numbers.
std::string tidied(std::string text);

// Trimmed pieces; an empty piece is kept so that the caller can complain about it.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// Empty unless the whole text is one number that fits the type.
std::optional<std::int64_t> to_integer(std::string_view text);
std::optional<double> to_real(std::string_view text);
// Also 2.0 and 2E+00, as spreadsheets write it, but not 2.000, which could be two thousand.
std::optional<std::int64_t> to_whole(std::string_view text);

// The nine digits that name a float, without the noise that widening it would add.
double to_decimal(float number);

// 196608 -> "196,608"
std::string with_commas(std::int64_t number);

// "4096", "16KiB", "1.5 MB". K and M alone are binary. Throws InputError naming `field`.
std::int64_t parse_byte_size(std::string_view text, std::string_view field);

// These two throw InputError, naming `field`.
// Returns the index of the word. Letter case does not matter.
std::size_t parse_choice(std::string_view text, std::string_view field,
                         const std::vector<std::string>& words);

// From 1 to `most`.
std::int64_t parse_count(std::string_view text, std::string_view field, std::int64_t most);

// 1, true, yes or on, and their opposites. Throws InputError naming `field`.
bool parse_switch(std::string_view text, std::string_view field);

// "90", "90s", "5m" or "2h". Throws InputError naming `field`.
double parse_seconds(std::string_view text, std::string_view field);

// FNV-1a: unlike std::hash, it is the same in every build.
std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325);

// With its quotes, and fit for a comment too: only plain characters stay as they are.
std::string c_string(std::string_view text);

// Whether they are the same but for one slip of the finger after the first letter.
bool is_near(std::string_view typed, std::string_view name);

// "Did you mean 'x'? Choose from: ..." for a name that is not in `known`. `instead` replaces a
// list that would be too long.
std::string suggest(std::string_view name, const std::vector<std::string>& known,
                    std::string_view instead = "");

}  // namespace tiletune
