#include "results/views/page.h"

#include "base/embedded.h"
#include "base/text.h"
#include "results/views/overview_json.h"

namespace tiletune {
namespace {

constexpr std::string_view kPageSlot = "REPORT_JSON";

// With no '<' in the data, no text of the user's can end the script element.
std::string page_data(const Json& document) {
  std::string data;
  for (const char c : document.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? data.append("\\u003c") : data.append(1, c);
  }
  return data;
}

std::string page_part(const std::string& name) {
  return std::string(embedded_text("results/views/page/" + name));
}

}  // namespace

std::string page_text(const Json& report) {
  std::string page = page_part("page.html");
  // From the last to the first, so that no text that was put in is taken for a slot.
  const auto put = [&](std::string_view slot, const std::string& text) {
    page.replace(page.find(slot), slot.size(), text);
  };
  put("OVERVIEW_JS", page_part("overview.js"));
  put("RESULT_JS", page_part("result.js"));
  put("WIDGETS_JS", page_part("widgets.js"));
  put("OVERVIEWS_JSON", page_data(overviews_json(report)));
  put(kPageSlot, page_data(report));
  put("STYLE_CSS", page_part("style.css"));
  return page;
}

bool is_page_of(const Json& report, std::string text) {
  constexpr std::uint64_t kHashOfFirstPage = 0x646e562a2239b517;
  const std::string data = page_data(report);
  const std::size_t at = text.find(data);
  if (at == std::string::npos) return false;
  return text == page_text(report) ||
         stable_hash(text.replace(at, data.size(), kPageSlot)) == kHashOfFirstPage;
}

}  // namespace tiletune
