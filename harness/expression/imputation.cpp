#include "harness/expression/imputation.hpp"

#include "harness/expression/moments.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/quantile_scores.hpp"
#include "harness/expression/rate_model.hpp"
#include "harness/numerics/gamma_prior.hpp"
#include "harness/numerics/matrix_product.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostLearningCells = 5000;
constexpr double kLeastPredictorMean = 0.1;

// Each cell's library over the average one.
Numbers relative_library_sizes(const Matrix& counts) {
  Numbers sizes(counts.rows());
  parallel_blocks(counts.rows(), 1024, [&](const Block& block) {
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      counts.read(i, row);
      sizes[i] = std::accumulate(row.values.begin(), row.values.end(), 0.0);
    }
  });
  const double average = mean(sizes);
  for (double& size : sizes) size = size > 0 ? size / average : 0;
  return sizes;
}

class Saver {
 public:
  Saver(Matrix counts, const Random& random) : counts_(std::move(counts)), random_(random) {
    sizes_ = relative_library_sizes(counts_);
    means_ = summarise_columns<double>(counts_, [](double& sum, size_t, float count) { sum += count; });
    for (double& sum : means_) sum /= static_cast<double>(std::max<size_t>(counts_.rows(), 1));
    const Indices filled = indices_where(sizes_.size(), [&](size_t i) { return sizes_[i] > 0; });
    learning_ = pick(filled, random.child("cells").subset(filled.size(), kMostLearningCells));
    learning_counts_ = differences_from_background(counts_, learning_).transposed();
  }

  std::vector<Numbers> predicted_posteriors(const Indices& columns) const;
  /// Of every gene, worked out as a row is read. `known` stands in for `columns`, and must outlive the
  /// result.
  Profiles all_posteriors(const Indices& columns, const std::vector<Numbers>& known) const;

 private:
  /// Without predictors.
  std::vector<GammaPrior> plain_priors(const Indices& columns) const;
  /// The cells' sum of slopes . logs for each model.
  FloatMatrix predictor_sums(const Indices& predictors, const std::vector<RateModel>& models) const;

  Matrix counts_;
  Random random_;
  Numbers sizes_;
  Numbers means_;
  Indices learning_;
  /// Genes by learning cells.
  SparseRows learning_counts_;
};

std::vector<GammaPrior> Saver::plain_priors(const Indices& columns) const {
  const SizeBins bins(pick(sizes_, learning_));
  std::vector<GammaPrior> priors(columns.size());
  parallel_for(columns.size(), [&](size_t k) {
    SparseRow counts;
    learning_counts_.read(columns[k], counts);
    if (means_[columns[k]] > 0) priors[k] = bins.fit_prior(counts, means_[columns[k]]);
  });
  return priors;
}

FloatMatrix Saver::predictor_sums(const Indices& predictors, const std::vector<RateModel>& models) const {
  Indices used;
  for (const RateModel& model : models) append(used, model.slopes.columns);
  used = distinct(used);
  const Indices place = invert(used, predictors.size());
  FloatMatrix slopes(used.size(), models.size());
  for (size_t k = 0; k < models.size(); ++k) {
    for (size_t j = 0; j < models[k].slopes.size(); ++j)
      slopes.row(place[models[k].slopes.columns[j]])[k] = static_cast<float>(models[k].slopes.values[j]);
  }
  return multiply(log_normalised(counts_, Scale::counts, pick(predictors, used)), slopes);
}

std::vector<Numbers> Saver::predicted_posteriors(const Indices& columns) const {
  const Indices genes =
      indices_where(means_.size(), [&](size_t j) { return means_[j] >= kLeastPredictorMean; });
  const Indices own = pick(invert(genes, means_.size()), columns);
  const RatePredictors predictors(log_normalised(counts_.select_rows(learning_), Scale::counts, genes),
                                  pick(sizes_, learning_), random_.child("folds"));
  const Matrix by_gene(
      differences_from_background(counts_.select_columns(columns), all_indices(counts_.rows())).transposed());
  std::vector<GammaPrior> priors = plain_priors(columns);
  std::vector<RateModel> models(columns.size());
  std::vector<Numbers> values(columns.size());
  parallel_for(columns.size(), [&](size_t k) {
    values[k] = widened(by_gene).dense_row(k);
    const Numbers counts = pick(values[k], learning_);
    models[k] = learn_rate_model(predictors, counts, own[k]);
    if (!models[k].held_out.empty())
      priors[k] = fit_gamma_prior(counts, predictors.sizes, models[k].held_out);
  });
  const FloatMatrix sums = predictor_sums(genes, models);
  for (size_t k = 0; k < columns.size(); ++k) {
    for (size_t i = 0; i < sizes_.size(); ++i) {
      const double expected =
          models[k].held_out.empty() ? means_[columns[k]] : models[k].rate(sums.row(i)[k]);
      values[k][i] = priors[k].posterior_mean(values[k][i], sizes_[i], expected);
    }
  }
  return values;
}

Profiles Saver::all_posteriors(const Indices& columns, const std::vector<Numbers>& known) const {
  const Indices genes = all_indices(means_.size());
  const auto read = [this, columns, &known, genes, priors = plain_priors(genes)](size_t cell, Profile& row) {
    const std::vector<float> counts = counts_.dense_row(cell);
    row.columns = genes;
    row.values.resize(genes.size());
    for (size_t j = 0; j < genes.size(); ++j)
      row.values[j] = priors[j].posterior_mean(counts[j], sizes_[cell], means_[j]);
    for (size_t k = 0; k < columns.size(); ++k) row.values[columns[k]] = known[k][cell];
  };
  return {sizes_.size(), read, Numbers(genes.size())};
}

}  // namespace

std::vector<Numbers> saver_means(const Matrix& counts, const Indices& columns, const Random& random) {
  return Saver(counts, random).predicted_posteriors(columns);
}

std::vector<Numbers> imputed_view(const Matrix& counts, const Indices& patients, const Indices& columns,
                                  const Random& random) {
  const Saver saver(counts, random);
  const std::vector<Numbers> means = saver.predicted_posteriors(columns);
  const Profiles posteriors = saver.all_posteriors(columns, means);
  const std::vector<Indices> groups = group_positions(patients, distinct(patients).size());
  std::vector<Numbers> view(columns.size(), Numbers(counts.rows()));
  parallel_for(groups.size(), [&](size_t patient) {
    const Indices& cells = groups[patient];
    const std::vector<Numbers> scores = quantile_scores(posteriors.select_rows(cells), columns);
    for (size_t k = 0; k < columns.size(); ++k) {
      for (size_t i = 0; i < cells.size(); ++i) view[k][cells[i]] = scores[k][i];
    }
  });
  return view;
}

}  // namespace phenoproof
