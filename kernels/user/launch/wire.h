// Plain values and text as bytes, between two processes of the same program.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "kernels/user/compile/diagnosis.h"

namespace tiletune::user {

class WireWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  template <class T, class Visit>
  void each(std::vector<T>& items, Visit&& visit) {
    put(items.size());
    for (T& item : items) visit(item);
  }

  std::string bytes;

 private:
  template <class T>
  void put(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  void put(const emu::Site& site) { (*this)(std::string(site.file), site.line); }
};

// A kernel may have scribbled over the writer's memory, so no length is trusted.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class T, class Visit>
  void each(std::vector<T>& items, Visit&& visit) {
    for (std::size_t left = length(); left != 0; --left) visit(items.emplace_back());
  }

 private:
  std::size_t length() {
    std::size_t count = 0;
    get(count);
    return std::min(count, rest_.size());
  }
  template <class T>
  void get(T& value) {
    rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  void get(std::string& text) {
    const std::size_t count = length();
    text = rest_.substr(0, count);
    rest_.remove_prefix(count);
  }
  void get(emu::Site& site) {
    std::string file;
    (*this)(file, site.line);
    site.file = kept_name(file);
  }

  std::string_view rest_;
};

}  // namespace tiletune::user
