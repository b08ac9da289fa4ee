// Draco and meshopt by their makers' modules.
#include <array>

#include "formats/gltf/codecs.hpp"
#include "geometry/browser/script.hpp"

namespace myriad::formats::gltf {

using browser::part_of;

bool decode_meshopt(const MeshoptStream& stream, std::span<std::byte> out) {
  const std::array<std::uint32_t, 4> settings{stream.count, stream.stride, static_cast<std::uint32_t>(stream.mode),
                                              static_cast<std::uint32_t>(stream.filter)};
  browser::call_host("meshopt", std::array{ByteSpan{out}, stream.bytes, part_of(&settings, 1)}, ErrorCode::io);
  return browser::receive_array<Bytes>().front() != std::byte{0};
}

DracoMesh decode_draco(ByteSpan bytes, std::span<const DracoAttribute> attributes) {
  std::vector<std::uint32_t> wanted;
  for (const DracoAttribute& attribute : attributes) {
    wanted.insert(wanted.end(), {attribute.id, static_cast<std::uint32_t>(attribute.component), attribute.width});
  }
  browser::call_host("draco", std::array{bytes, part_of(wanted.data(), wanted.size())}, ErrorCode::bad_file);
  using Numbers = std::vector<std::uint32_t>;
  DracoMesh mesh{browser::receive_array<Numbers>().front(), browser::receive_array<Numbers>()};
  while (mesh.attributes.size() < attributes.size()) {
    mesh.attributes.push_back(browser::receive_array<Bytes>());
  }
  return mesh;
}

}  // namespace myriad::formats::gltf
