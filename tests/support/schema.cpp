#include "tests/support/schema.h"

#include <fmt/format.h>

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {

std::string schema_errors(const std::string& schema_name, const Json& document) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  std::map<std::string, nlohmann::json> files;
  const auto fetch = [&](const std::string& name) -> const nlohmann::json* {
    return &files
                .try_emplace(name,
                             nlohmann::json::parse(contents(kSourceDir / "configs/schemas" / name)))
                .first->second;
  };
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(*fetch(schema_name + ".json")), schema, fetch,
                                          [](const nlohmann::json*) {});
  const nlohmann::json plain(document);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(plain), &results)) return "";
  std::string errors;
  for (const auto& error : results) {
    errors += fmt::format("{}: {}\n", fmt::join(error.context, ""), error.description);
  }
  return errors;
}

}  // namespace tiletune::test
