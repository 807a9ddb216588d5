// An op describes its attributes and knobs as Parameters, so that parsing, checking, --help and
// `list ops` need no code of their own for each op.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"

namespace tiletune {

struct Parameter {
  enum class Kind { kInteger, kSwitch, kPositiveReal, kChoice, kReal, kText };

  std::string name;
  std::string meaning;
  Kind kind = Kind::kInteger;
  std::int64_t least = 1;  // of an integer
  std::int64_t most = INT32_MAX;
  std::vector<std::string> choices{};
  // An attribute without one is required. For a knob, it is what stock does without having it.
  std::optional<Value> fallback{};
  bool optional = false;  // it may be left out although it has no fallback
  std::string alias{};
  bool needs_registers = false;  // of a knob: only chips with vector registers have it
};

// The first word is the fallback.
Parameter choice_of(std::string name, std::string meaning, std::vector<std::string> words);
Parameter switch_of(std::string name, std::string meaning, std::int64_t fallback = 0);

// Knobs that mean the same in every NPU op.
Parameter cores_knob();
Parameter tile_knob();
Parameter buffers_knob();
Parameter bypass_knob();
// And on a chip with vector registers.
Parameter fuse_knob();
Parameter unroll_knob(std::int64_t most);

// Reads "KEY=VALUE" texts, in the order of `known`. `noun` is "attribute" or "knob".
Fields parse_assignments(std::span<const std::string> assignments, std::span<const Parameter> known,
                         std::string_view noun);

}  // namespace tiletune
