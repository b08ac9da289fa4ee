#pragma once

#include "render/frame_request.hpp"
#include "render/loaded_scene.hpp"

namespace myriad::cli {

/// How many frames the arguments ask for. None if that depends on a clip's length.
[[nodiscard]] std::optional<std::uint32_t> stated_frames(const RenderArguments& arguments);

/// What one `render`, or one job of a batch, does with a loaded scene. Both must outlive it.
class RenderJob {
 public:
  RenderJob(LoadedScene& loaded, const RenderArguments& arguments, const StageOptions& light);

  [[nodiscard]] std::uint32_t frames() const { return frames_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Brings the scene to a frame. Call it for each in order. Jobs of one scene that are given different `place`s can be
  /// drawn together; all its jobs have one, or none has.
  [[nodiscard]] FrameRequest request_frame(std::uint32_t frame, std::optional<std::size_t> place = {});

 private:
  [[nodiscard]] bool moves() const { return arguments_.sequence.frames || arguments_.sequence.fps; }
  [[nodiscard]] double time_of(std::uint32_t frame) const;
  [[nodiscard]] double turn_of(std::uint32_t frame) const;
  [[nodiscard]] std::uint32_t count_frames() const;
  [[nodiscard]] std::optional<Camera> primary() const;
  [[nodiscard]] Camera camera_now(const CameraArguments& flags) const;
  template <class Visit>
  void visit_samples(const Visit& visit);
  [[nodiscard]] Camera frame_sequence();

  LoadedScene& loaded_;
  const RenderArguments& arguments_;
  std::optional<std::size_t> clip_;
  std::uint32_t frames_ = 1;
  std::optional<Camera> fixed_camera_;  // with none, a camera of the file is used, which may move
  DVec3 pivot_{0};
  ViewSettings view_;
  FlowHistory flow_;
  std::shared_ptr<const NodeNotes> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace myriad::cli
