#include "readers/profiles/tally.h"

#include <algorithm>
#include <utility>

#include "base/stopping.h"
#include "base/text.h"
#include "readers/workloads/csv_table.h"

namespace tiletune {
namespace {

CoreUnit unit_named(std::string_view text) {
  using enum CoreUnit;
  static const std::map<std::string, CoreUnit> kUnits{{"", kUnstated},
                                                      {"n/a", kUnstated},
                                                      {"aicore", kAiCore},
                                                      {"aivectorcore", kVectorCore},
                                                      {"aiv", kVectorCore},
                                                      {"mixaiv", kVectorCore},
                                                      {"mixaic", kMixedCube},
                                                      {"aicpu", kAiCpu},
                                                      {"hccl", kCommunication},
                                                      {"hcclaicpu", kCommunication},
                                                      {"communication", kCommunication}};
  const auto known = kUnits.find(column_key(text));
  return known == kUnits.end() ? kOther : known->second;
}

// The numbers in a name count nodes or launches. The two units of a 310P share a row.
std::string distinct_key(const LaunchText& launch, CoreUnit unit) {
  std::string key(launch.name);
  std::erase_if(key, [](char c) { return c >= '0' && c <= '9'; });
  key += static_cast<char>(unit == CoreUnit::kVectorCore ? CoreUnit::kAiCore : unit);
  key.append(launch.type).append(1, '\n').append(launch.flaw);
  for (const std::string_view cell : launch.operands) key.append(1, '\n').append(cell);
  return key;
}

std::vector<std::string> listed_in(std::string cell) {
  std::erase(cell, '"');
  cell = upper_case(std::move(cell));
  const std::vector<std::string_view> pieces =
      split(cell == "N/A" ? std::string_view() : cell, ";");
  return {pieces.begin(), pieces.end()};
}

// From three columns, starting at this one. What the profile does not say is left empty.
std::vector<Task::Operand> operands_from(const DistinctRow& row, std::size_t column) {
  const std::vector<std::string> shapes = listed_in(row.operands.at(column));
  std::vector<std::string> types = listed_in(row.operands.at(column + 1));
  std::vector<std::string> formats = listed_in(row.operands.at(column + 2));
  if (shapes[0] == "NULL" || (shapes.size() == 1 && shapes[0].empty() && types[0].empty()))
    return {};
  types.resize(std::max(types.size(), shapes.size()));
  formats.resize(types.size());
  if (shapes.size() < types.size() && types[shapes.size()] != "DT_UNDEFINED") {
    throw InputError(kOperandColumns.at(column), "there are fewer than types",
                     "Export the profile again");
  }
  std::vector<Task::Operand> all;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    all.push_back({shapes[i].empty() ? Shape{} : parse_shapes(shapes[i], true)[0], types[i],
                   formats[i].substr(0, formats[i].find(':'))});
  }
  return all;
}

}  // namespace

Task DistinctRow::task() const {
  return {type, name, operands_from(*this, 0), operands_from(*this, 3)};
}

bool DistinctRow::has_shapes() const {
  const auto is_given = [](const std::string& cell) {
    const std::vector<std::string> pieces = listed_in(cell);
    return pieces.size() > 1 || (!pieces[0].empty() && pieces[0] != "NULL");
  };
  return std::ranges::any_of(operands, is_given);
}

void Tally::add(const LaunchText& launch) {
  constexpr std::size_t kMostDistinctRows = 200'000;
  if (was_interrupted()) throw Stopped();
  const CoreUnit unit = unit_named(launch.unit);
  const auto [entry, is_new] = places_.try_emplace(distinct_key(launch, unit), rows_.size());
  if (is_new) {
    const std::string where = fmt::format("{}: row {}", launch.file, launch.number);
    if (rows_.size() == kMostDistinctRows)
      throw InputError(where, "the profile passes 200,000 distinct rows", "Profile fewer steps");
    DistinctRow& row = rows_.emplace_back(DistinctRow{
        where, std::string(launch.name), std::string(launch.type), unit, {}, launch.flaw});
    std::ranges::copy(launch.operands, row.operands.begin());
  }
  DistinctRow& row = rows_[entry->second];
  if (unit == CoreUnit::kAiCore) row.unit = unit;
  if (launch.cube_us) row.uses_cube = row.uses_cube.value_or(false) || *launch.cube_us > 0;
  add_time(entry->second, launch, unit);
}

// A 310P may run one launch as two overlapping rows, one for each kind of core. The longer counts.
void Tally::add_time(std::size_t place, const LaunchText& launch, CoreUnit unit) {
  is_timed_ = is_timed_ || launch.duration_us.has_value();
  if (!launch.duration_us && launch.flaw.empty() && !launch.type.empty()) ++untimed_;
  const double us = launch.duration_us.value_or(0);
  Launches& launches = rows_[place].launches;
  if (launch.start_us) {
    const Latest now{unit, *launch.start_us, us};
    const auto [entry, is_first] = latest_.try_emplace({place, std::string(launch.device)}, now);
    const Latest before = std::exchange(entry->second, now);
    if (!is_first && before.unit != unit && now.start_us <= before.start_us + before.duration_us &&
        before.start_us <= now.start_us + us) {
      launches.time_us += std::max(us - before.duration_us, 0.0);
      latest_.erase(entry);
      return;
    }
  }
  ++launches.calls;
  launches.time_us += us;
}

void Tally::add(const Tally& other) {
  is_timed_ = is_timed_ || other.is_timed_;
  untimed_ += other.untimed_;
  std::map<std::size_t, const std::string*> keys;  // in the order of the rows
  for (const auto& [key, place] : other.places_) keys[place] = &key;
  for (const auto& [place, key] : keys) {
    const auto [entry, is_new] = places_.try_emplace(*key, rows_.size());
    if (is_new) {
      rows_.push_back(other.rows_[place]);
    } else {
      rows_[entry->second].launches += other.rows_[place].launches;
    }
  }
}

}  // namespace tiletune
