#include "harness/download/download.hpp"

#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/study/download_spec.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/web_server.hpp"

namespace phenoproof {
namespace {

// An example of FIPS 180-2.
const std::string kAbc = "abc";
const std::string kAbcHash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

class Downloads : public testing::Test {
 protected:
  Downloads() {
    for (const auto& [name, value] : {std::pair("no_proxy", "*"), std::pair("PHENOPROOF_OFFLINE", ""),
                                      std::pair("XDG_CACHE_HOME", cache_.path().c_str())}) {
      if (const char* earlier = std::getenv(name)) environment_[name] = earlier;
      environment_.try_emplace(name, "");
      setenv(name, value, 1);
    }
  }
  ~Downloads() override {
    for (const auto& [name, value] : environment_) setenv(name.c_str(), value.c_str(), 1);
  }

  std::string fault_of(const WebServer& server, int attempts = 3) const {
    return error_of([&] {
      download(server.url(), kAbcHash, cache_ / "abc.txt",
               {.attempts = attempts, .first_pause = {}, .patience = std::chrono::seconds(1)});
    });
  }

  Names kept_files() const {
    Names names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(cache_.path())) {
      if (!entry.is_directory()) names.push_back(entry.path().filename());
    }
    return distinct(names);
  }

  std::string pin(const std::string& path, const WebServer& server, const std::string& bytes) const {
    const Scratch other;
    return fmt::format("path: {}, url: '{}', sha256: {}", path, server.url(path),
                       sha256_of(other.write("file", bytes)));
  }

  static std::string cells() {
    const Scratch other;
    write_h5ad(
        other / "cells.h5ad",
        simulate_cohort({.patients = 6, .cells = 120, .genes = 100, .depth = 200, .responder_share = 0.5}));
    return read_file(other / "cells.h5ad");
  }

  void write_study(const std::string& source, const std::string& rest = "methods: {random: {}}") const {
    folder_.write("study.yaml", fmt::format("cohorts:\n  main: {{{}, sample: sample, embedding: none, "
                                            "outcome: {{column: response, positive: R}}}}\n"
                                            "replicates: 1\nbootstrap: 0\n{}\n",
                                            source, rest));
  }

  std::string shell(const std::string& command, int status) const {
    const CommandResult result = run_shell(folder_, command);
    EXPECT_EQ(result.status, status) << result.output;
    return result.output;
  }

  Scratch cache_;
  Scratch folder_;
  Record environment_;
  const std::string run_ = "phenoproof run study.yaml --out out";
};

TEST_F(Downloads, FollowRedirectsAndRepeatWhatMayPass) {
  const WebServer server({Reply::cut_short(kAbc),
                          {"HTTP/1.0 200 OK\r\n\r\nab"},
                          Reply::with_status(503),
                          Reply::with_status(302, "/moved"),
                          Reply::with_body(kAbc)});
  EXPECT_EQ(fault_of(server, 4), "(no error)");
  EXPECT_EQ(read_file(cache_ / "abc.txt"), kAbc);
  EXPECT_THAT(kept_files(), ElementsAre("abc.txt"));
}

TEST_F(Downloads, ThatFailSayWhyAndLeaveNothing) {
  const std::string local = "file://" + folder_.write("abc", kAbc).string();
  for (const auto& [reply, fault, requests] : std::vector<std::tuple<Reply, std::string, size_t>>{
           {Reply::with_body("abd"), "not " + kAbcHash, 1},
           {Reply::with_status(404), "answered 404", 1},
           {Reply::with_status(500), "answered 500", 3},
           {Reply::cut_short(kAbc), "remaining", 3},
           {Reply::with_status(302, "/again"), "redirects", 11},
           {Reply::with_status(302, local), "other than http or https", 1}}) {
    const WebServer server({reply});
    EXPECT_THAT(fault_of(server), HasSubstr(fault));
    EXPECT_EQ(server.requests(), requests) << fault;
    EXPECT_THAT(kept_files(), IsEmpty());
  }
}

TEST_F(Downloads, BringAMatrixAndItsListsTogether) {
  const std::string matrix = "%%MatrixMarket matrix coordinate integer general\n3 2 2\n1 1 5\n3 2 1\n";
  const std::string barcodes = "AAAC-1\nAAAG-1\n";
  const std::string features = "CD3E\nIL7R\nGZMB\n";
  const WebServer server({Reply::with_body(matrix), Reply::with_body(barcodes), Reply::with_body(features)});
  const Setting study = parse_yaml(
      fmt::format("downloads: [{{{}}}, {{{}}}, {{{}}}, {{{}}}]", pin("GSE1/GSM2_matrix.mtx", server, matrix),
                  pin("GSE1/GSM2_barcodes.tsv", server, barcodes),
                  pin("GSE1/GSM3_barcodes.tsv", server, "never wanted"),
                  pin("GSE1/GSM2_features.tsv", server, features)),
      "study");
  InputFiles files(folder_.path());
  files.allow_downloads(pinned_files(study), {});
  const Dataset read = MatrixFolder(files.find(Setting::scalar("", "GSE1/GSM2_"))).read();
  EXPECT_EQ(dense_from(Matrix(read.matrix)), (Dense{{5, 0, 0}, {0, 0, 1}}));
  EXPECT_THAT(read.genes, ElementsAre("CD3E", "IL7R", "GZMB"));
  EXPECT_EQ(server.requests(), 3);
}

TEST_F(Downloads, GiveUpOnAStalledServer) {
  EXPECT_THAT(fault_of(WebServer({Reply::cut_short(kAbc, true)}), 1), HasSubstr("too slow"));
  EXPECT_THAT(kept_files(), IsEmpty());
}

TEST_F(Downloads, HappenOnceEvenForTwoRunsAndAgainIfDamaged) {
  const std::string bytes = cells();
  const WebServer server({Reply::with_body(bytes)});
  write_study("path: {" + pin("../data/cells.h5ad", server, bytes) + "}");
  EXPECT_THAT(shell(run_ + " --dry-run", 0), AllOf(HasSubstr("would download"), HasSubstr(server.url(""))));
  EXPECT_TRUE(server.requests() == 0 && is_empty(cache_.path()));
  shell(fmt::format("{0}1 & {0}2 && wait $!", run_), 0);
  EXPECT_THAT(shell(run_ + " --dry-run", 0), HasSubstr("Plan"));
  EXPECT_EQ(server.requests(), 1U);
  EXPECT_THAT(kept_files(), ElementsAre("cells.h5ad"));
  EXPECT_FALSE(exists(folder_ / "../data/cells.h5ad"));
  EXPECT_THAT(read_file(folder_ / "out1/provenance.json"),
              AllOf(HasSubstr(server.url("")), HasSubstr(cache_.path().string())));
  EXPECT_THAT(shell("truncate -s 9 $XDG_CACHE_HOME/phenoproof/downloads/*/* && " + run_, 0),
              HasSubstr("Downloading"));
}

TEST_F(Downloads, LeaveNothingOnAnInterruptOrAFullDisk) {
  const std::string bytes = cells();
  const WebServer server({Reply::cut_short(bytes, true), Reply::with_body(bytes)});
  write_study(pin("cells.h5ad", server, bytes));
  const std::string once_begun =
      "until [ -s $XDG_CACHE_HOME/*/*/*/.*.part ]; do sleep 0.01; done; kill -INT $$";
  shell(fmt::format("sh -c '({}) & exec env --default-signal=INT {}'; exit $?", once_begun, run_), 130);
  EXPECT_THAT(kept_files(), IsEmpty());
  EXPECT_THAT(shell("ulimit -f 8; " + run_, 2), HasSubstr("cannot write in"));
  EXPECT_THAT(kept_files(), IsEmpty());
}

TEST_F(Downloads, ThatFailLeaveAPapersClaimsWithoutData) {
  const WebServer server({Reply::with_status(404)});
  write_study(pin("cells.h5ad", server, kAbc),
              "methods: {random: {}}\nexpect: [{source: Figure 1, method: random, metric: auc, value: 0.5, "
              "tolerance: 0.1}]");
  EXPECT_THAT(shell(run_, 2), HasSubstr("answered 404"));
  EXPECT_EQ(read_records(folder_ / "out/expectations.csv", {{"outcome", "data missing"}}).size(), 1U);
  EXPECT_THAT(shell("PHENOPROOF_OFFLINE=1 " + run_, 2), HasSubstr("PHENOPROOF_OFFLINE is set"));
  EXPECT_EQ(server.requests(), 1U);
}

TEST_F(Downloads, NeverReplaceALocalFile) {
  const WebServer server({Reply::with_body(kAbc)});
  const std::string bytes = cells();
  write_study(pin("cells.h5ad", server, kAbc));
  folder_.write("cells.h5ad", bytes);
  EXPECT_THAT(shell(run_, 2), HasSubstr("is not the file that the study means"));
  shell("cp cells.h5ad other.h5ad && " + run_ + " --set cohorts.main.path=other.h5ad", 0);
  write_study(pin("cells.h5ad", server, bytes));
  shell(run_, 0);
  EXPECT_EQ(server.requests(), 0U);
}

TEST_F(Downloads, ServeASheetsFilesAGeneListAndPredict) {
  const Names bodies{"file,site\ncells.h5ad,north\n", cells(), "symbol,prev_symbol\nIL7R,OLD7\n",
                     "OLD7\nCCR7\n"};
  const WebServer server({Reply::with_body(bodies[0]), Reply::with_body(bodies[1]),
                          Reply::with_body(bodies[2]), Reply::with_body(bodies[3]),
                          Reply::with_body(bodies[2])});
  write_study(fmt::format("files: {{sheet: {{{}}}}}, former_symbols: {{{}}}",
                          pin("data/sheet.csv", server, bodies[0]), pin("renames.csv", server, bodies[2])),
              fmt::format("methods: {{signature: {{score: mean, up: {{{}}}}}}}\ndownloads: [{{{}}}]",
                          pin("genes", server, bodies[3]), pin("data/cells.h5ad", server, bodies[1])));
  shell(run_, 0);
  EXPECT_THAT(kept_files(), ElementsAre("cells.h5ad", "genes", "renames.csv", "sheet.csv"));
  EXPECT_THAT(read_file(folder_ / "out/summary.md"), HasSubstr("2 of 2 genes used"));
  // New cells may have the name of a pinned file.
  shell(
      "rm -r $XDG_CACHE_HOME/phenoproof && phenoproof simulate --out data/cells.h5ad --cells 200 --genes 100 "
      "&& "
      "phenoproof predict out data/cells.h5ad",
      0);
  EXPECT_THAT(kept_files(), ElementsAre("renames.csv"));
}

TEST(PinnedPaths, LeaveTheStudyAsIfItsPathsWerePlain) {
  const std::string study = R"(
cohorts:
  model: {path: a@}
  b: {path: <b>, metadata: [{path: c@, key: id}, {path: <d>}], former_symbols: <e>, clones: {contigs: <f>}}
  c: {files: [{path: g@}, {path: <h>, sample: A, views: {imputed: <i>}}], clones: {contigs: {A: <j>}}}
  d: {files: {sheet: k@, path: column}, views: {imputed: <l>}}
prepare: [{annotate: {markers: <m>}}, {annotate: {reference: {path: n@}}}, {deconvolve: {signatures: <o>}}]
cross_validation: {splits: <p>, holdout: {path: q@, column: part}}
methods: {signature: {up: {path: r@}, down: [{path: s@, set: S}]}}
)";
  std::string plain;
  std::string pinned;
  for (size_t i = 0; i < study.size(); ++i) {
    const std::string keys = fmt::format(", url: 'http://127.0.0.1/{}', sha256: {}", i, kAbcHash);
    pinned += study[i] == '<'   ? "{path: "
              : study[i] == '>' ? keys + "}"
              : study[i] == '@' ? keys
                                : study.substr(i, 1);
    if (study[i] != '<' && study[i] != '>' && study[i] != '@') plain += study[i];
  }
  Setting gathered = parse_yaml(pinned, "study.yaml");
  gather_downloads(gathered);
  EXPECT_EQ(pinned_files(gathered).size(), 19U);
  gathered.erase("downloads");
  EXPECT_EQ(gathered.canonical(), parse_yaml(plain, "study.yaml").canonical());
}

TEST(PinnedPaths, AreCheckedBeforeAnythingIsFetched) {
  const std::string hash = ", sha256: " + kAbcHash;
  const std::string url = ", url: 'http://127.0.0.1/a'";
  for (const auto& [entries, message] :
       Record{{"{path: a" + url + "}", "needs the file's 'sha256'"},
              {"{path: a" + url + ", sha256: ../..}", "expected 64 hexadecimal digits"},
              {"{path: a, url: 'file:///a'" + hash + "}", "http:// or https://"},
              {fmt::format("{{path: a/..{}{}}}", url, hash), "ends in a file's name"},
              {"{path: a" + hash + "}, {path: ./a, sha256: " + std::string(64, '0') + "}",
               "two different hashes"},
              {fmt::format("{{path: a{0}{1}}}, {{path: b{0}{1}}}", url, hash), "has the url of 'a'"}})
    EXPECT_THAT(refusal_of(kSmallStudy, {fmt::format("downloads=[{}]", entries)}), HasSubstr(message));
}

}  // namespace
}  // namespace phenoproof
