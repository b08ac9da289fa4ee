#include <algorithm>
#include <myriad/document.hpp>

namespace myriad {

std::optional<Camera> Opened::camera_for(Size picture) const {
  const auto* given = camera ? std::get_if<OrthographicLens>(&camera->lens) : nullptr;
  if (given == nullptr || !window || picture.width == 0 || picture.height == 0) {
    return camera;
  }
  using Scaling = CameraWindow::Scaling;
  Camera fitted = *camera;
  double& height = std::get<OrthographicLens>(fitted.lens).height;
  const double by_width = window->size.x * picture.height / picture.width;
  height = window->scaling == Scaling::screen ? picture.height
           : window->scaling == Scaling::fill ? std::min(window->size.y, by_width)
                                              : std::max(window->size.y, by_width);
  if (window->scaling == Scaling::stretch) {
    DMat4 matrix = fitted.clip_from_view(picture);
    matrix[0][0] = 2 / window->size.x;
    matrix[1][1] = 2 / window->size.y;
    fitted.lens = MatrixLens{matrix};
  }
  return fitted;
}

}  // namespace myriad
