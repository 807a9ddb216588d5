// Every output is built as JSON first, and written from that.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/fields.h"

namespace tiletune {

using Json = nlohmann::ordered_json;

// Of reports, tuned configs and workloads.
inline constexpr int kFormatVersion = 1;

Json to_json(const Value& value);
Json to_json(const Fields& fields);

// Both end in a newline.
std::string as_json_text(const Json& document);
std::string as_yaml_text(const Json& document);

// JSON or YAML. Throws InputError, naming `origin`.
Json parse_document(std::string text, std::string_view origin);

// A value as a user would type it: a list with `separator` between, and an object as KEY=VALUE.
std::string text_of(const Json& value, std::string_view separator = " ");

}  // namespace tiletune
