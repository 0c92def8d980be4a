#include "harness/io/text_matrix.hpp"

#include <array>
#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/io/matrix_rows.hpp"

namespace phenoproof {
namespace {

constexpr size_t kBytesInShare = size_t{1} << 18U;

// Consecutive rows, which one thread parses. A fault waits its turn, so that the first in the file is
// reported.
struct RowShare {
  std::vector<TextRecord> records;
  std::vector<MatrixRow> rows;
  NumberReader numbers;
  std::exception_ptr fault;
  /// How far into the file its rows reach.
  double reach = 1;
};

using RowBatch = std::vector<RowShare>;

class MatrixBuilder {
 public:
  MatrixBuilder(DelimitedReader& reader, const Indices& values, const Indices& others, MissingValues missing)
      : dataset{.matrix = SparseRows(values.size()), .genes = pick(reader.header(), values)},
        metadata(others.size()),
        numbers(fresh_numbers(reader)),
        reader_(reader),
        parser_(reader, values, missing) {}

  // While one batch is parsed, the next is read and the last is stored.
  void read_all() {
    const size_t shares = 4 * static_cast<size_t>(thread_count());
    std::array<RowBatch, 3> batches{RowBatch(shares), RowBatch(shares), RowBatch(shares)};
    fill(batches[1]);
    // A small file is not worth waking threads for.
    if (batches[1][1].records.empty()) {
      parse(batches[1][0]);
      return store(batches[1]);
    }
    for (size_t rounds_left = 3; rounds_left > 0; rounds_left -= ended_ ? 1 : 0) {
      parallel_for(shares + 2, [&](size_t task) {
        if (task == 0) return fill(batches[0]);
        if (task == 1) return store(batches[2]);
        parse(batches[1][task - 2]);
      });
      std::rotate(batches.begin(), batches.begin() + 2, batches.end());
    }
  }

  Dataset dataset;
  std::vector<Names> metadata;
  NumberReader numbers;

 private:
  // Spreadsheets write semicolons where the decimal mark is a comma.
  static NumberReader fresh_numbers(const DelimitedReader& reader) {
    return NumberReader(reader.separator() == ';');
  }

  void fill(RowBatch& batch) {
    for (RowShare& share : batch) {
      share.records.clear();
      try {
        for (size_t bytes = 0; bytes < kBytesInShare && !ended_;) {
          std::optional<TextRecord> record = reader_.next_record();
          ended_ = !record;
          if (record) bytes += share.records.emplace_back(std::move(*record)).text.size();
        }
      } catch (const InputError&) {
        share.fault = std::current_exception();
        ended_ = true;
      }
      share.reach = ended_ ? 1 : reader_.share_read();
    }
  }

  void parse(RowShare& share) const {
    share.numbers = fresh_numbers(reader_);
    share.rows.resize(share.records.size());
    try {
      for (size_t i = 0; i < share.rows.size(); ++i)
        parser_.parse(share.records[i], share.numbers, share.rows[i]);
    } catch (const InputError&) {
      share.fault = std::current_exception();
    }
  }

  void store(RowBatch& batch) {
    for (RowShare& share : batch) {
      if (share.fault) std::rethrow_exception(share.fault);
      if (share.rows.empty()) continue;
      numbers.add(share.numbers);
      for (MatrixRow& row : share.rows) {
        dataset.matrix.append(row.values);
        dataset.cells.push_back(row.name.empty() ? fmt::format("row{:07}", dataset.cells.size() + 1)
                                                 : std::move(row.name));
        for (size_t j = 0; j < metadata.size(); ++j) metadata[j].push_back(std::move(row.others[j]));
      }
      make_room(share.reach);
    }
  }

  // Growing to the likely size while the matrix is small spares copying it when it is large.
  void make_room(double reach) {
    const double likely = static_cast<double>(dataset.matrix.stored()) / std::max(reach, 0.01);
    if (reach == 1 || likely <= room_) return;
    room_ = 1.5 * likely;
    dataset.matrix.reserve(static_cast<size_t>(room_));
  }

  DelimitedReader& reader_;
  MatrixRowParser parser_;
  bool ended_ = false;
  double room_ = 0;
};

// A spreadsheet's sums would pass for a gene or a cell, and change every cell's normalisation.
void refuse_totals(const Names& names, const Path& path) {
  if (!names.empty() && position_of({"total", "totals", "sum", "grand total"}, lower_case(names.back()))) {
    throw InputError("{}: it ends with '{}', which looks like a sum of the other values. Remove it.",
                     path.string(), names.back());
  }
}

// Numbers can be names, as Entrez ids and donors 1.1 and 1.2 are, but not zeros that repeat or long decimals.
void refuse_values_as_names(const Names& names, std::string_view side, const Path& path) {
  NumberReader numbers;
  if (!std::ranges::all_of(names, [&](const std::string& name) { return numbers.read(name).has_value(); }))
    return;
  const auto is_zero = [&](const std::string& name) { return numbers.read(name) == 0.0; };
  const auto is_measured = [](const std::string& name) {
    return name.size() - std::min(name.find_first_of(".,"), name.size()) > 4;
  };
  if (std::ranges::count_if(names, is_zero) > 1 || std::ranges::any_of(names, is_measured)) {
    throw InputError("{}: its first {} holds values ({}) where names should be. Save it with its names.",
                     path.string(), side, list_some(names, 3));
  }
}

std::string run_together(const std::string& heading) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == ' ' || letter == '.'; });
  return name;
}

bool has_second_gene_names(const Names& header) {
  static const Names usual{"gene",   "geneid",     "genename",        "genesymbol",
                           "symbol", "hgncsymbol", "externalgenename"};
  return header.size() > 2 && position_of(usual, run_together(header[1]));
}

}  // namespace

bool names_follow_row_numbers(const Path& path) {
  DelimitedReader reader(path, Bytes::utf8);
  if (reader.header().size() < 3 || !reader.header()[0].empty()) return false;
  const bool named_as_ids =
      position_of({"id", "cell", "cellid", "sample", "sampleid", "patient", "patientid"},
                  run_together(reader.header()[1]))
          .has_value();
  NumberReader numbers;
  size_t rows = 0;
  for (; rows < 5 && reader.next(); ++rows) {
    const std::string_view name = reader.fields()[1];
    const double number = numbers.read(reader.fields()[0]).value_or(kMissing);
    if (number != std::floor(number) || means_missing(name) || (!named_as_ids && numbers.read(name)))
      return false;
  }
  return rows > 0;
}

Dataset read_text_matrix(const Path& path, const ChooseColumns& choose, MissingValues missing) {
  DelimitedReader reader(path, Bytes::utf8);
  if (choose) reader.require_certain_header();
  const Names& header = reader.header();
  const bool numbered = header[0].empty() && names_follow_row_numbers(path);
  const size_t name_columns = !choose && (numbered || has_second_gene_names(header)) ? 2 : 1;
  const Indices values =
      choose ? choose(header) : indices_where(header.size(), [&](size_t j) { return j >= name_columns; });
  const Indices value_position = invert(values, header.size());
  const Indices others = indices_where(header.size(), [&](size_t j) { return value_position[j] == kAbsent; });

  MatrixBuilder builder(reader, values, others, missing);
  builder.read_all();
  Dataset dataset = std::move(builder.dataset);
  builder.numbers.check_commas(path.string());
  // Beside chosen features, text that repeats is metadata like any other.
  if (numbered && others.size() > 1 && others[1] == 1 &&
      (!choose || Column(builder.metadata[1]).levels().size() == dataset.cells.size()))
    dataset.cells = builder.metadata[1];
  refuse_totals(dataset.cells, path);
  if (!choose) {
    refuse_totals(dataset.genes, path);
    refuse_values_as_names(dataset.genes, "row", path);
    refuse_values_as_names(dataset.cells, "column", path);
    if (has_second_gene_names(header)) dataset.other_names = std::move(builder.metadata[1]);
    return dataset;
  }
  for (size_t j = 0; j < others.size(); ++j) {
    if (!dataset.metadata.emplace(header[others[j]], Column(builder.metadata[j])).second) {
      throw InputError("{}: two columns are named '{}'.", path.string(), header[others[j]]);
    }
  }
  return dataset;
}

}  // namespace phenoproof
