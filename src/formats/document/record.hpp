#pragma once

#include <array>
#include <myriad/document.hpp>

// One node as a document stores it: Myriad's values, with names in place of handles. Loading turns JSON into a Record
// and that into a node. Saving goes the other way, and keeps the JSON wherever it still gives the same Record.
namespace myriad::formats::document {

inline constexpr std::uint32_t format_version = 1;
/// The key of all that only Myriad has: in the document, in a node and in a component.
inline constexpr std::string_view added_key = "myriad";
/// The material of a part that has none, and the texture of particles that are plain dots.
inline constexpr std::string_view no_asset = "none";
inline constexpr std::string_view default_material = "lit-shadow";
inline constexpr std::string_view studio_panorama = "studio";
/// A far plane, a light's range or a particle rate of this or more means no limit.
inline constexpr float endless = 1e30F;
inline constexpr float default_ambient = 0.08F;
inline constexpr Vec3 default_sun_direction{0.4F, 0.8F, 0.4F};
/// A light of intensity 1 shows a white surface as white.
inline constexpr double light_unit = std::numbers::pi;
inline constexpr double degree = std::numbers::pi / 180;

// Enum values as they are written, in the order of Myriad's own.
template <std::size_t count>
using Words = std::array<std::string_view, count>;
inline constexpr Words<4> cull_words{"None", "Back", "Front", "FromMaterial"};
inline constexpr Words<4> alpha_words{"Opaque", "Masked", "Blended", "Additive"};
inline constexpr Words<2> metric_words{"Distance", "ScreenSize"};
inline constexpr Words<2> fog_words{"Exponential", "Linear"};
inline constexpr Words<2> facing_words{"Camera", "Flat"};
inline constexpr Words<2> space_words{"World", "Local"};
inline constexpr Words<2> light_words{"Point", "Directional"};
inline constexpr Words<2> projection_words{"perspective", "orthographic"};
inline constexpr Words<3> sky_words{"Procedural", "SolidColor", "Cubemap"};
inline constexpr Words<3> depth_words{"OneToZero", "ZeroToOne", "MinusOneToOne"};
inline constexpr Words<5> scaling_words{"fit", "extend", "fill", "stretch", "screen"};
inline constexpr Words<2> up_words{"Y", "Z"};

/// What `mesh_renderer` and `pbr_material` change in the material that they name. By default, nothing.
struct Surface {
  std::optional<CullMode> cull{};
  std::optional<AlphaMode> blend{};  ///< Blended or additive. The alpha of `baseColorFactor` is then the node's.
  std::optional<bool> masked{};
  std::optional<float> alpha{};
  std::optional<float> alpha_cutoff{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  std::optional<std::array<float, 3>> emissive{};
  std::optional<bool> lit_when_additive{};
  std::optional<bool> unlit{};

  auto operator<=>(const Surface&) const = default;

  [[nodiscard]] MaterialDesc applied_to(MaterialDesc material) const;
  /// The surface that turns `original` into `changed`, as far as a surface can, with as few fields set as possible.
  [[nodiscard]] static Surface between(const MaterialDesc& original, const MaterialDesc& changed);
};

struct PartRecord {
  struct Level {
    std::string mesh{};
    std::string material{no_asset};
    float limit = 0;
    auto operator<=>(const Level&) const = default;
  };

  std::string mesh{};  ///< With levels, the finest, for other readers.
  std::string material{};
  std::vector<Level> levels{};
  LevelMetric metric = LevelMetric::distance;
  std::optional<float> hysteresis{};
  bool operator==(const PartRecord&) const = default;
};

struct CameraRecord {
  DVec3 eye{0, 0, 5};  ///< In the world.
  DVec3 center{0};
  DVec3 up{0, 1, 0};
  Lens lens{};
  std::optional<CameraWindow> window{};
  bool primary = true;
  bool on_node = false;  ///< The lens sits on the node, and the three vectors are for other readers.
  bool operator==(const CameraRecord&) const = default;

  [[nodiscard]] Quat rotation() const { return look_rotation(center - eye, up); }
};

struct SkyRecord {
  Sky sky{};
  std::string cubemap{};  ///< An EnvironmentSky with none shows the document's environment.
  float exposure = 1;
  bool operator==(const SkyRecord&) const = default;
};

struct PlayerRecord {
  /// A node of the file, and the `Record::id` of the node that stands for it.
  using Target = std::array<std::uint32_t, 2>;
  /// The first, and how many.
  using Run = std::array<std::uint32_t, 2>;
  struct Playing {
    std::uint32_t clip = 0;
    double time = 0;
    double speed = 1;
    bool loop = true;
    float weight = 1;
    float faded_weight = 1;
    bool operator==(const Playing&) const = default;
  };
  struct Held {
    std::uint32_t node = 0;
    Vec3 position{0};
    Vec4 rotation{0, 0, 0, 1};
    Vec3 scale{1};
    bool operator==(const Held&) const = default;
  };

  std::string file{};  ///< Empty if the node's mesh is a model, which brings its player and its nodes.
  /// For a player of no model: its share of the file's nodes and clips. The indices below count within it.
  std::optional<Run> nodes{};
  Run clips{};
  std::vector<Target> moves{};
  std::vector<Target> deforms{};
  std::vector<Target> joints{};
  std::vector<Playing> playing{};
  double fade_left = 0;
  bool paused = false;
  std::vector<Held> held{};
  bool operator==(const PlayerRecord&) const = default;
};

struct Record {
  NodeTree node{};  ///< With no handles, lens or children.
  std::vector<PartRecord> parts{};
  Surface surface{};  ///< Of the first part.
  std::string particle_texture{};
  /// Of a directional light, in the world. It decides the light's own direction, unless `sun_on_node`.
  Vec3 toward_sun{0};
  bool sun_on_node = false;
  std::optional<CameraRecord> camera{};
  std::optional<SkyRecord> sky{};
  std::optional<Fog> fog{};
  std::optional<Color> ambient{};
  std::string prefab{};
  std::uint32_t id = 0;  ///< By which players name it; 0 is none.
  std::optional<PlayerRecord> player{};
  std::optional<std::uint32_t> world{};  ///< Among the document's, if it is not its parent's.
  bool operator==(const Record&) const = default;

  /// Whether nothing but a camera depends on its pose, so that a childless root can take that of the camera.
  [[nodiscard]] bool is_only_a_camera() const;
};

struct EnvironmentRecord {
  std::string panorama{studio_panorama};
  float intensity = 1;
  float rotation = 0;
  bool lights = true;
};

struct WorldRecord {
  std::string name{};
  std::optional<Color> ambient{};
  std::optional<EnvironmentRecord> environment{};
  std::optional<Color> background{};
};

struct ShaderRecord {
  ShaderDesc desc{};
  std::vector<std::string> materials{};
};

/// What a document says besides its nodes.
struct HeadRecord {
  std::string name{};
  UpAxis up = UpAxis::y;
  double metres_per_unit = 1;
  bool default_sun = true;
  std::optional<EnvironmentRecord> environment{};
  std::vector<ShaderRecord> shaders{};
  /// Model files whose copies use the other up axis than this document. They were opened with a document of that axis,
  /// and lie below the node that converts it.
  std::vector<std::string> turned_models{};
  std::vector<WorldRecord> worlds{};
};

/// The format's procedural sky, with its default colours.
[[nodiscard]] GradientSky default_sky();
/// The format's defaults.
[[nodiscard]] Fog default_fog();
[[nodiscard]] ParticleEmitter default_emitter();

/// What a document with no light gets.
[[nodiscard]] NodeTree default_sun_tree();

/// Copies the look from `named`, the document's node that names a model, to one of that model's nodes with parts.
void apply_look(NodeTree& part_owner, const NodeTree& named);

/// Mirrors a cube in X. `read_panorama` does so to make it read the right way round from inside, but the document
/// format does not, so this converts between the two.
[[nodiscard]] Panorama mirrored(const Panorama& panorama);

/// The id of a component as the format spells it: `meshRenderer` is `mesh_renderer`.
[[nodiscard]] std::string snake_case(std::string id);

}  // namespace myriad::formats::document
