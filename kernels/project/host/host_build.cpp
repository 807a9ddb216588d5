#include "kernels/project/host/host_build.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "kernels/project/host/host_sources.h"
#include "kernels/project/host/linking.h"
#include "kernels/project/host/objects.h"

namespace tiletune::project {
namespace {

void take_failure(const HostSource& source, const Complaint& complaint, HostBuild& build) {
  const std::string text = fmt::format("{}: {}", complaint.place, complaint.cause);
  if (source.need == HostSource::Need::kAlways)
    throw InputError(complaint.place, "the host code does not compile: " + complaint.cause,
                     complaint.remedy);
  if (source.need == HostSource::Need::kWithNote)
    build.notes.push_back(fmt::format("{} is left out, as it does not compile: {}",
                                      source.path.filename().string(), text));
  else
    build.failed_definers.push_back(text);
}

}  // namespace

HostBuild build_host(const Layout& layout, std::string_view op,
                     const std::vector<std::filesystem::path>& include_dirs,
                     const user::Compiler& compiler) {
  std::vector<std::filesystem::path> folders = include_dirs;
  folders.insert(folders.end(), {layout.folder / "op_host", layout.folder / "op_kernel"});
  SourceTree tree(layout.folder, folders);
  HostSources all(layout, op, tree);
  HostBuild build;
  std::vector<std::string> objects;
  Linked linked;
  // Each round adds the sources that define what the last one lacked.
  for (std::vector<HostSource> sources = all.own(); !sources.empty();
       sources = all.defining(linked.undefined, build.files)) {
    std::vector<std::filesystem::path> paths;
    for (const HostSource& source : sources) paths.push_back(source.path);
    const std::vector<Object> made = compile_objects(paths, tree, compiler);
    for (std::size_t i = 0; i < made.size(); ++i) {
      build.files.insert(made[i].includes.files.begin(), made[i].includes.files.end());
      if (std::ranges::count(layout.host_files, paths[i]) == 0) build.borrowed.insert(paths[i]);
      if (!made[i].complaint) {
        objects.push_back(made[i].path);
        continue;
      }
      all.refuse_if_cube();
      take_failure(all.after_failure(sources[i], made[i].includes), *made[i].complaint, build);
    }
    linked = link_host(objects, layout, compiler);
  }
  build.library = with_traps(linked, objects, layout, compiler);
  return build;
}

}  // namespace tiletune::project
