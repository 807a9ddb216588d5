// A draft from an entry's parameters and from its launch, before the kernel has run.
#pragma once

#include "kernels/user/compile/layout.h"
#include "kernels/user/source/sources.h"

#include "readers/draft/kernel/pointees.h"
#include "readers/draft/kernel/values.h"
#include "readers/draft/trial.h"

namespace tiletune::draft {

struct Sketch {
  Draft draft;  // its tensors are inputs of no shape
  // For each argument, if the host code shows it for sure.
  std::vector<std::optional<std::int64_t>> allocated_bytes{};
};

class Signature {
 public:
  Signature(const user::Sources& sources, const Outline& outline, const user::Entry& entry,
            const KernelSetting& setting);

  // Fills in a draft that has the kernel's paths and defines. Throws InputError.
  Sketch sketch(const Draft& blank, const std::optional<HostLaunch>& launch, const Scale& scale);

 private:
  [[nodiscard]] std::vector<std::string> template_arguments(const Values& values,
                                                            Line& entry) const;
  [[nodiscard]] Argument tensor(const std::string& name, const Pointee& pointee) const;
  [[nodiscard]] std::vector<std::string> struct_names(std::size_t parameter,
                                                      const Pointee& pointee) const;
  [[nodiscard]] std::vector<Line> fields_read_from(const std::string& variable,
                                                   const Values& values) const;
  void read_layouts(const Draft& draft, const std::vector<std::string>& names);
  Argument argument(std::size_t parameter, const Pointee& pointee, const Values& values,
                    Draft& draft) const;

  const user::Sources& sources_;
  const Outline& outline_;
  const user::Entry& entry_;
  const KernelSetting& setting_;
  Function function_;  // the entry
  std::optional<std::map<std::string, user::Layout>> layouts_;
};

}  // namespace tiletune::draft
