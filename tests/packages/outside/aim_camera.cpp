// Frames, lights and orbits a cube with no GPU and no window, and exits with 0 if each has its effect.
#include <myriad/controls.hpp>
#include <myriad/shapes.hpp>
#include <myriad/staging.hpp>

int main() {
  using namespace myriad;
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box())});
  Camera camera = frame_scene(scene, {400, 200}, {.toward_eye = {0, 0, 1}});
  const bool is_in_front = camera.position.z > 0.5;
  const Stage stage{scene};

  // A drag of half the picture's height is a quarter turn.
  Input input;
  input.move_pointer({200, 100});
  input.set_button(Button::left, true);
  input.move_pointer({300, 100});
  CameraControls{}.update(input, scene, camera, {0, 0, 400, 200}, 0.1);
  return is_in_front && !stage.nodes().empty() && camera.position.x < -0.5 ? 0 : 1;
}
