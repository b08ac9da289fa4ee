#include "render/variants.hpp"

#include "gpu/browser/pulse.hpp"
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
  gpu::Pulse& pulse = gpu::Context::of(device).pulse();
  const std::string outcome = build_all(device);
  pulse.after_answers(pulse.last_scope(), [device, &pulse, outcome] {
    // Once the mistakes are known, building raises them.
    report("variants", pulse.mistakes() == 0 ? outcome : "mistakes: " + build_all(device));
  });
}

}  // namespace myriad::test
