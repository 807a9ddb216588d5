// The structs that tiling headers declare with BEGIN_TILING_DATA_DEF. The kernel does not include
// those headers, yet the vendor's build lets it see each as a plain global struct.
//
// Here the headers are preprocessed by themselves, and whatever of them compiles goes into a
// namespace of its own before the kernel. Only the structs' names are made global.
#pragma once

#include "kernels/user/compile/compiler.h"
#include "kernels/user/source/sources.h"

namespace tiletune::user {

class HostStructs {
 public:
  HostStructs() = default;
  // `copies` are those of all the sources' files, and `preamble` is what precedes source().
  HostStructs(const Compiler& compiler, const Sources& sources, std::vector<FileText> copies,
              const std::string& preamble, const std::string& defines);

  [[nodiscard]] const std::string& source() const { return source_; }

  // In the preprocessed text of source() and a kernel, makes those names global that the kernel
  // does not declare itself. If `needed` is one that does not compile, the text says why.
  // Returns a flag that has the preprocessor declare the same names.
  std::string publish(std::string& preprocessed, std::string_view needed) const;

 private:
  struct Struct {
    std::string scope;
    std::optional<std::string> complaint;
  };

  std::string source_;
  std::map<std::string, Struct, std::less<>> structs_;
};

}  // namespace tiletune::user
