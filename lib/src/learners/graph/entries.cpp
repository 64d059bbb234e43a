#include <semisup/propagation.hpp>

#include "learners/entry.hpp"

namespace semisup {

std::vector<Entry> graph_entries() {
  return {entry<SpreadingOptions>(), entry<PoissonOptions>(),      entry<PoissonMboOptions>(),
          entry<HarmonicOptions>(),  entry<SoftHarmonicOptions>(), entry<SpectralOptions>(),
          entry<MincutOptions>(),    entry<LapRlsOptions>()};
}

}  // namespace semisup
