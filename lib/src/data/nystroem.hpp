#pragma once

#include "data/transform.hpp"

namespace semisup {

/// Features φ whose products approximate the RBF kernel, φ(x)·φ(x′) ≈ exp(−‖x − x′‖² / width²),
/// exactly so if x is a landmark (Williams and Seeger 2001). φ(x) is the kernel between x and the
/// landmarks, whitened by the landmarks' own kernel matrix.
class Nystroem final : public Transform {
 public:
  static constexpr const char* kind = "nystroem";

  /// `whitening` is outputs × landmarks.
  Nystroem(Features landmarks, double width, arma::mat whitening);
  static TransformPtr load(const Record& record);

  std::size_t inputs() const override { return landmarks_.dimensions(); }
  std::size_t outputs() const override { return whitening_.n_rows; }
  Features apply(const Features& features, const Context& context) const override;
  std::size_t kept_rows() const override { return landmarks_.rows(); }
  Record record() const override;

 private:
  Features landmarks_;
  double width_;
  arma::mat whitening_;
};

/// The distance that the given fraction of the pairs of distinct rows lie within, from a sample.
/// It makes a kernel width in the data's own unit. Cached.
double distance_quantile(const Features& features, double fraction, const Context& context);

/// Dense RBF features of every row, on at most `landmarks` sampled rows. The transform is a
/// Nystroem. The result is cached, and does not depend on the seed.
Transformed rbf_features(const Features& features, double width, std::size_t landmarks,
                         const Context& context);

}  // namespace semisup
