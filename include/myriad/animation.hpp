#pragma once

#include <concepts>
#include <cstddef>
#include <myriad/clip.hpp>
#include <myriad/handle.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace myriad {

class Node;

/// Relative to a parent.
struct Pose {
  DVec3 position{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
};

struct ClipInfo {
  std::string name{};
  double duration = 0;  ///< Seconds from 0 to its last key.
  Properties properties{};
};

/// A clip's index, or its name: then the first so named. One that does not exist is an error that lists those that do.
struct ClipChoice {
  // NOLINTBEGIN(google-explicit-constructor): written as `play("Run")` or `play(2)`
  template <std::integral Index>
  ClipChoice(Index index) : value{static_cast<std::size_t>(index)} {}
  template <std::convertible_to<std::string_view> Name>
  ClipChoice(const Name& name) : value{std::string{std::string_view{name}}} {}
  // NOLINTEND(google-explicit-constructor)
  std::variant<std::size_t, std::string> value;
};

struct PlayOptions {
  bool loop = true;  ///< Otherwise it holds its last pose.
  double speed = 1;  ///< Under 0, it runs backward.
  /// Where it starts, in seconds. With none, at 0, or backward, at its end.
  std::optional<double> time{};
};

struct WeightedClip {
  ClipChoice clip;
  float weight = 1;
  PlayOptions options{};
};

/// Plays clips on one spawned model, or on nodes of your choice, as `Scene::advance` moves the scene's clock.
/// It goes with its node. What no playing clip moves stands as it was stored.
class Player : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] Node node() const;
  [[nodiscard]] std::vector<ClipInfo> clips() const;

  /// Starts the clip in place of all that plays, and ends a pause.
  void play(const ClipChoice& clip, const PlayOptions& options = {}) const;
  /// The same, but the clip takes over from what plays in the course of `seconds`. One that plays keeps its time.
  void cross_fade(const ClipChoice& clip, double seconds, const PlayOptions& options = {}) const;
  /// Plays these clips at once. Those that play already keep their time, unless one is given, so call it whenever the
  /// weights change. Weights that sum to over 1 are scaled down; under 1, the stored pose makes up the rest.
  void blend(const std::vector<WeightedClip>& clips) const;
  /// Back to the stored pose.
  void stop() const;
  [[nodiscard]] bool paused() const;
  void set_paused(bool paused) const;
  /// Whether clips play, none of them loops, and all have reached their ends.
  [[nodiscard]] bool finished() const;

  /// The clip that was last started, or of a blend, the first. With nothing playing, none.
  [[nodiscard]] std::optional<std::size_t> clip() const;
  /// How much of the pose is this clip's, 0 to 1.
  [[nodiscard]] float weight(const ClipChoice& clip) const;
  // These read `clip()`, and set every clip that plays.
  [[nodiscard]] double time() const;
  /// A clip that loops wraps the time, and any other clamps it.
  void seek(double seconds) const;
  [[nodiscard]] double speed() const;
  void set_speed(double speed) const;
  [[nodiscard]] bool loop() const;
  void set_loop(bool loop) const;

  /// The names of the skins' joints. They are no nodes, unless something hangs on them.
  [[nodiscard]] std::vector<std::string> joints() const;
  /// A node that follows the joint, to attach others to. It is made on the first call. Its pose is the player's to set.
  [[nodiscard]] Node joint(std::string_view name) const;
  /// As it is now, relative to the joint's parent in the model.
  [[nodiscard]] Pose joint_pose(std::string_view name) const;
  /// Holds the joint in this pose, whatever plays, until it is released.
  void set_joint_pose(std::string_view name, const Pose& pose) const;
  void release_joint(std::string_view name) const;
};

}  // namespace myriad
