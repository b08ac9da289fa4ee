#include "app/desktop/gui_painter.hpp"

#include <imgui.h>

namespace myriad::app {

GuiPainter::GuiPainter(const Device& device)
    : device_{device},
      context_{gpu::Context::of(device)},
      staging_{context_},
      shaders_{context_, shader_files()},
      layout_{gpu::create_layout(
          context_, {{gpu::Slot::texture, gpu::Stage::fragment}, {gpu::Slot::sampler, gpu::Stage::fragment}})},
      sampler_{context_.create_sampler({.mipmaps = MipFilter::none, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp})} {}

Target GuiPainter::picture(Size size) {
  if (size != picture_size()) {
    canvas_ = context_.create_texture({size, gpu::Format::rgba8}, "the window's widgets");
    picture_ = context_.create_texture({size, gpu::Format::rgba8}, "the window's picture");
  }
  return {.color = picture_.handle.get()};
}

// An atlas is small, and changes only when a new glyph is used, so it is uploaded whole.
void GuiPainter::update(ImTextureData& source) {
  if (source.Status == ImTextureStatus_WantDestroy || source.Status == ImTextureStatus_Destroyed) {
    atlases_.erase(source.UniqueID);
    source.SetTexID(ImTextureID_Invalid);
    source.SetStatus(ImTextureStatus_Destroyed);
  } else if (source.Status != ImTextureStatus_OK || !atlases_.contains(source.UniqueID)) {
    const Size size{static_cast<std::uint32_t>(source.Width), static_cast<std::uint32_t>(source.Height)};
    gpu::Texture texture = context_.create_texture({size, gpu::Format::rgba8}, "the font");
    gpu::Commands commands{context_, staging_};
    commands.write(texture, std::as_bytes(std::span{source.Pixels, static_cast<std::size_t>(source.GetSizeInBytes())}));
    commands.submit();
    atlases_[source.UniqueID].texture = std::move(texture);
    source.SetTexID(static_cast<ImTextureID>(source.UniqueID) + 1);
    source.SetStatus(ImTextureStatus_OK);
  }
}

bool GuiPainter::take(const ImDrawData& data) {
  for (ImTextureData* source : *data.Textures) {
    update(*source);
  }
  std::vector<Triangle> triangles;
  triangles.reserve((data.TotalIdxCount / 3) + 1);
  triangles.push_back(
      {{Vec4{-1, 1, 0, 0}, Vec4{3, 1, 2, 0}, Vec4{-1, -3, 0, 2}}, {~0U, ~0U, ~0U}, Vec4{0, 0, 1e9F, 1e9F}});
  runs_.clear();
  const Vec2 to_clip = Vec2{2, -2} / Vec2{data.DisplaySize.x, data.DisplaySize.y};
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      if (command.UserCallback != nullptr || command.TexRef._TexData == nullptr) {
        continue;
      }
      if (const int atlas = command.TexRef._TexData->UniqueID; runs_.empty() || runs_.back().atlas != atlas) {
        runs_.push_back({atlas});
      }
      runs_.back().count += command.ElemCount / 3;
      const ImVec4& clip = command.ClipRect;
      const ImDrawIdx* index = list->IdxBuffer.Data + command.IdxOffset;
      for (unsigned left = command.ElemCount / 3; left > 0; --left) {
        Triangle& triangle = triangles.emplace_back();
        triangle.clip = Vec4{clip.x, clip.y, clip.z, clip.w} * data.FramebufferScale.x;
        for (std::size_t corner = 0; corner < 3; ++corner) {
          const ImDrawVert& vertex = list->VtxBuffer.Data[command.VtxOffset + *index++];
          triangle.corners[corner] = {(Vec2{vertex.pos.x, vertex.pos.y} * to_clip) + Vec2{-1, 1}, vertex.uv.x,
                                      vertex.uv.y};
          triangle.colors[corner] = vertex.col;
        }
      }
    }
  }
  triangles_.swap(triangles);
  return triangles_ != triangles;
}

const gpu::RenderPipeline& GuiPainter::pipeline(gpu::Format format, gpu::Blend blend) {
  gpu::RenderPipeline& made = pipelines_[{format, blend}];
  if (!made) {
    gpu::Defines defines;
    if (gpu::is_srgb(format)) {
      defines.emplace_back("TO_LINEAR");
    }
    if (blend == gpu::Blend::replace) {
      defines.emplace_back("OPAQUE");
    }
    using enum gpu::VertexType;
    const gpu::VertexStream stream{{{0, float4}, {1, float4}, {2, float4}, {3, uint3}, {4, float4}}, true};
    made = gpu::create_render_pipeline(context_, {.shader = shaders_.get("gui.wgsl", defines),
                                                  .layouts = {layout_},
                                                  .streams = {stream},
                                                  .color = format,
                                                  .blend = blend});
  }
  return made;
}

void GuiPainter::paint(const Target& window) {
  staging_.trim();
  const gpu::Texture target = context_.wrap(window.color);
  gpu::Commands commands{context_, staging_};
  commands.grow(buffer_, triangles_.size() * sizeof(Triangle), gpu::use::vertex, "the window's widgets");
  commands.write(buffer_, 0, std::span<const Triangle>{triangles_});
  commands.copy(picture_, {}, canvas_, {});
  {
    gpu::RenderPass pass = commands.render({}, {.colors = {{.view = &canvas_.view}}});
    pass.use(pipeline(canvas_.desc.format, gpu::Blend::over));
    pass.set_vertices(0, buffer_);
    std::uint32_t first = 1;
    for (const Run& run : runs_) {
      Atlas& atlas = atlases_.at(run.atlas);
      pass.bind(0, atlas.group.get(context_, layout_, {atlas.texture.view, sampler_}));
      pass.draw(3, run.count, first);
      first += run.count;
    }
  }
  {
    gpu::RenderPass pass = commands.render({}, {.colors = {{.view = &target.view, .clear = Color::black()}}});
    pass.use(pipeline(target.desc.format, gpu::Blend::replace));
    pass.set_vertices(0, buffer_);
    pass.bind(0, canvas_group_.get(context_, layout_, {canvas_.view, sampler_}));
    pass.draw(3);
  }
  commands.submit();
}

}  // namespace myriad::app
