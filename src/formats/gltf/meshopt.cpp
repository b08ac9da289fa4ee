#include <meshoptimizer.h>

#include <array>

#include "formats/gltf/codecs.hpp"

namespace myriad::formats::gltf {

bool decode_meshopt(const MeshoptStream& stream, std::span<std::byte> out) {
  using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const std::array<Decode, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                       meshopt_decodeIndexSequence};
  const std::array filters{meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp,
                           meshopt_decodeFilterColor};
  const auto* bytes = reinterpret_cast<const unsigned char*>(stream.bytes.data());
  const auto decode = decoders[static_cast<std::size_t>(stream.mode)];
  if (decode(out.data(), stream.count, stream.stride, bytes, stream.bytes.size()) != 0) {
    return false;
  }
  if (stream.filter != MeshoptFilter::none) {
    filters[static_cast<std::size_t>(stream.filter) - 1](out.data(), stream.count, stream.stride);
  }
  return true;
}

}  // namespace myriad::formats::gltf
