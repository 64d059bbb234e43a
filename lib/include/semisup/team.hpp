#pragma once

#include <cstddef>
#include <semisup/export.hpp>
#include <span>
#include <string>
#include <vector>

namespace semisup {

/// Processes that share one job. This class is a team of one; derive from it to work over MPI, as
/// the command line does. Every member makes the same calls in the same order, from one thread.
class SEMISUP_API Team {
 public:
  virtual ~Team() = default;

  /// This member's number, from 0.
  virtual std::size_t rank() const { return 0; }
  virtual std::size_t size() const { return 1; }

  /// Replaces each value by its sum over the members. All must get the same bits.
  virtual void sum(std::span<double> /*values*/) const {}

  /// Every member's bytes, in order of rank, for every member.
  virtual std::vector<std::string> gather(const std::string& bytes) const { return {bytes}; }
};

}  // namespace semisup
