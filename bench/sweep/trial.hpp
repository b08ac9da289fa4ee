#pragma once

#include <array>
#include <filesystem>
#include <myriad/myriad.hpp>
#include <random>
#include <span>

namespace myriad::sweep {

/// One case at one size. Each measure is printed as a line of JSON.
class Trial {
 public:
  Trial(std::uint32_t items, Size picture, std::filesystem::path scratch);

  /// Times `work` alone.
  static void time(std::string_view measure, const std::function<void()>& work);
  /// Times `edit`, and then the frame that shows it, to its end on the GPU.
  void time_and_show(std::string_view measure, const std::function<void()>& edit);
  /// Times frames, each after `step`, once the scene is prepared and warm.
  void time_frames(std::string_view measure, const std::function<void(std::uint32_t frame)>& step);
  /// The same from the first frame on, for a scene that grows. With 0 frames, as many as for a steady one.
  void time_cold_frames(std::string_view measure, std::uint32_t frames, const std::function<void(std::uint32_t)>& step);
  /// Times frames at 60 a second, as a window has them, each to its end on the GPU. `step` is not timed.
  /// They go on past `frames` until all uploads and levels have arrived.
  void time_paced_frames(std::string_view measure, std::uint32_t frames,
                         const std::function<void(std::uint32_t)>& step);

  /// Its device starts on first use.
  Renderer& renderer();
  /// From -1 to 1, the same in every run.
  double random() { return std::uniform_real_distribution<double>{-1, 1}(generator_); }
  std::uint32_t random_index() { return static_cast<std::uint32_t>(generator_() % count); }
  /// In a cube around the camera that has 27 cubic metres for each item.
  DVec3 random_place() { return DVec3{random(), random(), random()} * reach; }
  /// `count` boxes at random places, one by one.
  std::vector<Node> add_boxes(const NodeDesc& like = {});

  std::uint32_t count;
  double reach;
  Size size;
  std::filesystem::path folder;
  Scene scene;
  Camera camera = Camera::perspective({.eye = {0, 0, 0}, .target = {0, 0, -1}, .fov = degrees(60), .near_plane = 0.1});
  Mesh box = scene.add_mesh(shapes::box());
  Material paint = scene.add_material({.base_color = Color::srgb(0xc08040)});
  /// They look around the camera's up axis, evenly.
  std::vector<View> views;

 private:
  void draw();

  std::mt19937 generator_;
  std::optional<Renderer> renderer_;
  std::optional<RenderTexture> target_;
};

struct Case {
  std::string_view name;
  std::array<std::uint32_t, 3> counts;  ///< Small, usual, and ten times that.
  void (*run)(Trial&);
};

[[nodiscard]] std::span<const Case> edit_cases();
[[nodiscard]] std::span<const Case> scene_cases();
[[nodiscard]] std::span<const Case> file_cases();
[[nodiscard]] std::span<const Case> viewer_cases();

}  // namespace myriad::sweep
