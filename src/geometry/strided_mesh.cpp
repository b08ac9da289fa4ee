#include "base/fail.hpp"
#include "math/scalars.hpp"

namespace myriad {
namespace {

/// Of an array that has elements.
void check_array(const char* name, const StridedArray& array, std::size_t fewest, std::size_t most) {
  if (array.data == nullptr || array.scalar > Scalar::float64) {
    fail(ErrorCode::invalid_argument, "the mesh's {} need data, and a valid scalar", name);
  }
  if (array.components < fewest || array.components > most) {
    fail(ErrorCode::invalid_argument, "the mesh's {} have {} components, but need {}{}{}", name, array.components,
         fewest, fewest == most ? "" : " to ", fewest == most ? "" : std::to_string(most));
  }
  if (array.count > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::limit, "the mesh has {} {}, and the count must fit 32 bits", array.count, name);
  }
}

void check_integers(const char* name, const StridedArray& array) {
  if (is_float(array.scalar)) {
    fail(ErrorCode::invalid_argument, "the mesh's {} must be integers", name);
  }
}

/// Components that the array lacks are those of `fill`.
template <class Value>
std::vector<Value> copied(const char* name, const StridedArray& array, std::size_t fewest, Meaning meaning,
                          Value fill = Value{0}) {
  if (array.count == 0) {
    return {};
  }
  check_array(name, array, fewest, sizeof(Value) / sizeof(float));
  std::vector<Value> values(array.count, fill);
  convert(name, array, {values.data(), Scalar::float32, sizeof(Value)}, meaning);
  return values;
}

std::vector<JointWeights> copied_skin(const char* joints_name, const StridedArray& joints, const char* weights_name,
                                      const StridedArray& weights) {
  if (joints.count != weights.count) {
    fail(ErrorCode::invalid_argument, "the mesh has {} {} for {} {}", joints.count, joints_name, weights.count,
         weights_name);
  }
  if (joints.count == 0) {
    return {};
  }
  check_array(joints_name, joints, 1, 4);
  check_integers(joints_name, joints);
  check_array(weights_name, weights, joints.components, joints.components);
  std::vector<JointWeights> skin(joints.count);
  convert(joints_name, joints, {&skin[0].joints, Scalar::uint16, sizeof skin[0]});
  convert(weights_name, weights, {&skin[0].weights, Scalar::float32, sizeof skin[0]}, Meaning::fraction);
  return skin;
}

std::vector<std::uint32_t> copied_indices(const StridedArray& array) {
  if (array.count == 0) {
    return {};
  }
  check_array("indices", array, 1, 3);
  check_integers("indices", array);
  std::vector<std::uint32_t> indices(array.count * array.components);
  convert("indices", array, {indices.data(), Scalar::uint32, array.components * sizeof indices[0]});
  return indices;
}

}  // namespace

MeshData copy_mesh(const StridedMesh& mesh) {
  using enum Meaning;
  const Scalar of_colors = mesh.colors.scalar;
  if (!is_float(of_colors) && of_colors != Scalar::uint8 && of_colors != Scalar::uint16) {
    fail(ErrorCode::invalid_argument, "the mesh's colors must be uint8, uint16 or floats");
  }
  return {
      .topology = mesh.topology,
      .positions = copied<Vec3>("positions", mesh.positions, 2, plain),
      .normals = copied<Vec3>("normals", mesh.normals, 3, fraction),
      .tangents = copied("tangents", mesh.tangents, 3, fraction, Vec4{1}),
      .uv0 = copied<Vec2>("uv0", mesh.uv0, 2, fraction),
      .uv1 = copied<Vec2>("uv1", mesh.uv1, 2, fraction),
      .colors = copied("colors", mesh.colors, 3, mesh.srgb_colors && !is_float(of_colors) ? srgb : fraction, Color{}),
      .custom0 = copied<Vec4>("custom0", mesh.custom0, 1, plain),
      .custom1 = copied<Vec4>("custom1", mesh.custom1, 1, plain),
      .skin0 = copied_skin("joints0", mesh.joints0, "weights0", mesh.weights0),
      .skin1 = copied_skin("joints1", mesh.joints1, "weights1", mesh.weights1),
      .indices = copied_indices(mesh.indices)};
}

}  // namespace myriad
