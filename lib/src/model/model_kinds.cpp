#include "model/blend_model.hpp"
#include "model/forest_model.hpp"
#include "model/graph_model.hpp"
#include "model/kernel_model.hpp"
#include "model/kinds.hpp"
#include "model/linear_model.hpp"
#include "model/mixture_model.hpp"
#include "model/prepared_model.hpp"
#include "model/rest_model.hpp"
#include "model/share_model.hpp"
#include "model/student_model.hpp"
#include "model/subset_model.hpp"
#include "model/tempered_model.hpp"
#include "model/transformed_model.hpp"
#include "model/vote_model.hpp"

namespace semisup {

Record to_record(const Model& model) {
  const auto* recordable = dynamic_cast<const Recordable*>(&model);
  if (recordable == nullptr) throw Error("only the models of built-in methods can be saved");
  return recordable->record();
}

ModelPtr load_model(const Record& record) {
  return load_one_of<ModelPtr, BlendModel, ForestModel, GraphModel, KernelModel, LinearModel,
                     MixtureModel, RestModel, ShareModel, PreparedModel, StudentModel, SubsetModel,
                     TemperedModel, TransformedModel, VoteModel>(record);
}

}  // namespace semisup
