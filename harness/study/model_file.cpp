#include "harness/study/model_file.hpp"

#include "harness/io/hdf5.hpp"

namespace phenoproof {

namespace {

// In the order of WholeMatrix.
const Names kWholeMatrixNames{"no", "alone", "with_sample_means", "with_sample_sums"};

}  // namespace

void write_model(const Path& path, const SavedModel& saved) {
  const Fitted& fitted = saved.fitted;
  const Hdf5Object file = Hdf5Object::create(path);
  file.set_attribute("phenoproof_model", std::to_string(kModelFormat));
  file.set_attribute("method", saved.method);
  file.set_attribute("outcome", kOutcomeKindNames[static_cast<size_t>(fitted.type.kind)]);
  if (fitted.type.kind == OutcomeKind::two_classes)
    file.set_attribute("positive", fitted.type.classes[fitted.type.positive]);
  file.set_attribute("values", name_of(fitted.preprocessing.scale));
  file.set_flag("pseudobulk", fitted.pooled);
  file.set_attribute("whole_matrix", kWholeMatrixNames[static_cast<size_t>(fitted.whole)]);
  file.add_dataset("other_names", fitted.preprocessing.other_names);
  file.set_flag("standardise", fitted.preprocessing.standardise);
  file.add_dataset("classes", fitted.type.classes);
  file.add_dataset("features", fitted.type.features);
  file.add_dataset("columns", fitted.columns);
  file.add_dataset("views", fitted.views);
  file.add_dataset("genes", fitted.preprocessing.genes);
  file.add_dataset("means", fitted.preprocessing.scaling.means);
  file.add_dataset("deviations", fitted.preprocessing.scaling.deviations);
  const Hdf5Object arrays = file.add_group("arrays");
  for (const auto& [name, array] : fitted.model.arrays) arrays.add_dataset(name, array.values, array.shape);
  const Hdf5Object names = file.add_group("names");
  for (const auto& [name, values] : fitted.model.names) names.add_dataset(name, values);
  file.save();
}

SavedModel read_model(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  const auto attribute = [&](const std::string& name) { return list_some(file.attribute(name)); };
  if (attribute("phenoproof_model") != std::to_string(kModelFormat)) {
    throw InputError("{}: this is not a model of format {}. It may come from a later phenoproof.",
                     path.string(), kModelFormat);
  }
  Fitted fitted{
      .preprocessing = {file.child("genes").read_text(),
                        {file.child("means").read<double>(), file.child("deviations").read<double>()},
                        attribute("standardise") == "true"},
      .columns = file.child("columns").read_text(),
      .pooled = attribute("pseudobulk") == "true",
      .views = file.child("views").read_text()};
  const std::optional<size_t> scale = position_of(kScaleNames, attribute("values"));
  const std::optional<size_t> kind = position_of(kOutcomeKindNames, attribute("outcome"));
  const std::optional<size_t> whole = position_of(kWholeMatrixNames, attribute("whole_matrix"));
  const Names& others = fitted.preprocessing.other_names = file.child("other_names").read_text();
  const Scaling& scaling = fitted.preprocessing.scaling;
  if (!kind || !scale || !whole || (!others.empty() && others.size() != scaling.means.size()) ||
      scaling.means.size() != fitted.preprocessing.genes.size() ||
      scaling.deviations.size() != scaling.means.size()) {
    throw InputError("{}: the model is damaged.", path.string());
  }
  fitted.whole = static_cast<WholeMatrix>(*whole);
  fitted.preprocessing.scale = static_cast<Scale>(*scale);
  fitted.type = {static_cast<OutcomeKind>(*kind), file.child("classes").read_text()};
  fitted.type.positive = position_of(fitted.type.classes, attribute("positive")).value_or(1);
  fitted.type.features = file.child("features").read_text();
  for (const std::string& name : file.child("arrays").children()) {
    const Hdf5Object array = file.child("arrays").child(name);
    fitted.model.arrays[name] = {array.shape(), array.read<double>()};
  }
  for (const std::string& name : file.child("names").children())
    fitted.model.names[name] = file.child("names").child(name).read_text();
  return {attribute("method"), std::move(fitted)};
}

}  // namespace phenoproof
