#include "render/pass_list.hpp"

namespace myriad::render {

std::span<const Pass* const> frame_passes() {
  using namespace passes;
  static constexpr std::array list{
      // The views.
      &begin_views, &plan_culling, &track_motion, &plan_shadows, &pose, &upload_views,
      // What shading reads.
      &shadows, &computed_shadows, &lamps, &count_cut_solids,
      // What was visible in the last frame, and then what that does not hide.
      &sort, &sort_on_gpu, &plan_drawables, &plan_finish, &cull, &raster, &opaque, &pyramid, &cull_again, &raster_again,
      // Their colours.
      &winners, &shade, &resolve, &merge, &forward, &sky, &caps,
      // What is seen through.
      &glass_copy, &glass, &compute_drawables, &list_fragments, &blend_fragments, &show_fragments, &weighted, &average,
      &blended,
      // The picture.
      &readable_depth, &effects, &composite,
      // For later frames.
      &keep_poses, &occlusion_feedback, &report};
  return list;
}

}  // namespace myriad::render
