#include "results/store/cache.h"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <utility>

#include "base/files.h"

namespace tiletune {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

// The key is the first parameter.
Statement prepared(sqlite3* database, const char* sql, const std::string& key) {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(database, sql, -1, &statement, nullptr);
  sqlite3_bind_text64(statement, 1, key.data(), key.size(), nullptr, SQLITE_UTF8);
  return {statement, sqlite3_finalize};
}

// SQLite checks its own structures, but not the bytes of a value.
std::int64_t checksum(std::string_view text) {
  return static_cast<std::int64_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

constexpr std::string_view kCacheTable =
    "results (key TEXT PRIMARY KEY, value TEXT, checksum INTEGER)";

// From the bytes of the first page, because SQLite may write to a database that it merely opens,
// and reads nothing of a damaged one.
bool is_foreign(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::exists(path, unknown)) return false;
  if (!std::filesystem::is_regular_file(path, unknown)) return true;
  if (std::filesystem::is_empty(path, unknown)) return false;
  std::string head(1 << 16, '\0');
  head.resize(std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  // In the schema's record the statement follows the table's name, twice, and its page's number.
  if (head.find(fmt::format("resultsresults\2CREATE TABLE {}", kCacheTable)) != std::string::npos)
    return false;
  return head.starts_with("SQLite format 3") || path != Cache::usual_file();
}

}  // namespace

Cache::Cache(std::optional<std::filesystem::path> path, Warn warn) : warn_(std::move(warn)) {
  if (!path) return;
  if (is_foreign(*path)) {
    warn_(path->string() + " is no cache of tiletune's; it is left alone, and nothing is cached");
    return;
  }
  path_ = resolved(*path);
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  if (const int code = open(); code != SQLITE_OK) give_up(code);
}

Cache::~Cache() { sqlite3_close(database_); }

std::optional<std::filesystem::path> Cache::usual_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "tiletune"}, {"HOME", ".cache/tiletune"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> Cache::usual_file() {
  const auto folder = usual_folder();
  return folder ? std::optional(*folder / "results.sqlite") : std::nullopt;
}

// With the default journal the file also works on a network file system, which shards may share.
int Cache::open() {
  constexpr int kPatienceMs = 60'000;
  if (const int code = sqlite3_open(path_.c_str(), &database_); code != SQLITE_OK) return code;
  sqlite3_busy_timeout(database_, kPatienceMs);
  const std::string sql =
      fmt::format("PRAGMA synchronous = NORMAL; CREATE TABLE IF NOT EXISTS {}", kCacheTable);
  return sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr);
}

void Cache::give_up(int code) {
  sqlite3_close(std::exchange(database_, nullptr));
  if ((code == SQLITE_CORRUPT || code == SQLITE_NOTADB) && !std::exchange(replaced_, true)) {
    std::string aside = fmt::format("{}.damaged-{}", path_.string(), getpid());
    std::error_code error;
    while (std::filesystem::exists(aside, error)) aside += '+';
    std::filesystem::rename(path_, aside, error);
    if (!error)
      warn_(fmt::format("the cache {} is damaged; it is kept as {}, and a new one begins",
                        path_.string(), aside));
    if (code = open(); code != SQLITE_OK) give_up(code);
    return;
  }
  warn_(fmt::format("the cache {} cannot be used ({}); this run goes on without it", path_.string(),
                    sqlite3_errstr(code)));
}

std::optional<Json> Cache::find(const std::string& key) {
  std::string text;
  {
    const std::scoped_lock lock(mutex_);
    if (database_ == nullptr) return std::nullopt;
    Statement query = prepared(database_, "SELECT value, checksum FROM results WHERE key = ?", key);
    const int code = query ? sqlite3_step(query.get()) : sqlite3_errcode(database_);
    if (code == SQLITE_ROW) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(query.get(), 0));
      text.assign(bytes, bytes + sqlite3_column_bytes(query.get(), 0));
      if (checksum(text) != sqlite3_column_int64(query.get(), 1)) text.clear();
    }
    query.reset();
    if (code != SQLITE_ROW && code != SQLITE_DONE) give_up(code);
  }
  return text.empty() ? std::nullopt : std::optional<Json>(std::in_place, Json::parse(text));
}

void Cache::store(const std::string& key, const Json& value) {
  const std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::scoped_lock lock(mutex_);
  if (database_ == nullptr || !writable_) return;
  Statement insert = prepared(database_, "INSERT OR REPLACE INTO results VALUES (?, ?, ?)", key);
  sqlite3_bind_text64(insert.get(), 2, text.data(), text.size(), nullptr, SQLITE_UTF8);
  sqlite3_bind_int64(insert.get(), 3, checksum(text));
  const int code = insert ? sqlite3_step(insert.get()) : sqlite3_errcode(database_);
  insert.reset();
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return give_up(code);
  writable_ = code == SQLITE_DONE;
  if (!writable_)
    warn_(fmt::format("the cache {} takes no more results ({}); those in it are kept",
                      path_.string(), sqlite3_errstr(code)));
}

}  // namespace tiletune
