// Buffer views that meshoptimizer compressed.
#include <algorithm>

#include "formats/gltf/compression.hpp"

namespace myriad::formats::gltf {
namespace {

bool fits(MeshoptFilter filter, std::size_t stride) {
  if (filter == MeshoptFilter::octahedral || filter == MeshoptFilter::color) {
    return stride == 4 || stride == 8;
  }
  return filter != MeshoptFilter::quaternion || stride == 8;
}

/// meshoptimizer only asserts these rules.
void check_rules(Json json, const MeshoptStream& stream) {
  const bool is_attributes = stream.mode == MeshoptMode::attributes;
  if (is_attributes ? stream.stride % 4 != 0 : stream.stride != 2 && stream.stride != 4) {
    json["byteStride"].fail("must be {}, not {}", is_attributes ? "a multiple of 4" : "2 or 4", stream.stride);
  }
  if (stream.mode == MeshoptMode::triangles && stream.count % 3 != 0) {
    json["count"].fail("{} indices do not make whole triangles", stream.count);
  }
  if (stream.filter != MeshoptFilter::none && !(is_attributes && fits(stream.filter, stream.stride))) {
    json["filter"].fail("{} does not go with {} of {} bytes", json["filter"].text(), json["mode"].text(),
                        stream.stride);
  }
}

}  // namespace

bool is_meshopt(std::string_view extension) { return std::ranges::count(meshopt_extensions, extension) > 0; }

Json meshopt_of(Json object) {
  const Json ratified = object.extension(meshopt_extensions[0]);
  return ratified ? ratified : object.extension(meshopt_extensions[1]);
}

Bytes decode_view(Document& document, Json meshopt) {
  const Json filter = meshopt["filter"];
  const MeshoptStream stream{
      .bytes = document.range(meshopt),
      .count = static_cast<std::size_t>(meshopt["count"].integer(1, 0xffffffff)),
      .stride = static_cast<std::size_t>(meshopt["byteStride"].integer(1, 256)),
      .mode = static_cast<MeshoptMode>(meshopt["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"})),
      .filter = static_cast<MeshoptFilter>(
          filter ? filter.choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}) : 0)};
  check_rules(meshopt, stream);
  constexpr std::uint64_t best_ratio = 1024;  // 256 zeros in two bits
  const std::uint64_t size = std::uint64_t{stream.count} * stream.stride;
  if (size / best_ratio > stream.bytes.size()) {
    meshopt.fail("{} bytes are too few for {} elements", stream.bytes.size(), stream.count);
  }
  document.spend(meshopt, size);
  Bytes bytes(size);
  if (!decode_meshopt(stream, bytes)) {
    meshopt.fail("cannot decode the data: it is damaged, or does not hold {} elements", stream.count);
  }
  return bytes;
}

}  // namespace myriad::formats::gltf
