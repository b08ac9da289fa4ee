#pragma once

#include <myriad/scene.hpp>
#include <myriad/view.hpp>
#include <optional>
#include <vector>

// A camera and a light that show any model well, as `myriad render` and the viewers do by default. It needs no GPU.
namespace myriad {

struct FramingOptions {
  /// From the model to the camera, with +Y up; a scene with another up axis turns it. glTF models face +Z.
  DVec3 toward_eye{0.6, 0.45, 1};
  std::optional<DVec3> eye{};     ///< With none, as near as still shows everything.
  std::optional<DVec3> target{};  ///< With none, the middle of what shows.
  float fov = degrees(35);
};

/// A camera whose picture the scene's objects fill, as they are posed now. It fits their vertices, where
/// `Camera::frame` fits a box, so it costs O(vertices) unless there is an eye.
[[nodiscard]] Camera frame_scene(const Scene& scene, Size picture, const FramingOptions& options = {});

enum class StageEnvironment : std::uint8_t {
  automatic,      ///< As the next, but with no studio if a sun or an ambient is given.
  own_or_studio,  ///< The scene's own if it has one.
  studio,
  panorama,  ///< `StageOptions::panorama`.
  none,
};

/// With no sun, sun intensity or ambient, a scene that has no lights gets a key light too, unless a panorama lights it.
struct StageOptions {
  StageEnvironment environment = StageEnvironment::automatic;
  std::optional<Panorama> panorama{};
  std::optional<float> environment_intensity{};
  std::optional<float> environment_rotation{};
  std::optional<Vec3> toward_sun{};      ///< Adds a sun, in world space.
  std::optional<float> sun_intensity{};  ///< Alone, it adds a sun above the camera's left.
  std::optional<float> ambient{};
  bool ground = false;  ///< Shows the shadows on an unseen floor.
  /// The scene's light is as its author wants it, as in a scene document. Only what is asked for above is then added,
  /// and the shadow settings stay. Otherwise its lights cast shadows, as model files cannot say which do; all but
  /// lamps that a bulb encloses.
  bool authored = false;
  /// Off, the lights that it adds cast none, the scene's own stay as they are, and there is no ground. The stage then
  /// does not measure the objects, so its cost does not grow with them, and its `bounds` are empty.
  bool shadows = true;
  bool operator==(const StageOptions&) const = default;
};

/// Lights a scene, and can take that light away again. Every call takes the scene that it was made with.
/// It follows that scene's rule for threads.
class Stage {
 public:
  /// Adds lights, and sets the ambient light and the environment. Costs O(nodes).
  explicit Stage(Scene& scene, const StageOptions& options = {});

  /// Turns the studio and the automatic suns with the camera, so that every view is lit alike, and fits `shadows` to
  /// the objects. It is cheap, and changes nothing in the scene while the camera keeps its direction.
  void follow(Scene& scene, const Camera& camera, ShadowSettings& shadows);
  /// The same for cameras that are drawn in one call, in a scene with no worlds of its own. Each `place` has a world
  /// with those suns and the studio, which the camera is put in. Do not use `follow` after this.
  void follow_in_world(Scene& scene, Camera& camera, ShadowSettings& shadows, std::size_t place);
  /// Fits the ground and later shadows to these bounds of the objects, after they have moved or changed.
  void fit(const Bounds& objects);
  /// Removes what it added and restores what it changed, as before saving the scene. Make a new Stage afterward.
  void strike(Scene& scene);

  /// The lights and the ground that it added.
  [[nodiscard]] std::vector<Node> nodes() const;
  /// Empty unless asked for, and then also if there are no lights or no objects.
  [[nodiscard]] Node ground() const { return ground_; }
  /// Of the objects, without the ground.
  [[nodiscard]] const Bounds& bounds() const { return objects_; }
  /// A reach for ambient occlusion that suits the objects' size, in metres.
  [[nodiscard]] float occlusion_radius() const;

 private:
  struct Sun {
    Node node;
    bool turns = false;
  };

  void add_sun(Scene& scene, DirectionalLight light, bool turns);
  void add_ground(Scene& scene);
  [[nodiscard]] std::optional<Environment> turned_studio(const Scene& scene, Quat rotation) const;
  void fit_shadows(const Camera& camera, ShadowSettings& shadows) const;

  Color old_ambient_;
  std::optional<Environment> old_environment_;
  std::vector<std::pair<Node, bool>> old_casting_;
  std::vector<Sun> suns_;
  std::vector<World> worlds_;
  std::optional<float> studio_rotation_;  // if the environment is the studio
  std::optional<Quat> followed_;
  Node ground_;
  Bounds objects_;
  Bounds shaded_;
  SceneOptions space_;
  bool authored_;
};

}  // namespace myriad
