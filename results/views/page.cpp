#include "results/views/page.h"

#include "base/embedded.h"
#include "base/text.h"

namespace tiletune {
namespace {

constexpr std::string_view kPageSlot = "REPORT_JSON";

// With no '<' in the data, no text of the user's can end the script element.
std::string page_data(const Json& report) {
  std::string data;
  for (const char c : report.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? data.append("\\u003c") : data.append(1, c);
  }
  return data;
}

}  // namespace

std::string page_text(const Json& report) {
  std::string page(embedded_text("results/views/page.html"));
  return page.replace(page.find(kPageSlot), kPageSlot.size(), page_data(report));
}

bool is_page_of(const Json& report, std::string text) {
  constexpr std::uint64_t kHashOfFirstPage = 0x646e562a2239b517;
  const std::string data = page_data(report);
  const std::size_t at = text.find(data);
  if (at == std::string::npos) return false;
  text.replace(at, data.size(), kPageSlot);
  return text == embedded_text("results/views/page.html") || stable_hash(text) == kHashOfFirstPage;
}

}  // namespace tiletune
