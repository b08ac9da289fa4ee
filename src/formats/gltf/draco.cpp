#include <draco/compression/decode.h>

#include "base/fail.hpp"
#include "formats/gltf/accessor.hpp"

namespace myriad::formats::gltf {
namespace {

/// Draco allocates every attribute that the data lists, for every vertex, and a list of thousands takes a few bytes.
/// It calls `SetAttribute` before each allocation, which lets us refuse.
class BoundedMesh : public draco::Mesh {
 public:
  explicit BoundedMesh(std::size_t attributes_wanted) : components_left_{(4 * attributes_wanted) + spare_components} {}

  void SetAttribute(int number, std::unique_ptr<draco::PointAttribute> attribute) override {
    if (attribute->num_components() > components_left_) {
      fail(ErrorCode::limit, "the Draco data has far more attributes than the primitive uses");
    }
    components_left_ -= attribute->num_components();
    Mesh::SetAttribute(number, std::move(attribute));
  }

 private:
  static constexpr std::size_t spare_components = 32;
  std::size_t components_left_;
};

Bytes values_of(const draco::Mesh& mesh, const DracoAttribute& wanted) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(wanted.id);
  if (attribute == nullptr) {
    fail(ErrorCode::bad_file, "the Draco data has no attribute {}", wanted.id);
  }
  if (attribute->data_type() == draco::DT_BOOL) {  // Draco would read any byte as one
    fail(ErrorCode::bad_file, "attribute {} of the Draco data holds booleans, which glTF does not have", wanted.id);
  }
  return with_type(wanted.component, [&]<class Stored>(Stored) {
    const std::size_t size = wanted.width * sizeof(Stored);
    Bytes bytes(mesh.num_points() * size);
    for (std::uint32_t vertex = 0; vertex < mesh.num_points(); ++vertex) {
      std::array<Stored, 4> value{};
      const draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex{vertex});
      if (index.value() >= attribute->size() ||
          !attribute->ConvertValue(index, static_cast<std::int8_t>(wanted.width), value.data())) {
        fail(ErrorCode::bad_file, "attribute {} of the Draco data does not fit its accessor", wanted.id);
      }
      std::memcpy(&bytes[vertex * size], value.data(), size);
    }
    return bytes;
  });
}

}  // namespace

DracoMesh decode_draco(ByteSpan bytes, std::span<const DracoAttribute> attributes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  BoundedMesh mesh{attributes.size()};
  draco::Decoder decoder;
  const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
  const draco::Status status = type.ok() && type.value() == draco::POINT_CLOUD
                                   ? decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud*>(&mesh))
                                   : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::Mesh*>(&mesh));
  if (!status.ok()) {
    fail(ErrorCode::bad_file, "cannot decode the Draco data: {}", status.error_msg());
  }
  DracoMesh decoded{.vertex_count = mesh.num_points()};
  decoded.indices.reserve(std::size_t{mesh.num_faces()} * 3);
  for (draco::FaceIndex face{0}; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex corner : mesh.face(face)) {
      decoded.indices.push_back(corner.value());
    }
  }
  for (const DracoAttribute& attribute : attributes) {
    decoded.attributes.push_back(values_of(mesh, attribute));
  }
  return decoded;
}

}  // namespace myriad::formats::gltf
