// Statistics as words and as JSON.
#include <array>
#include <myriad/stats.hpp>
#include <nlohmann/json.hpp>

namespace myriad {
namespace {

using Json = nlohmann::ordered_json;

struct Wording {
  std::string_view name;
  std::string_view advice;
};

const Wording& wording(UnfoldedReason reason) {
  static constexpr std::array<Wording, 8> all{{
      {"single_copy", "Each distinct mesh is a record of its own within a draw: share one mesh among equal objects."},
      {"blend_order",
       "Blended objects of different batches alternate in depth: give them the same textures and modes, "
       "or make them masked."},
      {"textures",
       "Materials with different textures or samplers cannot share a draw: pack the images into one atlas, "
       "or give 16 or more of them one size, up to 1024x1024."},
      {"vertex_format",
       "Meshes with different attributes or topology cannot share a draw, nor one of over 65,535 vertices with smaller "
       "ones: give them the same attributes."},
      {"cull_or_alpha", "Cull modes, alpha modes and mirrored poses each need their own pipeline: use the same ones."},
      {"shader",
       "Lit and unlit materials, and those with other layers or another shader of your own, need different pipelines: "
       "use fewer kinds."},
      {"page", "The objects fill more than one GPU buffer: a device with higher limits holds more in each."},
      {"slab", "The geometry fills more than one GPU buffer: use fewer vertices, or a device with higher limits."},
  }};
  return all.at(static_cast<std::size_t>(reason));
}

/// Names are users' text, and may not be UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string_view to_string(UnfoldedReason reason) { return wording(reason).name; }

std::string_view advice(UnfoldedReason reason) { return wording(reason).advice; }

std::string to_json(const FrameStats& stats) {
  Json unfolded = Json::object();
  Json details = Json::object();
  for (const Unfolded& entry : stats.unfolded) {
    unfolded[to_string(entry.reason)] = entry.count;
    details[to_string(entry.reason)] = {{"materials", entry.materials}, {"advice", advice(entry.reason)}};
  }
  Json passes = Json::object();
  for (const PassTime& pass : stats.passes) {
    passes[pass.name] = {{"cpu_ms", pass.cpu_ms}, {"gpu_ms", pass.gpu_ms}};
  }
  const MemoryUse& memory = stats.memory;
  return dump({
      {"objects", stats.objects},
      {"frustum_culled", stats.frustum_culled},
      {"too_small", stats.too_small},
      {"occluded", stats.occluded},
      {"drawn", stats.drawn},
      {"unresolved", stats.unresolved},
      {"triangles", stats.triangles},
      {"computed_triangles", stats.computed_triangles},
      {"pieces", stats.pieces},
      {"upload_bytes", stats.upload_bytes},
      {"batches", stats.batches},
      {"draws",
       {{"opaque", stats.draws.opaque}, {"transparent", stats.draws.transparent}, {"shadow", stats.draws.shadow}}},
      {"total_draws", stats.draws.total},
      {"folded", {{"draws", stats.folded_draws}, {"parts", stats.folded_parts}}},
      {"unfolded", unfolded},
      {"unfolded_details", details},
      {"passes", passes},
      {"memory",
       {{"objects", memory.objects},
        {"geometry", memory.geometry},
        {"textures", memory.textures},
        {"visibility", memory.visibility},
        {"targets", memory.targets},
        {"staging", memory.staging}}},
  });
}

std::string to_trace(std::span<const FrameStats> frames) {
  constexpr int cpu_track = 1;
  constexpr int gpu_track = 2;
  Json events = Json::array();
  for (const auto& [track, name] : {std::pair{cpu_track, "CPU"}, std::pair{gpu_track, "GPU"}}) {
    events.push_back({{"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", track}, {"args", {{"name", name}}}});
  }
  double origin_ms = 0;
  double gpu_free_ms = 0;
  for (const FrameStats& frame : frames) {
    if (frame.passes.empty()) {
      continue;
    }
    origin_ms = origin_ms == 0 ? frame.passes.front().cpu_start_ms : origin_ms;
    const auto add = [&](int track, const std::string& name, double start_ms, double length_ms) {
      events.push_back({{"name", name},
                        {"ph", "X"},
                        {"pid", 1},
                        {"tid", track},
                        {"ts", (start_ms - origin_ms) * 1000},
                        {"dur", length_ms * 1000},
                        {"args", {{"frame", frame.frame}}}});
    };
    // The GPU's clock is not the CPU's, so a frame is shown from the earliest moment at which it could have begun.
    const double gpu_begin_ms = std::max(gpu_free_ms, frame.passes.back().cpu_start_ms + frame.passes.back().cpu_ms);
    for (const PassTime& pass : frame.passes) {
      add(cpu_track, pass.name, pass.cpu_start_ms, pass.cpu_ms);
      if (pass.gpu_ms > 0) {
        const double start_ms = std::max(gpu_free_ms, gpu_begin_ms + pass.gpu_start_ms);
        add(gpu_track, pass.name, start_ms, pass.gpu_ms);
        gpu_free_ms = start_ms + pass.gpu_ms;
      }
    }
  }
  return dump({{"traceEvents", events}, {"displayTimeUnit", "ms"}});
}

}  // namespace myriad
