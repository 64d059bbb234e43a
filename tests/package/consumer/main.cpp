#include <semisup/semisup.hpp>

#if defined(ARMA_DONT_USE_OPENMP) || ARMA_WARN_LEVEL != 2
#error "semisup has changed the caller's settings of Armadillo"
#endif

int main() {
  using semisup::unlabeled;
  const semisup::Problem problem{arma::mat{{0, 10, 1, 9, -1, 11}},
                                 {0, 1, unlabeled, unlabeled, unlabeled, unlabeled}};
  const semisup::Fit fit = semisup::GaussianEm{{.shrinkage = 0}}.fit(problem);
  const arma::mat means = fit.model_as<semisup::GaussianModel>().means();
  return arma::approx_equal(means, arma::mat{{0, 10}}, "absdiff", 1e-6) ? 0 : 1;
}
