#include "data/compression.hpp"
#include "data/nystroem.hpp"
#include "data/projection.hpp"
#include "data/scaling.hpp"
#include "data/selection.hpp"
#include "data/soft_normalization.hpp"
#include "model/interpolation.hpp"
#include "model/kinds.hpp"
#include "model/layers.hpp"

namespace semisup {

TransformPtr load_transform(const Record& record) {
  return load_one_of<TransformPtr, Compression, Interpolation, Layers, Nystroem, Projection,
                     Scaling, Selection, SoftNormalization>(record);
}

}  // namespace semisup
