// Finished results, in SQLite. Each is committed as it comes, so a killed run loses none, and
// several runs may share the file. A cache that fails is reported and then done without.
// A damaged cache is set aside, but a file that never was one is not touched.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>

#include "base/document.h"

struct sqlite3;

namespace tiletune {

class Cache {
 public:
  using Warn = std::function<void(const std::string&)>;

  // No path: no cache.
  Cache(std::optional<std::filesystem::path> path, Warn warn);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  // Under XDG_CACHE_HOME, or ~/.cache.
  static std::optional<std::filesystem::path> usual_folder();
  static std::optional<std::filesystem::path> usual_file();

  std::optional<Json> find(const std::string& key);
  void store(const std::string& key, const Json& value);

 private:
  int open();
  void give_up(int code);

  std::filesystem::path path_;
  Warn warn_;
  std::mutex mutex_;
  sqlite3* database_ = nullptr;
  bool replaced_ = false;
  bool writable_ = true;
};

}  // namespace tiletune
