#include "launch.hpp"

#include <cstdlib>
#include <semisup/error.hpp>

#ifdef SEMISUP_WITH_MPI
#include <mpi.h>

#endif

namespace semisup::cli {
namespace {

/// Open MPI sets this in each process that it starts. Starting MPI without it would be slow.
bool under_mpirun() { return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr; }

}  // namespace

#ifdef SEMISUP_WITH_MPI

namespace {

class MpiTeam final : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return size_; }

  void sum(std::span<double> values) const override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
  }

  std::vector<std::string> gather(const std::string& bytes) const override {
    const int length = static_cast<int>(bytes.size());
    std::vector<int> lengths(size_);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<std::string> all;
    for (int member = 0; member < size_; ++member) {
      std::string& part = all.emplace_back(member == rank_ ? bytes : "");
      part.resize(lengths[member]);
      MPI_Bcast(part.data(), lengths[member], MPI_BYTE, member, MPI_COMM_WORLD);
    }
    return all;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

const Team& team() {
  static const Team alone;
  if (!under_mpirun()) return alone;
  static const MpiTeam launched;
  return launched;
}

void leave_team(int status) {
  if (!under_mpirun()) return;
  if (team().size() > 1 && status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}

#else

const Team& team() {
  static const Team alone;
  return alone;
}

void leave_team(int /*status*/) {}

#endif

void check_launch(bool command_shares_work) {
#ifndef SEMISUP_WITH_MPI
  if (under_mpirun()) throw OptionError("this build has no MPI; install Open MPI and build again");
#endif
  if (team().size() > 1 && !command_shares_work) {
    throw OptionError("only label, predict, compare and run can share their work under mpirun");
  }
}

}  // namespace semisup::cli
