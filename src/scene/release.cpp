// Giving up the scene's copy of meshes and textures.
#include "base/fail.hpp"
#include "scene/handles.hpp"

namespace myriad {

using namespace detail;

namespace {

[[noreturn]] void fail_released(const char* kind, const std::string& name) {
  fail(ErrorCode::invalid_argument,
       "this needs the data of the {} \"{}\", which release_after_upload gave up; `set` gives it data again", kind,
       name);
}

}  // namespace

const MeshData& MeshAsset::whole_data() const {
  if (released) {
    fail_released("mesh", name);
  }
  return *data;
}

std::span<const std::byte> TextureAsset::level(std::uint32_t index) const {
  if (released()) {
    fail_released("texture", name);
  }
  return image.empty() ? std::span{levels[index]} : std::as_bytes(std::span{image.pixels});
}

bool Mesh::has_data() const { return !asset_of(*this).released; }
bool Texture::has_data() const { return !asset_of(*this).released(); }

}  // namespace myriad
