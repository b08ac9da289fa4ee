// What must hold for any scene, tried on random ones.
#include <fstream>
#include <nlohmann/json.hpp>

#include "documents/document_fixture.hpp"
#include "scene/rigged_models.hpp"

namespace myriad::test {
namespace {

using Properties = DocumentTest;

/// Fills a scene with all that a node can have, and edits it.
class Jumble {
 public:
  Jumble(Scene& scene, std::uint32_t seed) : scene_{scene}, dice_{seed} {}

  void add_nodes(int count) {
    add_assets();
    for (int index = 0; index < count; ++index) {
      const std::vector<Node> nodes = scene_.nodes();
      const Node parent = nodes.empty() || often() ? Node{} : dice_.one_of(nodes);
      if (dice_.below(8) == 0) {
        const Node copy = scene_.spawn(model_, {.position = dice_.point(5), .parent = parent});
        rarely() ? copy.player().play("Bend", {.time = 0.5}) : copy.player().stop();
      } else {
        scene_.add_tree(tree(), parent);
      }
    }
    set_surroundings();
  }

  /// Each edit gives a node one thing of another random node.
  void edit(int count) {
    add_assets();
    for (int index = 0; index < count; ++index) {
      const Node node = dice_.one_of(scene_.nodes());
      const NodeTree other = tree();
      const std::vector<std::function<void()>> edits{[&] { node.set_name(other.name); },
                                                     [&] { node.set_color(other.color); },
                                                     [&] { node.set_light(other.light); },
                                                     [&] { node.set_lens(other.lens); },
                                                     [&] { node.set_emitter(other.emitter); },
                                                     [&] { node.set_spin(other.spin); },
                                                     [&] { node.set_keyframes(other.keyframes); },
                                                     [&] { node.set_parts({part()}); },
                                                     [&] { node.set_parts({}); },
                                                     [&] { node.set_billboard(other.billboard); },
                                                     [&] { node.set_position(other.position); },
                                                     [&] { scene_.duplicate(node); }};
      if (node.morph_weights().empty() && node.name() != "skin") {
        dice_.one_of(edits)();
      }
    }
    set_surroundings();
  }

 private:
  bool often() { return dice_.below(2) == 0; }
  bool rarely() { return dice_.below(4) == 0; }
  float part_of_one() { return static_cast<float>(dice_.between(0.01, 1)); }
  Vec3 vector() { return dice_.point(3); }
  Color color() { return {part_of_one(), part_of_one(), part_of_one(), rarely() ? part_of_one() : 1}; }
  std::uint32_t whole() { return static_cast<std::uint32_t>(dice_.below(0xffffffff)); }
  template <class Value>
  void maybe(Value& into, const std::type_identity_t<Value>& value) {
    into = rarely() ? value : into;
  }

  void add_assets() {
    const Assets assets;
    texture_ = scene_.add_texture(Image::filled({2, 2}, {1, 2, static_cast<std::uint8_t>(whole()), 255}));
    meshes_ = {assets.mesh(scene_, "cube"), scene_.add_mesh(shapes::box(glm::abs(vector()) + 1.0F))};
    materials_ = {
        {},
        assets.material(scene_, "lit-shadow"),
        scene_.add_material({.base_color = color(), .base_color_map = {texture_}, .clearcoat = part_of_one()}),
        scene_.add_material({.alpha_mode = AlphaMode::additive,
                             .cull = CullMode::front,
                             .shader = scene_.add_shader({"glow", "// \"wgsl\"\n", 1})})};
    if (often()) {
      materials_[1].edit([&](MaterialDesc& desc) {
        desc.roughness = part_of_one();
        desc.alpha_mode = static_cast<AlphaMode>(dice_.below(4));
        desc.unlit = rarely();
      });
    }
    levels_ =
        scene_.add_levels({{{meshes_[1], materials_[2], part_of_one()}, {meshes_[0]}}, LevelMetric::screen_size, 0.3F});
    model_ = scene_.add_model(arm_model(bound_to(shapes::box(), 1)));
  }

  Part part() {
    const Material material = dice_.one_of(materials_);
    return rarely() ? Part{{}, material, levels_} : Part{dice_.one_of(meshes_), material};
  }

  Light light() {
    return dice_.one_of<Light>({DirectionalLight{vector(), color(), part_of_one(), often()},
                                PointLight{color(), 9 * part_of_one(), often() ? 0 : part_of_one(), often()},
                                SpotLight{vector(), color(), part_of_one(), 5, 0.005F, part_of_one(), often()}});
  }

  Lens lens() {
    return dice_.one_of<Lens>({PerspectiveLens{part_of_one()}, OrthographicLens{part_of_one()},
                               PinholeLens{{500, 400}, {320, 240}, {640, 480}},
                               MatrixLens{Camera{}.clip_from_view({3, 2})}});
  }

  ParticleEmitter emitter() {
    ParticleEmitter made{.texture = often() ? texture_ : Texture{}, .additive = often(), .color = color()};
    maybe(made.rate, all_at_once);
    maybe(made.burst_count, whole());
    maybe(made.seed, whole());
    maybe(made.head_start, part_of_one());
    maybe(made.end_size, part_of_one());
    maybe(made.end_color, color());
    maybe(made.fade_in_end, part_of_one());
    maybe(made.cone_half_angle, part_of_one());
    maybe(made.stretch, part_of_one());
    maybe(made.max_spin, part_of_one());
    maybe(made.acceleration, vector());
    maybe(made.space, ParticleSpace::local);
    maybe(made.converge, true);
    return made;
  }

  NodeTree tree() {
    NodeTree node{.name = dice_.one_of<std::string>({"", "a", "庭 \"b\"\\\t\x01"})};
    if (often()) {
      const Part first = part();
      std::tie(node.mesh, node.material, node.levels) = std::tie(first.mesh, first.material, first.levels);
      maybe(node.more_parts, {part(), part()});
    }
    maybe(node.position, dice_.point(1e7));
    maybe(node.rotation, from_euler(dice_.point(1.4)));
    maybe(node.scale, dice_.scale());
    maybe(node.shear, vector() * 0.1F);
    maybe(node.color, color());
    maybe(node.layers, whole());
    maybe(node.label, whole());
    maybe(node.custom, Vec4{vector(), 1});
    maybe(node.displacement, part_of_one());
    maybe(node.draw_distance, part_of_one());
    for (bool* flag : {&node.inherits_rotation, &node.visible, &node.billboard, &node.casts_shadows,
                       &node.receives_shadows, &node.never_culled, &node.detail_pinned}) {
      maybe(*flag, !*flag);
    }
    maybe(node.material_override, {color(), part_of_one(), 1.0F, color(), AlphaMode::masked, 0.25F, CullMode::none});
    maybe(node.custom_bounds, Bounds{DVec3{-4}, dice_.point(3)});
    maybe(node.occluder, Bounds{DVec3{-4}, dice_.point(3)});
    maybe(node.light, light());
    maybe(node.lens, lens());
    maybe(node.emitter, emitter());
    maybe(node.spin, Spin{part_of_one(), vector().x});
    maybe(node.keyframes, Keyframes{2, {{0, vector()}, {1, vector()}}, {{1, vector()}}, {}, {{0.5F, part_of_one()}}});
    maybe(node.sprite_sheet, SpriteSheet{4, 2, 1, 3, part_of_one(), {1, -1}});
    if (!node.sprite_sheet && rarely()) {
      node.sprite_clips = {2, 2, {{"z"}, {"a", 1, 2, part_of_one(), false}}};
      node.sprite_clip = often() ? "a" : "";
    }
    return node;
  }

  void set_surroundings() {
    scene_.set_ambient(often() ? color() : Color::grey(0.08F));
    scene_.set_fog(dice_.one_of<std::optional<Fog>>({{}, Fog{color()}, Fog{color(), FogMode::linear, 0, 1, 9}}));
    scene_.set_sky(dice_.one_of<std::optional<Sky>>({{}, GradientSky{color(), color()}, EnvironmentSky{0.5F}}));
    scene_.set_environment(often() ? std::nullopt
                                   : std::optional{Environment{.intensity = part_of_one(), .rotation = 1}});
  }

  Scene& scene_;
  Dice dice_;
  Texture texture_;
  std::vector<Mesh> meshes_;
  std::vector<Material> materials_;
  LevelGroup levels_;
  Model model_;
};

TEST_F(Properties, RandomScenesSurviveSaveAndLoadAndSoDoTheirEdits) {
  const auto first = static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed));  // --gtest_random_seed tries others
  for (std::uint32_t seed = first; seed < first + 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    scene = Scene{};
    Jumble{scene, seed}.add_nodes(1 + static_cast<int>(seed % 25));
    Scene loaded = saved_and_loaded();
    EXPECT_TRUE(same_scene(loaded, scene));
    EXPECT_THAT(opened.warnings, testing::Each(HasSubstr("nothing to draw")));
    scene = std::move(loaded);
    Jumble{scene, seed + 1000}.edit(12);
    EXPECT_TRUE(same_scene(saved_and_loaded(), scene));
  }
}

/// A scene that is busy already, and its twin, into which nothing is loaded.
class FailedLoads : public DocumentTest {
 protected:
  FailedLoads() {
    Scene source;
    Jumble{source, 1}.add_nodes(30);
    source.add_copies({}, std::vector<Mat4>(9000, Mat4{1}));
    std::ignore = save_document(source, folder / "full.scene.json");
    Jumble{scene, 2}.add_nodes(10);
    Jumble{twin, 2}.add_nodes(10);
  }

  void expect_untouched() {
    EXPECT_TRUE(same_scene(scene, twin));
    const auto counts = [](const Scene& any) {
      const detail::SceneState& state = detail::Access::state(any);
      return std::array{state.meshes.count(),       state.materials.count(), state.textures.count(),
                        state.level_groups.count(), state.shaders.count(),   state.models.count()};
    };
    EXPECT_EQ(counts(scene), counts(twin));
  }

  Scene twin;
};

TEST_F(FailedLoads, CancelAtAnyReportLeavesTheSceneAsItWas) {
  std::vector<double> reports;
  options.read.on_progress = [&](double done) { return reports.push_back(done), true; };
  Scene other;
  open_file(other, folder / "full.scene.json", options);
  ASSERT_GT(reports.size(), 8);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.back(), 1);
  for (std::size_t stop = 0; stop < reports.size(); ++stop) {
    std::size_t left = stop;
    options.read.on_progress = [&](double) { return left-- > 0; };
    EXPECT_TRUE(
        refuses([&] { return open_file(scene, folder / "full.scene.json", options); }, "", ErrorCode::cancelled));
    expect_untouched();
  }
}

TEST_F(FailedLoads, WrongValueAtAnyPlaceLeavesTheSceneAsItWas) {
  std::string text = text_of("full.scene.json");
  text = text.substr(0, text.find(",\n    {},\n    {},\n    {},\n    {}")) + "]}";
  int failures = 0;
  for (std::size_t at = text.find(": "); at != text.npos && !HasFailure(); at = text.find(": ", at + 40)) {
    // The key gets a value of no use, and its own goes to another key.
    const std::string broken = text.substr(0, at) + R"(: -1e30, "other")" + text.substr(at);
    write("in.scene.json", broken);
    try {
      Scene trial;
      open_file(trial, folder / "in.scene.json");
    } catch (const Error& error) {
      ++failures;
      EXPECT_TRUE(is_refused(broken, "in.scene.json: ", error.code()));
      expect_untouched();
    }
  }
  EXPECT_GT(failures, 100);
}

TEST_F(FailedLoads, BuilderThatThrowsLeavesTheSceneAsItWas) {
  options.assets.add_material("lit-shadow", [](Scene& into, const Assets&) -> MaterialDesc {
    into.add_texture(Image::filled({1, 1}));
    throw std::logic_error{"mine"};
  });
  EXPECT_THROW(open(with_nodes(R"({}, {"components": [)" + a_cube + "]}")), std::logic_error);
  expect_untouched();
}

/// The paths of the keys that the schema does not describe.
void find_strangers(const nlohmann::json& value, const nlohmann::json& given, const nlohmann::json& schema,
                    const std::string& path, std::vector<std::string>& strangers) {
  const std::string pointer =
      value.contains("component") ? "#/definitions/" + value["component"].get<std::string>() : given.value("$ref", "");
  const nlohmann::json& rule = pointer.empty() ? given : schema.at(nlohmann::json::json_pointer{pointer.substr(1)});
  if (!value.is_structured()) {
    return;
  }
  for (const auto& [key, inner] : value.items()) {
    std::string inner_path = path;
    inner_path.append("/").append(key);
    if (value.is_array()) {
      find_strangers(inner, rule.value("items", nlohmann::json::object()), schema, inner_path, strangers);
    } else if (rule.contains("properties") && rule["properties"].contains(key)) {
      find_strangers(inner, rule["properties"][key], schema, inner_path, strangers);
    } else if (rule.contains("additionalProperties")) {
      find_strangers(inner, rule["additionalProperties"], schema, inner_path, strangers);
    } else {
      strangers.push_back(inner_path);
    }
  }
}

TEST_F(Properties, SchemaDescribesEveryKeyThatASaveWrites) {
  const auto schema = nlohmann::json::parse(std::ifstream{MYRIAD_SOURCE_DIR "/schema/scene.schema.json"});
  Jumble{scene, 3}.add_nodes(300);
  nlohmann::json document = nlohmann::json::parse(save());
  document["nodes"][0]["planted"] = 1;
  std::vector<std::string> strangers;
  find_strangers(document, schema, schema, "", strangers);
  EXPECT_THAT(strangers, ElementsAre("/nodes/0/planted"));
}

}  // namespace
}  // namespace myriad::test
