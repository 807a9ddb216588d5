#include "readers/profiles/db_export.h"

#include <sqlite3.h>

#include <fstream>
#include <memory>

namespace tiletune {
namespace {

// The tables hold each text as its key in STRING_IDS.
std::string text_column(std::string_view column) {
  return fmt::format("(SELECT value FROM STRING_IDS WHERE id = c.{})", column);
}

// Both queries give the columns that launch_at() reads.
std::string compute_query() {
  std::string sql = "SELECT t.startNs, t.endNs - t.startNs, t.deviceId";
  for (const char* column : {"name", "opType", "taskType", "inputShapes", "inputDataTypes",
                             "inputFormats", "outputShapes", "outputDataTypes", "outputFormats"})
    sql += ", " + text_column(column);
  return sql + " FROM TASK t JOIN COMPUTE_TASK_INFO c USING (globalTaskId) ORDER BY t.startNs";
}

std::string communication_query() {
  return fmt::format(
      "SELECT startNs, endNs - startNs, '', {}, coalesce({}, 'N/A'), 'COMMUNICATION', '', '', '', "
      "'', '', '' FROM COMMUNICATION_OP c",
      text_column("opName"), text_column("opType"));
}

LaunchText launch_at(sqlite3_stmt* row, std::string_view file, std::size_t number) {
  const auto text = [&](int column) {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    return bytes == nullptr ? std::string_view() : bytes;
  };
  LaunchText launch{file, number, text(3), text(4), text(5), text(2)};
  for (int column = 6; std::string_view & cell : launch.operands) cell = text(column++);
  launch.start_us = sqlite3_column_double(row, 0) / 1e3;
  launch.duration_us = std::max(sqlite3_column_double(row, 1), 0.0) / 1e3;
  return launch;
}

// Opened as immutable, SQLite leaves no journal beside it and needs no right to write.
std::string immutable_uri(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string())
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02X}", +c) : std::string(1, c);
  return uri + "?immutable=1";
}

}  // namespace

bool read_db_export(const std::filesystem::path& path, Tally& tally) {
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string head(kMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (head != kMagic) return false;

  sqlite3* opened = nullptr;
  sqlite3_open_v2(immutable_uri(path).c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
                  nullptr);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database(opened, sqlite3_close);
  const std::string file = path.filename();
  std::size_t number = 0;
  const auto read = [&](const std::string& sql) {
    sqlite3_stmt* prepared = nullptr;
    int code = sqlite3_prepare_v2(database.get(), sql.c_str(), -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> rows(prepared, sqlite3_finalize);
    while (rows && (code = sqlite3_step(rows.get())) == SQLITE_ROW)
      tally.add(launch_at(rows.get(), file, ++number));
    if (code == SQLITE_DONE) return;
    throw InputError(path.string(),
                     fmt::format("it is no profile, or is damaged ({})", sqlite3_errmsg(opened)),
                     "Give the profiler's own .db file, or export the profile as text");
  };
  read(compute_query());
  if (sqlite3_table_column_metadata(opened, nullptr, "COMMUNICATION_OP", nullptr, nullptr, nullptr,
                                    nullptr, nullptr, nullptr) == SQLITE_OK)
    read(communication_query());
  return true;
}

}  // namespace tiletune
