#include "models.hpp"

#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>

#include "formats/gltf/reader.hpp"

namespace myriad::fuzz {
namespace {

test::GltfFile cooked(const test::GltfFile& file) {
  const test::Folder folder;
  cook_model(folder.write("a.glb", file.glb()), folder / "a.glb", {.jobs = serial_jobs()});
  return test::GltfFile::from_glb(folder.read("a.glb"));
}

/// Stands for a folder that holds one picture.
formats::Bytes resolve(const std::string& path) {
  static const formats::Bytes picture = test::png_of({});
  if (!path.ends_with("a.png")) {
    throw std::runtime_error{"no such file"};
  }
  return picture;
}

}  // namespace

std::vector<test::GltfFile> sample_models() {
  using namespace test;
  const MeshData ball = shapes::sphere({.segments = 4, .rings = 3});
  GltfFile packed;
  packed.add("nodes", {{"mesh", packed.add_mesh(ball)}});
  compress_view(packed, 0, sizeof(Vec3), "ATTRIBUTES");
  compress_view(packed, 2, sizeof(Vec2), "ATTRIBUTES", "EXT_meshopt_compression");
  compress_view(packed, 3, sizeof(std::uint32_t), "TRIANGLES");
  packed.set("/bufferViews/0/extensions/KHR_meshopt_compression/filter", R"("NONE")");

  GltfFile pictures = GltfFile::triangle();
  pictures.add("images", {{"bufferView", pictures.add_view(webp_of(Image::filled({2, 2})))}});
  pictures.set("/images/1/uri", R"("file:///C:/a%20b\\a.png")").set("/images/2/uri", R"("data:,%89PNG")");
  pictures.set("/textures", R"([{"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}}, {"source": 1},
                                {"source": 2, "extensions": {"KHR_texture_basisu": {"source": 0}}}])");
  pictures.set("/materials/0", R"({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1},
                                   "emissiveTexture": {"index": 2}})");
  return {GltfFile::triangle(),
          rich_file(),
          cooked(rich_file()),
          moving_file(),
          packed,
          pictures,
          draco_file(ball, DracoMethod::sequential),
          draco_file(ball, DracoMethod::edgebreaker),
          draco_file(ball, DracoMethod::points)};
}

/// Whatever the reader lets through, a scene must take.
void exercise(formats::ByteSpan bytes) {
  ModelData model = formats::gltf::read(bytes, "", resolve, {.jobs = jobs(), .limits = limits});
  Scene scene{{.jobs = jobs()}};
  scene.spawn(scene.add_model(std::move(model)));
}

}  // namespace myriad::fuzz
