#include "learners/generative/streamed.hpp"

namespace semisup {
namespace {

template <class Options>
GaussianFit fit_resolving(LearnerPtr& method, const RowSource& source, const Context& context) {
  Options options = dynamic_cast<const Method<Options>&>(*method).options();
  GaussianFit fit = fit_gaussians(options, source, context);
  method = std::make_shared<Method<Options>>(options);
  return fit;
}

}  // namespace

bool fits_from_sums(const Learner& method) {
  return dynamic_cast<const GaussianEm*>(&method) != nullptr ||
         dynamic_cast<const Lda*>(&method) != nullptr;
}

GaussianFit fit_streamed(LearnerPtr& method, const RowSource& source, const Context& context) {
  return dynamic_cast<const Lda*>(method.get()) != nullptr
             ? fit_resolving<LdaOptions>(method, source, context)
             : fit_resolving<GaussianEmOptions>(method, source, context);
}

}  // namespace semisup
