#include "results/page.h"

#include "planner/embedded.h"

namespace tiletune {

std::string page_text(const Json& report) {
  // With no '<' in the data, no text of the user's can end the script element.
  std::string data;
  for (const char c : report.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? data.append("\\u003c") : data.append(1, c);
  }
  constexpr std::string_view kSlot = "REPORT_JSON";
  std::string page(embedded_text("results/page.html"));
  return page.replace(page.find(kSlot), kSlot.size(), data);
}

}  // namespace tiletune
