// Compiles a user's kernel with the host's compiler, once for each set of defines.
//
// A build is kept under the hash of its preprocessed text, so a change to any header is seen.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "kernels/emulator/fault.h"
#include "kernels/user/compile/driver.h"
#include "kernels/user/compile/host_structs.h"
#include "kernels/user/compile/layout.h"
#include "kernels/user/compile/library_index.h"

namespace tiletune::user {

struct Build {
  std::filesystem::path library;
  std::optional<emu::Fault> fault{};             // unless it is a warning, the kernel cannot run
  std::vector<std::filesystem::path> headers{};  // of the user's, as the compiler found them
  std::optional<std::string> warning{};
};

class Builds {
 public:
  // Without a cache folder, or if it cannot be written, the builds go away with the object.
  Builds(const Spec& spec, const Sources& sources, Generation generation,
         const std::optional<std::filesystem::path>& cache);

  // Safe from any thread. Throws InputError if there is no compiler.
  const Build& of(const std::string& defines);

  // Of those among `names` that are structs where the entry stands. The rest of the kernel need not
  // compile, nor its includes exist. Throws InputError.
  [[nodiscard]] std::map<std::string, Layout> layouts(const std::vector<std::string>& names,
                                                      const std::string& defines) const;

  // The user's part as the preprocessor leaves it, but with __global__ and REGISTER_TILING_DEFAULT.
  // Empty if that fails.
  [[nodiscard]] std::string live_text(
      const std::string& defines) const;  // For the user: a check that could not be made.
  std::vector<std::string> warnings();

  // The user's headers that any build so far has read.
  std::set<std::filesystem::path> headers_read();

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Build> build;
  };

  // Around the kernel's text.
  struct Unit {
    std::string before;
    std::string after;
    Includes includes;
  };

  // A unit's files, written to a folder of its own.
  struct Written {
    ScratchFolder work;
    std::vector<std::string> arguments;  // the main file, and the folders of its includes
    HostStructs host;
    bool lacks_overloads = false;
  };

  struct Preprocessed {
    Exited exited;  // the text is its output
    std::string names_flag;
  };

  [[nodiscard]] const Features& chip() const { return features_of(generation_); }
  void write(const std::string& defines, const Unit& unit, Written& written) const;
  [[nodiscard]] Preprocessed preprocess(const Written& written,
                                        const std::vector<std::string>& flags) const;
  [[nodiscard]] Exited translate(const Written& written, std::string text) const;
  [[nodiscard]] Build compile(const std::string& defines) const;

  const Spec& spec_;
  const Sources& sources_;
  Generation generation_;
  Compiler compiler_;
  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace tiletune::user
