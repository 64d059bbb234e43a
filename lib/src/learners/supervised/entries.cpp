#include <semisup/forest.hpp>
#include <semisup/gaussian.hpp>
#include <semisup/kernel_logistic.hpp>
#include <semisup/knn.hpp>
#include <semisup/logistic.hpp>
#include <semisup/svm.hpp>

#include "learners/entry.hpp"

namespace semisup {

std::vector<Entry> supervised_entries() {
  return {
      entry<LdaOptions>(), entry<LogisticOptions>(), entry<KnnOptions>(),
      entry<SvmOptions>(), entry<ForestOptions>(),   entry<KernelLogisticOptions>(),
  };
}

}  // namespace semisup
