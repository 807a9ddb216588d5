// The host's C++ compiler, with tiletune's Ascend C headers and a folder that keeps what it makes.
#pragma once

#include <map>
#include <optional>

#include "base/files.h"
#include "base/process.h"
#include "kernels/user/source/declarations.h"

namespace tiletune::user {

inline constexpr std::int64_t kMostCompiledBytes = 256 << 20;

// What is left of a text without the declarations that do not compile.
struct Salvage {
  std::map<std::size_t, std::string> complaints;  // by the index of each that was left out
  std::filesystem::path object;                   // empty if even the rest does not compile
};

// All calls are safe from any thread, and throw InputError if there is no compiler.
class Compiler {
 public:
  // Without a cache folder, or if it cannot be written, all goes away with the object.
  explicit Compiler(const std::optional<std::filesystem::path>& cache);

  // Holds the headers too.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Where to keep what is made from a text with this hash.
  [[nodiscard]] std::string place_for(std::uint64_t hash, std::string_view suffix) const;

  // Its temporary files go to `work`, where they are removed even if it is killed.
  [[nodiscard]] static Exited run(const std::vector<std::string>& arguments,
                                  const ScratchFolder& work);

  // A struct is often declared among code that needs the vendor's toolkit. So this compiles again
  // and again, without the declarations that drew an error, until none does.
  [[nodiscard]] Salvage salvage(const std::vector<Declaration>& declarations,
                                const std::vector<std::string>& flags) const;

 private:
  std::optional<ScratchFolder> scratch_;
  std::filesystem::path folder_;
};

}  // namespace tiletune::user
