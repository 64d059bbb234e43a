#pragma once

#include <semisup/problem.hpp>

namespace semisup {

/// classes × rows: 1 at each row's label, and all zero for an unlabeled row.
arma::mat one_hot(const Labels& labels);

/// The classes of the labeled rows, in the order of labeled_rows().
arma::uvec given_classes(const Labels& labels);

/// Each class's fraction of the labeled rows.
arma::vec label_shares(const Labels& labels);

/// Those of the rows whose weight is not 0.
arma::uvec counted_rows(const Problem& problem, const arma::uvec& rows);

/// The summed weight of each class's labeled rows.
arma::vec label_weights(const Problem& problem);

/// A user's problem, with weights that count rows. Whole numbers do so already. Any others, such as
/// shares or a survey's, are relative, and are scaled so that the mean labeled row counts 1.
Problem with_counting_weights(Problem problem);

}  // namespace semisup
