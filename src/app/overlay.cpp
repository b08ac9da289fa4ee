#include "app/overlay.hpp"

#include <cmath>
#include <numeric>

namespace myriad::app {
namespace {

// Numbers are written with integers alone, which keeps a formatter for floats out of a browser's download.
std::string hundredths(double value) {
  const auto whole = static_cast<std::uint64_t>(std::llround(std::max(value, 0.0) * 100));
  return grouped(whole / 100) + "." + std::to_string(100 + (whole % 100)).substr(1);
}

std::string bytes(std::uint64_t count) {
  if (count < 1024) {
    return std::to_string(count) + " B";
  }
  const double kibibytes = static_cast<double>(count) / 1024;
  return kibibytes < 1024 ? hundredths(kibibytes) + " KiB" : hundredths(kibibytes / 1024) + " MiB";
}

OverlaySection unfolded_of(const FrameStats& stats) {
  OverlaySection section{"Unfolded draws", {}};
  for (const Unfolded& unfolded : stats.unfolded) {
    std::string note{advice(unfolded.reason)};
    const char* separator = " Materials: ";
    for (const std::string& material : unfolded.materials) {
      note += separator + material;
      separator = ", ";
    }
    section.rows.push_back({std::string{to_string(unfolded.reason)}, grouped(unfolded.count), note});
  }
  return section;
}

}  // namespace

std::string grouped(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

std::vector<OverlaySection> describe(const FrameStats& stats, double frame_seconds) {
  OverlaySection frame{"Frame", {{"Number", grouped(stats.frame)}}};
  if (frame_seconds > 0) {
    frame.rows.push_back({"Time", hundredths(frame_seconds * 1000) + " ms, " +
                                      grouped(static_cast<std::uint64_t>(std::llround(1 / frame_seconds))) + " fps"});
  }
  const auto& shadows = stats.draws.shadow;
  const std::pair<const char*, std::uint64_t> counts[]{
      {"Objects", stats.objects},
      {"Drawn", stats.drawn},
      {"Outside the view", stats.frustum_culled},
      {"Occluded", stats.occluded},
      {"Too small", stats.too_small},
      {"Unresolved", stats.unresolved},
      {"Triangles", stats.triangles},
      {"In compute", stats.computed_triangles},
      {"Pieces", stats.pieces},
      {"Batches", stats.batches},
      {"Opaque draws", stats.draws.opaque},
      {"Transparent draws", stats.draws.transparent},
      {"Shadow draws", std::accumulate(shadows.begin(), shadows.end(), std::uint64_t{0})}};
  for (const auto& [label, count] : counts) {
    frame.rows.push_back({label, grouped(count)});
  }
  frame.rows.push_back({"Uploaded", bytes(stats.upload_bytes)});

  OverlaySection passes{"Passes (CPU / GPU ms)", {}};
  for (const PassTime& pass : stats.passes) {
    passes.rows.push_back({pass.name, hundredths(pass.cpu_ms) + " / " + hundredths(pass.gpu_ms)});
  }

  OverlaySection memory{"GPU memory", {}};
  const MemoryUse& used = stats.memory;
  const std::pair<const char*, std::uint64_t> uses[]{{"Objects", used.objects},   {"Geometry", used.geometry},
                                                     {"Textures", used.textures}, {"Visibility", used.visibility},
                                                     {"Targets", used.targets},   {"Staging", used.staging}};
  for (const auto& [label, count] : uses) {
    memory.rows.push_back({label, bytes(count)});
  }

  std::vector<OverlaySection> sections{frame, passes, unfolded_of(stats), memory};
  std::erase_if(sections, [](const OverlaySection& section) { return section.rows.empty(); });
  return sections;
}

}  // namespace myriad::app
