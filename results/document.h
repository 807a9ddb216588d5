// Every output is built as JSON first, and written from that.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "planner/fields.h"

namespace tiletune {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value);
Json to_json(const Fields& fields);

// Both end in a newline.
std::string as_json_text(const Json& document);
std::string as_yaml_text(const Json& document);

}  // namespace tiletune
