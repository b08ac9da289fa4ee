#include "convert/conversion.hpp"

#include <myriad/export.hpp>
#include <myriad/flatten.hpp>
#include <utility>

#include "claims.hpp"
#include "shared.hpp"

namespace myriad::cli {

namespace fs = std::filesystem;

void check_output(const fs::path& output, std::span<const fs::path> inputs) {
  check_overwrites({&output, 1}, inputs.subspan(is_in_place(output, inputs.front()) ? 1 : 0));
}

SceneFile read_for(const fs::path& output, const ModelArguments& arguments, ProgressBar& bar) {
  SceneFile file = read(arguments, bar.part(0, read_share));
  check_output(output, file.files);
  return file;
}

std::vector<std::byte> as_glb(const fs::path& output, const ModelArguments& arguments, ProgressBar& bar) {
  SceneFile file = read_for(output, arguments, bar);
  if (file.model) {
    warn(file.model->warnings);
    warn(file.model->left_out);
    return write_glb(*file.model);
  }
  Scene scene{file.scene_options};
  const Opened opened = add(scene, std::move(file), arguments, bar.part(read_share, added_share));
  warn(opened.warnings);
  warn(
      {"a .glb gets the document's visible objects, lights and cameras as they stand; its hierarchy, motion, "
       "particles, surroundings and effects are left out, as is what its models say of their scenes, skins, cameras "
       "and lights"});
  if (opened.default_sun) {
    scene.remove(opened.default_sun);
  }
  const ModelData flat = flatten(scene);
  warn(flat.left_out);
  return write_glb(flat);
}

}  // namespace myriad::cli
