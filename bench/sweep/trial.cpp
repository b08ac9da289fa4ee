#include "trial.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <numbers>
#include <thread>

namespace myriad::sweep {
namespace {

constexpr std::uint32_t warm_frames = 20;
constexpr std::uint32_t timed_frames = 100;
constexpr double most_timed_ms = 3000;

double now_ms() {
  return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

void print_frames(std::string_view measure, double mean_ms, double slowest_ms) {
  fmt::print(R"({{"measure": "{}", "ms": {:.3f}, "slowest_ms": {:.3f}}})"
             "\n",
             measure, mean_ms, slowest_ms);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-random-generator-seed): runs are to be alike
Trial::Trial(std::uint32_t items, Size picture, std::filesystem::path scratch)
    : count{items}, reach{1.5 * std::cbrt(items)}, size{picture}, folder{std::move(scratch)} {
  views.emplace_back(ViewSettings{.msaa = false});
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}, .intensity = 3});
}

Renderer& Trial::renderer() {
  if (!renderer_) {
    renderer_.emplace(Device::create());
  }
  return *renderer_;
}

std::vector<Node> Trial::add_boxes(const NodeDesc& like) {
  std::vector<Node> nodes(count);
  NodeDesc desc = like;
  desc.mesh = box;
  desc.material = paint;
  for (Node& node : nodes) {
    desc.position = random_place();
    node = scene.add(desc);
  }
  return nodes;
}

void Trial::draw() {
  const RenderTexture& target = target_ ? *target_ : target_.emplace(renderer().device(), size);
  Camera turned = camera;
  for (View& view : views) {
    renderer().render(scene, turned, view, target);
    turned.rotation *= from_euler({0, 2 * std::numbers::pi / static_cast<double>(views.size()), 0});
  }
}

void Trial::time(std::string_view measure, const std::function<void()>& work) {
  const double start = now_ms();
  work();
  fmt::print(R"({{"measure": "{}", "ms": {:.3f}}})"
             "\n",
             measure, now_ms() - start);
}

void Trial::time_and_show(std::string_view measure, const std::function<void()>& edit) {
  const Device& device = renderer().device();
  time(measure, edit);
  time(fmt::format("{}: its frame", measure), [&] {
    draw();
    device.wait();
  });
}

void Trial::time_frames(std::string_view measure, const std::function<void(std::uint32_t)>& step) {
  renderer().prepare(scene, views.front().settings);
  std::uint32_t frame = 0;
  for (const double start = now_ms(); frame < warm_frames && now_ms() - start < most_timed_ms; ++frame) {
    step(frame);
    draw();
  }
  time_cold_frames(measure, 0, [&](std::uint32_t timed) { step(frame + timed); });
}

void Trial::time_cold_frames(std::string_view measure, std::uint32_t frames,
                             const std::function<void(std::uint32_t)>& step) {
  renderer().device().wait();
  const double start = now_ms();
  double last = start;
  double slowest = 0;
  std::uint32_t frame = 0;
  for (; frames > 0 ? frame < frames : frame < timed_frames && last - start < most_timed_ms; ++frame) {
    step(frame);
    draw();
    const double before = std::exchange(last, now_ms());
    slowest = std::max(slowest, last - before);
  }
  renderer().device().wait();
  print_frames(measure, (now_ms() - start) / frame, slowest);
}

void Trial::time_paced_frames(std::string_view measure, std::uint32_t frames,
                              const std::function<void(std::uint32_t)>& step) {
  double total = 0;
  double slowest = 0;
  std::uint32_t frame = 0;
  for (; frame < frames || renderer().busy(scene); ++frame) {
    step(frame);
    const double start = now_ms();
    draw();
    renderer().device().wait();
    const double own = now_ms() - start;
    total += own;
    slowest = std::max(slowest, own);
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>{(1000.0 / 60) - own});
  }
  print_frames(measure, total / frame, slowest);
}

}  // namespace myriad::sweep
