#include "methods/pencil_stable/model.hpp"

#include "harness/core/error.hpp"

namespace phenoproof::stable {
namespace {

// Names every part once, for both directions. `visit` may resize a list before its items are visited.
template <class Visit>
void visit_parts(StableModel& model, Visit visit) {
  const auto each = [&](const std::string& name, auto& items, const auto& visit_item) {
    size_t count = items.size();
    visit(name + "_count", count);
    items.resize(count);
    for (size_t k = 0; k < count; ++k) visit_item(fmt::format("{}{}_", name, k), items[k]);
  };
  const auto reading = [&](const std::string& name, Reading& own) {
    visit(name + "slopes", own.slopes);
    visit(name + "intercept", own.intercept);
    visit(name + "held_out", own.held_out);
    visit(name + "correlation", own.correlation);
  };
  visit("axes", model.map.axes);
  visit("landmarks", model.map.landmarks);
  visit("links", model.map.links);
  visit("partitions", model.partitions);
  visit("least_effect", model.least_effect);
  visit("centre", model.centre);
  visit("spread", model.spread);
  visit("units_are_samples", model.units_are_samples);
  each("field", model.fields, [&](const std::string& name, AbundanceField& field) {
    visit(name + "effects", field.effects);
    visit(name + "strengths", field.strengths);
  });
  each("region", model.regions, [&](const std::string& name, Region& region) {
    visit(name + "partition", region.partition);
    visit(name + "cluster", region.cluster);
    visit(name + "output", region.output);
    reading(name, region.reading);
  });
  each("score", model.scorers, [&](const std::string& name, Scorer& scorer) {
    reading(name + "abundance_", scorer.by_abundance);
    reading(name + "expression_", scorer.by_expression);
    visit(name + "correlation", scorer.correlation);
    visit(name + "deviation", scorer.deviation);
  });
}

Array as_array(double number) { return {{}, {number}}; }
Array as_array(const Numbers& numbers) { return {{}, numbers}; }

Array as_array(const FloatMatrix& matrix) { return {{matrix.rows(), matrix.columns()}, matrix.values()}; }

Array as_array(const std::vector<Indices>& rows) {
  Array array{{rows.size(), rows.empty() ? 0 : rows[0].size()}, {}};
  for (const Indices& row : rows) array.values.append_range(row);
  return array;
}

template <class Number>
void read_array(const Array& array, Number& number) {
  number = static_cast<Number>(array.values.at(0));
}
void read_array(const Array& array, Numbers& numbers) { numbers = array.values; }

void read_array(const Array& array, FloatMatrix& matrix) {
  matrix = FloatMatrix(array.shape.at(0), array.shape.at(1), array.values);
}

void read_array(const Array& array, std::vector<Indices>& rows) {
  const size_t width = array.shape.at(1);
  for (size_t i = 0; i < array.shape[0]; ++i)
    rows.emplace_back(array.values.data() + i * width, array.values.data() + (i + 1) * width);
}

bool is_whole(const StableModel& model, size_t genes, size_t outputs) {
  const size_t landmarks = model.map.landmarks.rows();
  const auto all = [](const auto& items, const auto& test) { return std::ranges::all_of(items, test); };
  return model.map.axes.rows() == genes && model.map.axes.columns() == model.map.landmarks.columns() &&
         landmarks > 0 && model.map.links.size() == landmarks && model.fields.size() == outputs &&
         model.scorers.size() == outputs &&
         all(model.map.links,
             [&](const Indices& links) {
               return all(links, [&](uint32_t other) { return other < landmarks; });
             }) &&
         all(model.partitions, [&](const Indices& clusters) { return clusters.size() == landmarks; }) &&
         all(model.fields,
             [&](const AbundanceField& field) {
               return field.effects.size() == landmarks && field.strengths.size() == landmarks;
             }) &&
         all(model.regions,
             [&](const Region& region) {
               return region.partition < model.partitions.size() && region.output < outputs &&
                      region.reading.slopes.size() == genes;
             }) &&
         all(model.scorers, [&](const Scorer& scorer) {
           return scorer.by_abundance.slopes.size() == landmarks &&
                  scorer.by_expression.slopes.size() <= genes;
         });
}

}  // namespace

std::map<std::string, Array> to_arrays(StableModel model) {
  std::map<std::string, Array> arrays;
  visit_parts(model, [&](const std::string& name, const auto& part) { arrays[name] = as_array(part); });
  return arrays;
}

StableModel from_arrays(const std::map<std::string, Array>& arrays, size_t genes, size_t outputs) {
  StableModel model;
  visit_parts(model, [&](const std::string& name, auto& part) {
    if (!arrays.contains(name)) throw InputError("the model lacks its array '{}'.", name);
    read_array(arrays.at(name), part);
  });
  if (!is_whole(model, genes, outputs)) throw InputError("the model is damaged.");
  return model;
}

}  // namespace phenoproof::stable
