#pragma once

#include <memory>
#include <myriad/image.hpp>
#include <myriad/result.hpp>
#include <myriad/view.hpp>
#include <optional>

namespace myriad {

struct CaptureOptions {
  ViewSettings view{};  ///< Its viewport is not used. With `statistics`, the capture reports the view's third frame.
  bool color = true;
  // These four are taken at each pixel's centre, and never mixed by anti-aliasing. A blended surface counts wherever
  // it is not wholly clear; an additive one does not count. The background is 0 in all of them.
  bool depth = false;
  bool normals = false;
  bool ids = false;
  bool labels = false;
  /// Uses automatic levels as a view does, and waits until they are made. Otherwise a capture with any of the four
  /// above is at full detail, and one of colour alone coarsens only cooked meshes and objects of a few pixels.
  bool automatic_levels = false;
};

struct PickOptions {
  /// Surfaces that are less opaque than this are passed through: 1 passes through all that is ghosted. Those that are
  /// wholly clear always are.
  float min_opacity = 0;
  bool automatic_levels = false;  ///< Uses those that are ready, as a view does, in place of full detail.
};

/// Channels that were not asked for are empty.
struct Capture {
  Image color{};                    ///< sRGB, with straight alpha.
  ImageOf<float> depth{};           ///< Metres along the view's axis.
  ImageOf<Vec3> normals{};          ///< In world space, with normal maps applied.
  ImageOf<std::uint32_t> ids{};     ///< `Node::id`.
  ImageOf<std::uint32_t> labels{};  ///< `Node::label`.
  std::optional<FrameStats> stats{};
};

/// An object that shows in a picked pixel or rectangle, and its nearest point there.
struct PickHit {
  Node node{};
  std::uint32_t label = 0;
  DVec3 point{0};
  Vec3 normal{0};
  std::uint32_t pixels = 0;  ///< How many it covers.
};

}  // namespace myriad
