// An overview in sentences, which the terminal and the page share.
#pragma once

#include <filesystem>
#include <optional>

#include "results/overview/overview.h"

namespace tiletune {

inline constexpr std::array<const char*, kWorkKindNames.size()> kWorkKindTitles{
    "vector ops", "matmul and convolution", "attention", "communication", "AI CPU", "other"};

// "12,345", and "12.3" for a small one.
std::string us_text(double us);

// "1 call", and "1,024 calls".
std::string counted(std::int64_t count, std::string_view noun);

// A skipped row's reason without its remedy.
std::string cause_in(const std::string& reason);

std::string coverage_sentence(const Overview& overview);
std::string saving_sentences(const Overview& overview);

// What the commands of actions refer to.
struct ReportPlaces {
  std::vector<std::string> sources{};  // the arguments that import what was tuned, if known
  std::optional<std::filesystem::path> report{};  // empty: it was not saved
};

struct Action {
  std::string text;
  std::string command;  // for a shell; empty if there is none to give
};

// A few, with the most urgent first.
std::vector<Action> actions_for(const Overview& overview, const Json& report,
                                const ReportPlaces& places);

}  // namespace tiletune
