#include <barrier>
#include <future>
#include <semisup/job.hpp>

#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

struct Meeting {
  std::barrier<> barrier{2};
  std::array<std::string, 2> parts;
  std::atomic<bool> someone_left = false;
};

/// One of two threads. The second stands for a processor that rounds far worse: the long sums that
/// it gets are noisy, so by its own figures it would never converge.
class UnlikeMember final : public Team {
 public:
  UnlikeMember(Meeting& meeting, std::size_t rank) : meeting_(meeting), rank_(rank) {}
  ~UnlikeMember() override {
    meeting_.someone_left = true;
    meeting_.barrier.arrive_and_drop();
  }
  UnlikeMember(const UnlikeMember&) = delete;
  UnlikeMember& operator=(const UnlikeMember&) = delete;

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return 2; }

  std::vector<std::string> gather(const std::string& bytes) const override {
    meeting_.parts.at(rank_) = bytes;
    meeting_.barrier.arrive_and_wait();
    if (meeting_.someone_left) throw Error("the other member has left");
    std::vector<std::string> all(meeting_.parts.begin(), meeting_.parts.end());
    meeting_.barrier.arrive_and_wait();
    return all;
  }

  void sum(std::span<double> values) const override {
    const std::string other =
        gather({reinterpret_cast<const char*>(values.data()), values.size_bytes()})[1 - rank_];
    if (other.size() != values.size_bytes()) throw Error("the members are out of step");
    const arma::vec theirs(reinterpret_cast<const double*>(other.data()), values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] += theirs[i];
      const bool is_rounded = values.size() > 2 && values[i] != std::round(values[i]);
      if (rank_ == 1 && is_rounded) values[i] *= 1 + 1e-7 * std::sin(++rounded_);
    }
  }

 private:
  Meeting& meeting_;
  std::size_t rank_;
  mutable double rounded_ = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(members_that_round_differently_stop_together, Sharded) {
  const LearnerPtr em = make_learner("em:unlabeled-weight=1,tolerance=1e-8,accelerate=false");
  const arma::mat rows = generate("gaussians", {.rows = 6000, .dimensions = 5}).features.dense();
  const std::filesystem::path file = put("rows.npy", npy_of(rows));
  Meeting meeting;
  const auto fit = [&](std::size_t rank) {
    const UnlikeMember member(meeting, rank);
    return label(file,
                 {.method = em,
                  .scale = Scale::none,
                  .reading = {.label_files = {labels}},
                  .host = {.team = &member}},
                 {.threads = 1})
        .fit();
  };
  auto second = std::async(std::launch::async, fit, 1);
  const Summary first = fit(0).summary;
  BOOST_TEST(first.iterations > 2U);
  BOOST_TEST(second.get().summary.objective == first.objective);
}

}  // namespace semisup::testing
