#pragma once

#include <myriad/camera.hpp>
#include <vector>

namespace myriad::viewer {

enum class Tool : std::uint8_t { move, turn };

/// What is dragged to move or turn the selection along the world's axes. Places on screen are the picture's pixels.
struct Gizmo {
  struct Grip {
    enum class Kind : std::uint8_t { arrow, plane, middle, ring };
    Kind kind = Kind::arrow;
    int axis = 0;  ///< An arrow runs along it; a plane or a ring lies across it.
    bool operator==(const Grip&) const = default;
  };
  struct Shape {
    Grip grip;
    std::vector<DVec2> points;  ///< A line, or the corners of a plane's or the middle's square.
  };

  Camera camera;
  Size picture;
  DVec3 pivot{0};
  double radius = 80;  ///< In pixels.

  /// The radius in scene units.
  [[nodiscard]] double size() const;
  /// Leaves out handles that are seen almost end on, which cannot be dragged.
  [[nodiscard]] std::vector<Shape> shapes(Tool tool) const;
  [[nodiscard]] std::optional<Grip> grip_at(Tool tool, DVec2 pixel) const;
  /// The move that keeps a grip under the pointer. None past the horizon.
  [[nodiscard]] std::optional<DVec3> offset(Grip grip, DVec2 from, DVec2 to) const;
  /// The turn about a ring's axis, from -pi to pi.
  [[nodiscard]] double angle(Grip grip, DVec2 from, DVec2 to) const;
};

[[nodiscard]] inline DVec3 unit_axis(int axis) { return {axis % 3 == 0, axis % 3 == 1, axis % 3 == 2}; }

}  // namespace myriad::viewer
