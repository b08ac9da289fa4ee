#include "app/desktop/gui.hpp"

#include <SDL3/SDL_clipboard.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "app/loop.hpp"
#include "base/fail.hpp"

namespace myriad::app {
namespace {

/// Widgets go by what is printed on a key, so that Ctrl+Z is where the user's layout has it.
ImGuiKey key_of(SDL_Keycode code) {
  struct Run {
    SDL_Keycode first;
    ImGuiKey key;
    SDL_Keycode count = 1;
  };
  static constexpr Run runs[]{
      {SDLK_A, ImGuiKey_A, 26},           {SDLK_0, ImGuiKey_0, 10},        {SDLK_F1, ImGuiKey_F1, 12},
      {SDLK_TAB, ImGuiKey_Tab},           {SDLK_LEFT, ImGuiKey_LeftArrow}, {SDLK_RIGHT, ImGuiKey_RightArrow},
      {SDLK_UP, ImGuiKey_UpArrow},        {SDLK_DOWN, ImGuiKey_DownArrow}, {SDLK_PAGEUP, ImGuiKey_PageUp},
      {SDLK_PAGEDOWN, ImGuiKey_PageDown}, {SDLK_HOME, ImGuiKey_Home},      {SDLK_END, ImGuiKey_End},
      {SDLK_INSERT, ImGuiKey_Insert},     {SDLK_DELETE, ImGuiKey_Delete},  {SDLK_BACKSPACE, ImGuiKey_Backspace},
      {SDLK_SPACE, ImGuiKey_Space},       {SDLK_RETURN, ImGuiKey_Enter},   {SDLK_KP_ENTER, ImGuiKey_KeypadEnter},
      {SDLK_ESCAPE, ImGuiKey_Escape}};
  for (const Run& run : runs) {
    if (code - run.first < run.count) {
      return static_cast<ImGuiKey>(run.key + static_cast<int>(code - run.first));
    }
  }
  return ImGuiKey_None;
}

SDL_SystemCursor cursor_of(ImGuiMouseCursor kind) {
  switch (kind) {
    case ImGuiMouseCursor_TextInput:
      return SDL_SYSTEM_CURSOR_TEXT;
    case ImGuiMouseCursor_ResizeAll:
      return SDL_SYSTEM_CURSOR_MOVE;
    case ImGuiMouseCursor_ResizeNS:
      return SDL_SYSTEM_CURSOR_NS_RESIZE;
    case ImGuiMouseCursor_ResizeEW:
      return SDL_SYSTEM_CURSOR_EW_RESIZE;
    case ImGuiMouseCursor_ResizeNESW:
      return SDL_SYSTEM_CURSOR_NESW_RESIZE;
    case ImGuiMouseCursor_ResizeNWSE:
      return SDL_SYSTEM_CURSOR_NWSE_RESIZE;
    case ImGuiMouseCursor_Hand:
      return SDL_SYSTEM_CURSOR_POINTER;
    default:
      return SDL_SYSTEM_CURSOR_DEFAULT;
  }
}

ImVec4 shade(std::uint32_t hex, float alpha = 1) {
  const auto channel = [hex](unsigned shift) { return static_cast<float>((hex >> shift) & 0xffU) / 255; };
  return {channel(16), channel(8), channel(0), alpha};
}

void choose_style(ImGuiStyle& style) {
  style.FontSizeBase = 13;
  style.WindowRounding = style.PopupRounding = 5;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
  style.FramePadding = {6, 4};
  style.ItemSpacing = {6, 5};
  style.ScrollbarSize = 11;
  style.IndentSpacing = 14;
  const auto paint = [&](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
      style.Colors[part] = color;
    }
  };
  paint(shade(0xe2e5ea), {ImGuiCol_Text});
  paint(shade(0x8d95a3), {ImGuiCol_TextDisabled});
  paint(shade(0x16181d), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint(shade(0x1f232a),
        {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed, ImGuiCol_Tab});
  paint(shade(0x2a2f39), {ImGuiCol_FrameBg, ImGuiCol_TitleBgActive});
  paint(shade(0x343b47), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_FrameBgHovered,
                          ImGuiCol_Header, ImGuiCol_TabSelected});
  paint(shade(0x434c5c), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_FrameBgActive,
                          ImGuiCol_ScrollbarGrab});
  paint(shade(0x3569b3), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
  paint(shade(0x6fa8ff), {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
  paint(shade(0, 0), {ImGuiCol_ResizeGrip});
  paint(shade(0, 0.5F), {ImGuiCol_ModalWindowDimBg});
}

/// Dear ImGui has one current context, and aborts on a frame inside a frame.
bool has_context = false;

ImGuiContext* create_context() {
  if (std::exchange(has_context, true)) {
    fail(ErrorCode::unsupported, "run was called inside another run, and only one can have `imgui` or `overlay`");
  }
  return ImGui::CreateContext();
}

/// Dear ImGui does so only with keyboard navigation, which would take the arrow keys. A dialog answers for itself.
void close_menu_on_escape(const ImGuiContext& context) {
  const ImVector<ImGuiPopupData>& open = context.OpenPopupStack;
  if (!open.empty() && ImGui::IsKeyPressed(ImGuiKey_Escape, false) && open.back().Window != nullptr &&
      (open.back().Window->Flags & ImGuiWindowFlags_Modal) == 0) {
    ImGui::ClosePopupToLevel(open.Size - 1, true);
  }
}

}  // namespace

Gui::Gui(const Window& window) : window_{window}, context_{create_context()} {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // it would draw frames for ever
  io.ConfigDragClickToInputText = true;
  io.ConfigErrorRecoveryEnableAssert = false;
  io.ConfigErrorRecoveryEnableDebugLog = false;
  io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors | ImGuiBackendFlags_RendererHasTextures |
                     ImGuiBackendFlags_RendererHasVtxOffset;
  io.Fonts->AddFontDefaultVector();
  choose_style(ImGui::GetStyle());
  ImGui::GetMainViewport()->PlatformHandle = window.get();

  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = &clipboard_;
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { SDL_SetClipboardText(text); };
  platform.Platform_GetClipboardTextFn = [](ImGuiContext*) {
    auto& kept = *static_cast<std::string*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
    kept = std::unique_ptr<char, void (*)(void*)>{SDL_GetClipboardText(), SDL_free}.get();
    return kept.c_str();
  };
}

Gui::~Gui() {
  ImGui::DestroyContext(context_);
  has_context = false;
}

void Gui::feed(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  const float units = SDL_GetWindowPixelDensity(window_.get()) / window_.scale();
  switch (event.type) {
    case SDL_EVENT_MOUSE_MOTION:
      io.AddMousePosEvent(event.motion.x * units, event.motion.y * units);
      break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
      if (event.button.button <= SDL_BUTTON_RIGHT) {
        constexpr ImGuiMouseButton buttons[]{ImGuiMouseButton_Left, ImGuiMouseButton_Middle, ImGuiMouseButton_Right};
        io.AddMousePosEvent(event.button.x * units, event.button.y * units);
        io.AddMouseButtonEvent(buttons[event.button.button - SDL_BUTTON_LEFT], event.button.down);
      }
      break;
    case SDL_EVENT_MOUSE_WHEEL:
      io.AddMouseWheelEvent(-event.wheel.x, event.wheel.y);
      break;
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
      if (!ImGui::IsAnyMouseDown()) {
        io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
      }
      break;
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
      io.AddKeyEvent(ImGuiMod_Ctrl, (event.key.mod & SDL_KMOD_CTRL) != 0);
      io.AddKeyEvent(ImGuiMod_Shift, (event.key.mod & SDL_KMOD_SHIFT) != 0);
      io.AddKeyEvent(ImGuiMod_Alt, (event.key.mod & SDL_KMOD_ALT) != 0);
      io.AddKeyEvent(ImGuiMod_Super, (event.key.mod & SDL_KMOD_GUI) != 0);
      io.AddKeyEvent(key_of(event.key.key), event.key.down);
      break;
    case SDL_EVENT_TEXT_INPUT:
      io.AddInputCharactersUTF8(event.text.text);
      break;
    case SDL_EVENT_WINDOW_FOCUS_GAINED:
    case SDL_EVENT_WINDOW_FOCUS_LOST:
      io.AddFocusEvent(event.type == SDL_EVENT_WINDOW_FOCUS_GAINED);
      break;
    default:
      break;
  }
}

CapturedInput Gui::begin(double seconds) {
  if (std::exchange(open_, true)) {
    ImGui::EndFrame();
  }
  ImGuiIO& io = ImGui::GetIO();
  const float scale = window_.scale();
  const Size pixels = window_.pixels();
  io.DisplaySize = {static_cast<float>(pixels.width) / scale, static_cast<float>(pixels.height) / scale};
  io.DisplayFramebufferScale = {scale, scale};
  // After a slow frame, a key that was released long ago would seem held, and repeat.
  io.DeltaTime = static_cast<float>(std::clamp(seconds, 1e-4, may_change() ? 0.05 : 1.0));
  ImGui::NewFrame();
  return {io.WantCaptureMouse, io.WantCaptureKeyboard || !context_->OpenPopupStack.empty()};
}

const ImDrawData& Gui::end(Loop& loop) {
  if (loop.overlay_shows()) {
    show_overlay(loop, window_.scale());
  }
  close_menu_on_escape(*context_);
  ImGui::Render();
  open_ = false;
  follow_widgets();
  return *ImGui::GetDrawData();
}

void Gui::follow_widgets() {
  if (const int kind = ImGui::GetMouseCursor(); kind != std::exchange(cursor_kind_, kind)) {
    cursor_.reset(SDL_CreateSystemCursor(cursor_of(kind)));
    SDL_SetCursor(cursor_.get());
  }
  if (const bool typing = context_->WantTextInputNextFrame == 1; typing != SDL_TextInputActive(window_.get())) {
    (typing ? SDL_StartTextInput : SDL_StopTextInput)(window_.get());
  }
}

bool Gui::behind() const { return !context_->InputEventsQueue.empty(); }

bool Gui::may_change() const { return behind() || std::ranges::any_of(context_->IO.KeysData, &ImGuiKeyData::Down); }

}  // namespace myriad::app
