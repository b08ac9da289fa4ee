#include "documents/document_fixture.hpp"

#include <algorithm>

namespace myriad::test {
namespace {

/// As a save orders them.
std::vector<Node> roots_by_age(const Scene& scene) {
  std::vector<Node> roots = scene.roots();
  std::ranges::sort(roots, {}, [](const Node& root) { return detail::Access::ref(root).generation; });
  return roots;
}

/// Collects the first difference.
struct Comparison {
  std::string fault;

  void expect(bool holds, const std::string& what) { fault = holds || !fault.empty() ? fault : what; }

  void compare(Texture& actual, Texture& expected) {
    expect(actual.alive() == expected.alive() && (!actual.alive() || actual.data() == expected.data()), "a texture");
    actual = expected = {};
  }

  void compare(Mesh actual, Mesh expected) {
    expect(actual.alive() == expected.alive(), "whether there is a mesh");
    if (actual.alive() && expected.alive()) {
      const MeshData& one = actual.data();
      const MeshData& other = expected.data();
      expect(one.positions == other.positions && one.indices == other.indices && one.colors == other.colors &&
                 one.skin0 == other.skin0 && one.attributes == other.attributes &&
                 actual.properties() == expected.properties() && one.morph_targets.size() == other.morph_targets.size(),
             "a mesh");
    }
  }

  void compare(Material actual, Material expected) {
    MaterialDesc one = actual ? actual.desc() : MaterialDesc{};
    MaterialDesc other = expected ? expected.desc() : MaterialDesc{};
    for (const auto map : material_maps) {
      compare((one.*map).texture, (other.*map).texture);
    }
    const auto wgsl = [](Shader& shader) { return shader ? std::exchange(shader, {}).desc().wgsl : ""; };
    expect(wgsl(one.shader) == wgsl(other.shader), "a shader");
    one.name = other.name;
    expect(one == other, "a material");
  }

  void compare(const Part& actual, const Part& expected) {
    compare(actual.mesh, expected.mesh);
    compare(actual.material, expected.material);
    const LevelGroupDesc one = actual.levels ? actual.levels.desc() : LevelGroupDesc{};
    const LevelGroupDesc other = expected.levels ? expected.levels.desc() : LevelGroupDesc{};
    expect(one.metric == other.metric && one.hysteresis == other.hysteresis && one.levels.size() == other.levels.size(),
           "a level group");
    for (std::size_t index = 0; index < other.levels.size() && fault.empty(); ++index) {
      compare(one.levels[index].mesh, other.levels[index].mesh);
      compare(one.levels[index].material, other.levels[index].material);
      expect(one.levels[index].limit == other.levels[index].limit, "a level's limit");
    }
  }

  void compare(const std::vector<Node>& actual, const std::vector<Node>& expected) {
    expect(actual.size() == expected.size(), "the number of nodes");
    for (std::size_t index = 0; index < expected.size() && fault.empty(); ++index) {
      compare(actual[index], expected[index]);
      fault += fault.empty() ? "" : ", in \"" + expected[index].name() + '"';
    }
  }

  void compare(Node actual, Node expected) {
    NodeTree one = actual.components();
    NodeTree other = expected.components();
    expect(one.more_parts.size() == other.more_parts.size(), "the number of parts");
    compare(Part{one.mesh, one.material, one.levels}, Part{other.mesh, other.material, other.levels});
    for (std::size_t index = 0; index < other.more_parts.size() && fault.empty(); ++index) {
      compare(one.more_parts[index], other.more_parts[index]);
    }
    std::tie(one.mesh, one.material, one.levels, one.more_parts) =
        std::tie(other.mesh, other.material, other.levels, other.more_parts);
    if (one.emitter && other.emitter) {
      compare(one.emitter->texture, other.emitter->texture);
    }
    expect(std::min(glm::length(one.rotation - other.rotation), glm::length(one.rotation + other.rotation)) < 1e-6F,
           "the rotation");
    one.rotation = other.rotation;
    expect(one.light == other.light, "the light");
    expect(one.lens == other.lens, "the lens");
    expect(one.emitter == other.emitter, "the emitter");
    expect(one == other, "the components");
    expect(static_cast<bool>(actual.player()) == static_cast<bool>(expected.player()), "whether there is a player");
    compare(actual.children(), expected.children());
  }

  void compare(Color& actual, const Color& expected) {
    expect(close_to({actual.r, actual.g, actual.b}, {expected.r, expected.g, expected.b}),
           "a colour of the sky or fog");
    actual = expected;
  }

  void compare_surroundings(const Scene& actual, const Scene& expected) {
    std::optional<Fog> fog = actual.fog();
    if (fog && expected.fog()) {
      compare(fog->color, expected.fog()->color);
    }
    std::optional<Sky> sky = actual.sky();
    if (sky && sky->index() == 0 && expected.sky() && expected.sky()->index() == 0) {
      for (const auto color : {&GradientSky::horizon, &GradientSky::zenith, &GradientSky::sun}) {
        compare(std::get<GradientSky>(*sky).*color, std::get<GradientSky>(*expected.sky()).*color);
      }
    }
    expect(fog == expected.fog(), "the fog");
    expect(sky == expected.sky(), "the sky");
    expect(actual.ambient() == expected.ambient(), "the ambient light");
    expect(actual.environment() == expected.environment(), "the environment");
  }
};

}  // namespace

testing::AssertionResult same_scene(const Scene& actual, const Scene& expected) {
  Comparison comparison;
  comparison.compare(roots_by_age(actual), roots_by_age(expected));
  comparison.compare_surroundings(actual, expected);
  return testing::AssertionResult{comparison.fault.empty()} << "they differ in " << comparison.fault;
}

Scene DocumentTest::saved_and_loaded() {
  const std::string first = save();
  Scene loaded{scene.options()};
  opened = open_file(loaded, folder / "out.scene.json", options);
  EXPECT_EQ(save_document(loaded, folder / "out.scene.json").files, report.files);
  EXPECT_EQ(text_of("out.scene.json"), first);
  return loaded;
}

}  // namespace myriad::test
