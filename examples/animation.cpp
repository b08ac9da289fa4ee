// Keyframed clips on nodes of your own. Space fades from one clip to the other: ./run example animation [FRAMES]
// A model's clips play the same way, and hybrid.cpp has skins.
#include "example.hpp"

using namespace myriad;

namespace {

Example make() {
  Scene scene;
  add_stage(scene);

  const std::vector<Clip> clips{
      {"hop",
       {{.property = Property::position,
         .times = {0, 0.2F, 0.4F, 0.6F, 0.8F, 1},
         .values = {0, 0.5F, 0, 0, 1.7F, 0, 0, 2.1F, 0, 0, 1.7F, 0, 0, 0.5F, 0, 0, 0.5F, 0}},
        {.property = Property::scale,
         .times = {0, 0.8F, 0.9F, 1},
         .values = {1, 1, 1, 1, 1, 1, 1.3F, 0.6F, 1.3F, 1, 1, 1}}}},
      {"stretch",
       {{.property = Property::scale, .times = {0, 0.5F, 1}, .values = {1, 1, 1, 0.6F, 2.5F, 0.6F, 1, 1, 1}}}}};

  const Mesh ball = scene.add_mesh(shapes::sphere());
  std::vector<Player> players;
  for (int index = 0; index < 9; ++index) {
    const Node place = scene.add({.position = {1.4 * (index - 4), 0, 0}});
    const Node body =
        scene.add({.mesh = ball, .position = {0, 0.5, 0}, .parent = place, .color = rainbow(index / 9.0)});
    players.push_back(body.add_player(clips));
    players.back().play("hop", {.time = index / 9.0});
  }

  // `run` advances the scene's clock, and that plays them.
  return {{.title = "Animation", .controls = CameraControls{}},
          std::move(scene),
          Camera::perspective({.eye = {0, 5, 12}, .target = {0, 0.8, 0}, .fov = degrees(34)}),
          [players](const Tick& tick) {
            if (tick.input.pressed(Key::space)) {
              for (const Player& player : players) {
                player.cross_fade(player.clip() == 0 ? "stretch" : "hop", 0.5);
              }
            }
          }};
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, make); }
