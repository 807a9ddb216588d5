#pragma once

#include "base/document.h"

namespace tiletune::test {

// What a schema of configs/schemas has against the document; empty if it is valid.
std::string schema_errors(const std::string& schema_name, const Json& document);

inline Json yaml_as_json(const std::string& text) { return parse_document(text, "test.yaml"); }

}  // namespace tiletune::test
