// The values of a launch as a draft writes them, each with what is doubtful about it.
#pragma once

#include "kernels/user/compile/layout.h"
#include "readers/draft/draft.h"
#include "readers/draft/host/host_launch.h"

namespace tiletune::draft {

class Values {
 public:
  Values(const std::optional<HostLaunch>& launch, const Scale& scale)
      : launch_(launch), scale_(scale) {}

  [[nodiscard]] Line scalar(std::size_t parameter, const std::string& name, bool is_real) const;
  [[nodiscard]] Line field(const std::string& path, bool is_real) const;
  [[nodiscard]] std::vector<Line> fields(const user::Layout& layout) const;
  [[nodiscard]] std::optional<std::int64_t> allocated_bytes(std::size_t parameter) const;
  // Empty if it is not known.
  [[nodiscard]] std::string template_argument(std::size_t index) const;
  [[nodiscard]] std::string guessed_template_number(const std::string& name) const;

  // The block count, and the constants and knobs that guesses are written with.
  void finish(Draft& draft) const;

 private:
  [[nodiscard]] std::string doubt_of_guess(std::string_view name, bool is_real) const;
  [[nodiscard]] Line line(const std::string& name, const Quantity& value, bool is_real) const;

  const std::optional<HostLaunch>& launch_;
  const Scale& scale_;
};

}  // namespace tiletune::draft
