package io.verbena.bench.results;

import static io.verbena.bench.results.Metric.BANDWIDTH;
import static io.verbena.bench.results.Metric.LATENCY;
import static io.verbena.bench.results.Metric.MESSAGE_RATE;
import static io.verbena.bench.results.Metric.OVERLAP;
import static io.verbena.bench.results.Metric.TIME;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import io.verbena.bench.Catalogue;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ResultFilesTest {
  @TempDir Path folder;

  @Test
  void versionOneOpens() throws IOException {
    Results results = ResultFiles.read(Samples.versionOne());
    assertThat(results.label()).isEqualTo("rack é");
    assertThat(results.date()).isEqualTo(Instant.parse("2027-01-04T12:00:00Z"));
    assertThat(results.machine().keySet()).containsExactly("Processor", "Hosts");
    assertThat(results.rows().getFirst())
        .isEqualTo(
            new Result(
                "latency",
                "",
                LATENCY,
                8,
                "arena",
                2,
                0.25,
                List.of(0.24, 0.25, 0.29),
                new Percentiles(0.2, 0.24, 0.3, 0.5, 2.5, 40, 100_000),
                0.75,
                true,
                45.0,
                Map.of("heapBytes", 16.0)));
    assertThat(results.pairs().getFirst().between(2, 0)).isEqualTo(6);
    assertThat(results.logGp()).containsExactly(new LogGpSample(8, 5, 2, 1, 2.5));
    assertThat(results.ratios().getFirst().rows().getFirst().value()).isEqualTo(2);
  }

  @Test
  void whatIsSavedIsVersionOne() throws IOException {
    JsonMapper mapper = new JsonMapper();
    assertThat(mapper.readTree(Json.of(ResultFiles.read(Samples.versionOne()))))
        .isEqualTo(mapper.readTree(Samples.versionOne()));
    Results odd = Samples.everywhere("\"\\\n\0 節");
    assertThat(Json.parse(Json.of(odd))).isEqualTo(odd);
  }

  @Test
  void keysOfALaterVerbenaArePassedOver() throws IOException {
    assertThat(
            ResultFiles.read(edit(Samples.versionOne(), "\"bytes\":", "\"new\": [1], \"bytes\":")))
        .isEqualTo(ResultFiles.read(Samples.versionOne()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 1       | "version": 2        | format version 2, and this Verbena reads up to 1
          "version": 1       | "version": "1"      | "version" must be a whole number
          verbena-bench      | other               | lacks the "format"
          "label":           | "title":            | label is missing
          "micros": 1.5      | "micros": -1        | /rows/4: micros must be more than zero, not -1.0
          "micros": 1.5      | "micros": "fast"    | /rows/4/micros cannot be "fast"
          "bytes": 1024,     | ''                  | /rows/1/bytes is missing
          "bytes": 1024      | "bytes": 1.5        | /rows/1/bytes cannot be 1.5
          "BANDWIDTH"        | "SPEED"             | /rows/2/metric cannot be "SPEED"
          "rows": [{         | "rows": [null, {    | /ratios/0: an element of rows is missing
          ["a", "a", "b"]    | ["a", "b"]          | /pairs/0: micros must have 2 rows of 2 times
          "settings":        | "machine":          | broken at line 8: Duplicate
          "Geometric mean 2. | "Geometric", mean   | broken at line
          """)
  void aMistakeInJsonIsNamed(String good, String bad, String message) throws IOException {
    refuse(edit(Samples.versionOne(), good, bad), message);
  }

  @Test
  void osuTablesOldAndNewShareAFile() throws IOException {
    Results results = ResultFiles.read(Samples.osu());
    assertThat(results.label()).isEqualTo("osu.txt");
    assertThat(results.library()).startsWith("OSU Micro-Benchmarks 5.6.3, ");
    assertThat(results.rows())
        .extracting(
            Result::benchmark, Result::variant, Result::metric, Result::bytes, Result::micros)
        .containsExactly(
            tuple("latency", "", LATENCY, 0L, 1.1),
            tuple("latency", "", LATENCY, 8L, 1.25),
            tuple("latency", "", LATENCY, 1048576L, 95.5),
            tuple("bibandwidth", "", BANDWIDTH, 1000L, 0.5),
            tuple("messagerate", "", MESSAGE_RATE, 1L, 0.25),
            tuple("bandwidth", "", BANDWIDTH, 4000L, 0.5),
            tuple("bandwidth", "", BANDWIDTH, 8000L, 0.8),
            tuple("latency", "table 2", LATENCY, 8L, 1.5),
            tuple("latency", "table 3", LATENCY, 8L, 1.75),
            tuple("alltoall", "", TIME, 4L, 3.5),
            tuple("barrier", "", TIME, 0L, 2.25),
            tuple("put", "", LATENCY, 8L, 0.05),
            tuple("iallreduce", "", OVERLAP, 4L, 6.0));
    assertThat(results.rows().getLast().extras()).containsEntry(Result.OVERLAP_PERCENT, 50.0);
  }

  @ParameterizedTest
  @CsvSource({
    "MPI Bi-Directional Bandwidth, osu_bibw",
    "MPI Multiple Bandwidth / Message Rate, osu_mbw_mr",
    "MPI Multi Latency, osu_multi_lat",
    "MPI Multi-threaded Latency, osu_latency_mt",
    "MPI-CUDA Latency, osu_latency",
    "One Sided MPI_Get latency, osu_get_latency",
    "MPI_Put Bandwidth, osu_put_bw",
    "MPI_Get_accumulate latency, osu_get_acc_latency",
    "MPI_Fetch_and_op latency, osu_fop_latency",
    "MPI_Compare_and_swap latency, osu_cas_latency",
    "MPI Broadcast Latency, osu_bcast",
    "MPI All-to-Allv Personalized Exchange Latency, osu_alltoallv",
    "MPI Reduce_scatter Latency, reducescatterv",
    "MPI Non-blocking Reduce_scatter_block Latency, osu_ireduce_scatter_block",
    "MPI Neighborhood Allgather Latency, osu_neighbor_allgather"
  })
  void osuTitlesGetTheNamesOfOurBenchmarks(String title, String program) {
    assertThat(OsuNames.of(title)).isEqualTo(Catalogue.named(program).name());
  }

  @ParameterizedTest
  @ValueSource(strings = {" 0: ", "[1,0]<stdout>:", "[0] ", "\t", "\033[1;32m"})
  void whatALauncherPutsBeforeEachLineIsDropped(String tag) throws IOException {
    String tagged = Files.readString(Samples.osu()).replaceAll("(?m)^", tag);
    assertThat(ResultFiles.read(Files.writeString(folder.resolve("osu.txt"), tagged)))
        .isEqualTo(ResultFiles.read(Samples.osu()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.25                          | 1,25         | line 5: '1,25' is not a number
          1.25                          | -1.25        | line 5: '-1.25' is not a number
          1.25                          | ''           | line 5: the heading has 2 columns, but this line has 1
          1048576                       | 1M           | line 6: '1M' is not a size
          Pass                          | Fail         | line 20: the benchmark's validation failed
          Latency (us)                  | Latency (ms) | line 3: none of these columns
          '# Size          Latency (us)'| ''           | line 4: a row comes before a heading
          OSU MPI Latency Test v5.6.3   | ''           | line 3: the table has no title
          OSU MPI Barrier Latency Test  | ''           | line 37: the table has no title
          """)
  void aMistakeInOsuTextIsNamed(String good, String bad, String message) throws IOException {
    refuse(edit(Samples.osu(), good, bad), message);
  }

  @Test
  void filesReadAlikeHoweverTheyWereSaved() throws IOException {
    for (Path sample : List.of(Samples.versionOne(), Samples.osu())) {
      String windows = "\ufeff" + Files.readString(sample).replace("\n", " \r\n");
      for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
        Path saved = Files.writeString(folder.resolve(sample.getFileName()), windows, charset);
        assertThat(ResultFiles.read(saved)).isEqualTo(ResultFiles.read(sample));
      }
    }
  }

  @Test
  void otherFilesAreRefused() throws IOException {
    Path file = folder.resolve("other");
    refuse(file, "no such file");
    refuse(folder, "a folder");
    refuse(Files.writeString(file, ""), "neither the JSON");
    refuse(Files.writeString(file, "size,latency\n8,1.5\n"), "neither the JSON");
    refuse(
        Files.writeString(file, "{\"format\": \"verbena-bench\", \"rows\": ["), "broken at line 1");
    refuse(Files.writeString(file, "{\"a\":".repeat(100_000)), "broken");
    refuse(Files.writeString(file, Files.readString(Samples.versionOne()), ISO_8859_1), "UTF-8");
    try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
      large.setLength(1L << 32);
    }
    refuse(file, "larger than 64 MiB");
  }

  private Path edit(Path sample, String good, String bad) throws IOException {
    assertThat(Files.readString(sample)).contains(good);
    return Files.writeString(folder.resolve("edited"), Files.readString(sample).replace(good, bad));
  }

  private static void refuse(Path file, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ResultFiles.read(file))
        .withMessageStartingWith("cannot read " + file + ": ")
        .withMessageContaining(message);
  }
}
