#include "kernels/op.h"

#include <array>

#include "kernels/ops/groupnorm/kernels.h"
#include "planner/embedded.h"
#include "planner/errors.h"
#include "planner/groupnorm/groupnorm.h"
#include "planner/text.h"

namespace tiletune {

std::span<const Op> all_ops() {
  static const std::array kOps{
      Op{groupnorm::planner(), groupnorm::kernels()},
  };
  return kOps;
}

const Op& find_op(std::string_view name) {
  std::vector<std::string> known;
  for (const Op& op : all_ops()) {
    known.push_back(op.planner.name());
    if (known.back() == canonical(name)) return op;
  }
  throw InputError("op", fmt::format("'{}' is unknown", name), suggest(name, known));
}

std::string kernel_hash(const Op& op) {
  // FNV-1a: unlike std::hash, it is the same in every build.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const EmbeddedFile& file : embedded_files()) {
    const bool own = file.path.find("/" + op.planner.name() + "/") != std::string_view::npos;
    if (!own && !file.path.starts_with("kernels/ops/common/")) continue;
    for (const char c : file.text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace tiletune
