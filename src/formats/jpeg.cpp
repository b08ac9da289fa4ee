#include <array>
#include <csetjmp>
#include <cstdio>

// After <cstdio>, which it needs.
#include <jpeglib.h>

// After <jpeglib.h>: without its settings, the message codes silently get other numbers.
#include <jerror.h>

#include "base/fail.hpp"
#include "formats/images.hpp"

// libjpeg's errors come back by longjmp. So the function that calls setjmp owns nothing: its caller does.
namespace myriad::formats {
namespace {

/// Encoders write about ten. Each costs a pass over the image, so a small file of thousands would take minutes.
constexpr int max_scans = 256;

struct Coder {
  jpeg_error_mgr errors{};
  std::jmp_buf on_failure{};
  std::array<char, JMSG_LENGTH_MAX> message{};
};

struct Decoder : Coder {
  jpeg_decompress_struct jpeg{};
  jpeg_progress_mgr progress{};
  ~Decoder() { jpeg_destroy_decompress(&jpeg); }
};

struct Encoder : Coder {
  jpeg_compress_struct jpeg{};
  Bytes bytes;
  unsigned long size = 0;
  ~Encoder() { jpeg_destroy_compress(&jpeg); }
};

Coder& coder_of(j_common_ptr jpeg) { return *static_cast<Coder*>(jpeg->client_data); }

[[noreturn]] void give_up(j_common_ptr jpeg, std::string_view reason) {
  reason.copy(coder_of(jpeg).message.data(), JMSG_LENGTH_MAX - 1);
  std::longjmp(coder_of(jpeg).on_failure, 1);
}

[[noreturn]] void on_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> text{};
  jpeg->err->format_message(jpeg, text.data());
  give_up(jpeg, text.data());
}

/// libjpeg only warns of missing or garbled data, and paints it grey.
void on_message(j_common_ptr jpeg, int /*level*/) {
  const int code = jpeg->err->msg_code;
  if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) {
    give_up(jpeg, "the data is cut short");
  }
  if (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
    on_error(jpeg);
  }
}

void on_progress(j_common_ptr jpeg) {
  if (static_cast<Decoder&>(coder_of(jpeg)).jpeg.input_scan_number > max_scans) {
    give_up(jpeg, "it has too many progressive scans");
  }
}

void read_rows(jpeg_decompress_struct& jpeg, Rgba8* pixels) {
  jpeg.out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    auto* row = reinterpret_cast<JSAMPROW>(pixels + (std::size_t{jpeg.output_scanline} * jpeg.output_width));
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
}

bool try_decode(Decoder& decoder, ByteSpan bytes, Rgba8* pixels) {
  decoder.jpeg.err = jpeg_std_error(&decoder.errors);
  decoder.jpeg.client_data = static_cast<Coder*>(&decoder);
  decoder.errors.error_exit = on_error;
  decoder.errors.emit_message = on_message;
  decoder.progress.progress_monitor = on_progress;
  if (setjmp(decoder.on_failure) != 0) {
    return false;
  }
  jpeg_create_decompress(&decoder.jpeg);
  decoder.jpeg.progress = &decoder.progress;
  jpeg_mem_src(&decoder.jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&decoder.jpeg, TRUE);
  if (pixels != nullptr) {
    read_rows(decoder.jpeg, pixels);
  }
  return true;
}

bool try_encode(Encoder& encoder, Size size, ByteSpan rgba, int quality) {
  jpeg_compress_struct& jpeg = encoder.jpeg;
  jpeg.err = jpeg_std_error(&encoder.errors);
  jpeg.client_data = static_cast<Coder*>(&encoder);
  encoder.errors.error_exit = on_error;
  if (setjmp(encoder.on_failure) != 0) {
    return false;
  }
  jpeg_create_compress(&jpeg);
  auto* memory = reinterpret_cast<unsigned char*>(encoder.bytes.data());
  jpeg_mem_dest(&jpeg, &memory, &encoder.size);
  jpeg.image_width = size.width;
  jpeg.image_height = size.height;
  jpeg.input_components = sizeof(Rgba8);
  jpeg.in_color_space = JCS_EXT_RGBA;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;  // colour at full size: drawn edges are sharp
  jpeg_start_compress(&jpeg, TRUE);
  while (jpeg.next_scanline < size.height) {
    auto* row = reinterpret_cast<JSAMPROW>(
        const_cast<std::byte*>(&rgba[std::size_t{jpeg.next_scanline} * size.width * sizeof(Rgba8)]));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  return true;
}

}  // namespace

Bytes encode_jpeg(Size size, ByteSpan rgba, int quality) {
  Encoder encoder;
  // libjpeg-turbo's own bound, so that it never takes memory of its own.
  encoder.bytes.resize((std::size_t{6} * (size.width + 7) * (size.height + 7)) + 2048);
  encoder.size = static_cast<unsigned long>(encoder.bytes.size());
  if (!try_encode(encoder, size, rgba, quality)) {
    fail(ErrorCode::limit, "cannot encode a {}x{} JPEG: {}", size.width, size.height, encoder.message.data());
  }
  encoder.bytes.resize(encoder.size);
  return std::move(encoder.bytes);
}

Size decode_jpeg(ByteSpan bytes, Rgba8* pixels) {
  Decoder decoder;
  if (!try_decode(decoder, bytes, pixels)) {
    fail(ErrorCode::bad_file, "cannot decode the JPEG: {}", decoder.message.data());
  }
  if (decoder.jpeg.num_components == 4) {
    fail(ErrorCode::unsupported, "the JPEG is CMYK; save it as RGB");
  }
  return {decoder.jpeg.image_width, decoder.jpeg.image_height};
}

}  // namespace myriad::formats
