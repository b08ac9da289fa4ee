#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <myriad/clip.hpp>
#include <myriad/node.hpp>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

enum class UpAxis : std::uint8_t { y, z };

/// What a model file holds, as plain data for any thread. Its members name each other by index.
struct ModelData {
  using Index = std::uint32_t;

  struct Mesh {
    std::string name{};
    MeshData data{};
    std::optional<MeshLevels> levels{};  ///< From a cooked file. Without them, the scene makes its own.
    Properties properties{};
  };
  struct Texture {
    std::string name{};
    Image image{};
    /// The PNG, JPEG or WebP that it was read from. A save writes these bytes, if they still give `image`.
    std::vector<std::byte> encoded{};
    std::optional<TextureData> data{};  ///< In place of the two above, which are then empty.
  };
  struct Material {
    MaterialDesc desc{};  ///< Its texture handles are empty: `textures` stands for them, in `material_maps` order.
    std::array<std::optional<Index>, material_maps.size()> textures{};
  };
  struct Level {
    Index mesh = 0;
    std::optional<Index> material{};
    float limit = 0;
  };
  struct LevelGroup {
    std::vector<Level> levels{};
    LevelMetric metric = LevelMetric::screen_size;
    std::optional<float> hysteresis{};
  };
  /// For each variant that changes a part, the material that it gives it.
  using Swaps = std::map<Index, Index>;
  struct Part {
    std::optional<Index> mesh{};  ///< This, or `levels`.
    std::optional<Index> material{};
    std::optional<Index> levels{};
    std::optional<Index> swaps{};
  };
  struct Node {
    std::string name{};
    DVec3 position{0};
    Quat rotation = no_rotation;
    Vec3 scale{1};
    std::optional<DMat4> matrix{};  ///< In place of the three above.
    std::vector<Part> parts{};
    /// If there are any, the parts are drawn once for each of these poses below the node, and not at the node itself.
    std::vector<Mat4> copies{};
    std::optional<Light> light{};
    std::optional<Lens> lens{};
    std::vector<Index> children{};
    std::optional<Index> skin{};   ///< Its parts then follow the joints, and its own pose does not move them.
    std::vector<float> weights{};  ///< Of its parts' morph targets; missing ones are 0.
    Properties properties{};
  };
  struct Skin {
    std::vector<Index> joints{};          ///< Nodes.
    std::vector<Mat4> joint_from_mesh{};  ///< The inverse bind matrices: one for each joint, or none for identities.
    std::string name{};
    std::optional<Index> skeleton{};  ///< The node that the file calls the root of the joints.
    Properties properties{};
  };
  struct Scene {
    std::string name{};
    std::vector<Index> roots{};
    Properties properties{};
  };
  /// What a file says of a node's lens or light that changes no picture.
  struct Metadata {
    std::string name{};
    Properties properties{};
    std::optional<double>
        aspect_ratio{};  ///< Of a lens: the width over the height of the picture that it is meant for.
    bool operator==(const Metadata&) const = default;
  };

  std::string name{};
  UpAxis up = UpAxis::y;
  double metres_per_unit = 1;
  std::vector<Mesh> meshes{};
  std::vector<Texture> textures{};
  std::vector<Material> materials{};
  std::vector<LevelGroup> level_groups{};
  std::vector<std::string> variants{};  ///< The names of other choices of materials. None is empty, or there twice.
  std::vector<Swaps> swaps{};
  std::vector<Node> nodes{};
  std::vector<Skin> skins{};
  std::vector<Clip> clips{};
  std::vector<Scene> scenes{};
  Index default_scene = 0;
  std::vector<std::string> warnings{};  ///< What the reader skipped, and why.
  std::string copyright{};
  Properties properties{};
  std::map<Index, Metadata> lens_metadata{};  ///< By node.
  std::map<Index, Metadata> light_metadata{};
  /// Warnings for whoever saves the model: what else its file held, which draws nothing and has no place here.
  std::vector<std::string> left_out{};
};

/// A model's meshes, materials and textures in a scene, and the tree that `Scene::spawn` copies.
class Model : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string copyright() const;
  [[nodiscard]] Properties properties() const;
  void set_properties(Properties properties) const;
  /// A null value if it has none of that name.
  [[nodiscard]] PropertyValue property(std::string_view key) const;
  void set_property(std::string key, PropertyValue value) const;
  /// In the order of the ModelData.
  [[nodiscard]] std::vector<Mesh> meshes() const;
  [[nodiscard]] std::vector<Material> materials() const;
  [[nodiscard]] std::vector<Texture> textures() const;
  [[nodiscard]] std::vector<std::string> variants() const;
  [[nodiscard]] std::vector<ClipInfo> clips() const;
  /// Every copy can play it, also those that exist. Returns its index.
  std::size_t add_clip(const Clip& clip) const;  // NOLINT(modernize-use-nodiscard)

  /// Switches a copy that `Scene::spawn` returned to a variant, or with an empty name, back to the model's own
  /// materials. It sets the material of each part that any variant changes, and of no other.
  void set_variant(Node copy, std::string_view name) const;
};

struct SpawnDesc {
  std::string_view name{};  ///< With none, the model's.
  DVec3 position{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
  Node parent{};
  std::optional<std::size_t> scene{};  ///< Which of the model's scenes; with none, its default.
  std::string_view variant{};          ///< One of `Model::variants`.
  World world{};                       ///< With none, its parent's.
};

}  // namespace myriad
