#include "render/variants.hpp"

#include "gpu/browser/device_loss_probe.hpp"
#include "probe.hpp"

namespace myriad::test {
namespace {

std::string build_all(const Device& device) {
  variants::Builder builder{device};
  for (const auto set : {variants::each_feature_alone, variants::all_features_in_every_pass, variants::sample_of_mixes,
                         variants::fills}) {
    set(builder);
  }
  return builder.failures.empty() ? std::to_string(builder.built) + " built" : builder.failures;
}

}  // namespace

void build_variants(const Device& device) {
  gpu::DeviceLossProbe& loss_probe = gpu::Context::of(device).loss_probe();
  const std::string outcome = build_all(device);
  loss_probe.after_answers(loss_probe.last_scope(), [device, &loss_probe, outcome] {
    // Once the mistakes are known, building raises them.
    report("variants", loss_probe.mistakes() == 0 ? outcome : "mistakes: " + build_all(device));
  });
}

}  // namespace myriad::test
