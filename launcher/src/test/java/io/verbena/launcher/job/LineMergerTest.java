package io.verbena.launcher.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LineMergerTest {
  private static final Duration ENDLESS = Duration.ofDays(1);

  private final ByteArrayOutputStream sink = new ByteArrayOutputStream();

  private LineMerger merger(Duration patience) {
    return new LineMerger(Channels.newChannel(sink), patience, Assertions::fail);
  }

  private static void write(LineMerger.Source source, String text) throws InterruptedException {
    source.write(text.getBytes(ISO_8859_1), text.length());
  }

  private String shown() {
    return sink.toString(ISO_8859_1);
  }

  private void awaitShown(String text) throws InterruptedException {
    while (!shown().equals(text)) {
      assertThat(text).startsWith(shown());
      Thread.sleep(5);
    }
  }

  @Test
  void othersWaitForTheEndOfALineThatIsShowing() throws InterruptedException {
    LineMerger merger = merger(ENDLESS);
    LineMerger.Source first = merger.newSource(false);
    write(first, "half");
    awaitShown("half");
    write(merger.newSource(false), "other\n");
    write(first, " and half\nnext");
    assertThat(shown()).startsWith("half and half\nother\n");
  }

  @Test
  void aLineThatNeverEndsHoldsOthersUpOnlyOnce() throws InterruptedException {
    LineMerger merger = merger(Duration.ofMillis(100));
    LineMerger.Source dots = merger.newSource(false);
    LineMerger.Source lines = merger.newSource(false);
    write(dots, ".");
    awaitShown(".");
    write(lines, "one\n");
    awaitShown(".one\n");
    write(dots, ".");
    awaitShown(".one\n.");
    write(lines, "two\n");
    assertThat(shown()).isEqualTo(".one\n.two\n");
  }

  @Test
  void aPromptShowsEvenWhileAnotherLineIsOpen() throws InterruptedException {
    LineMerger merger = merger(Duration.ofMillis(100));
    write(merger.newSource(false), "working");
    awaitShown("working");
    write(merger.newSource(true), "name? ");
    awaitShown("workingname? ");
  }

  @Test
  void anEndlessLineIsNotHoarded() throws InterruptedException {
    LineMerger.Source source = merger(ENDLESS).newSource(false);
    byte[] chunk = new byte[1 << 16];
    for (int written = chunk.length; written < 4 * LineMerger.HELD_BYTES; written += chunk.length) {
      source.write(chunk, chunk.length);
      assertThat(written - sink.size()).isLessThan(LineMerger.HELD_BYTES);
    }
  }

  @Test
  void theLaunchersMessageComesLastOnALineOfItsOwn() throws InterruptedException {
    LineMerger merger = merger(ENDLESS);
    LineMerger.Source source = merger.newSource(false);
    write(source, "tail");
    source.end();
    merger.finish("message\n".getBytes(ISO_8859_1));
    assertThat(shown()).isEqualTo("tail\nmessage\n");
  }

  @Test
  void linesOfAnyLengthCutAnywhereStayWholeAndInOrder() throws Exception {
    LineMerger merger = merger(ENDLESS);
    List<String> texts = new ArrayList<>();
    List<Callable<Void>> writers = new ArrayList<>();
    for (int rank = 0; rank < 4; rank++) {
      Random random = new Random(rank);
      StringBuilder text = new StringBuilder();
      for (int line = 0; line < 300; line++) {
        int length = line % 100 == 50 ? 2 * LineMerger.HELD_BYTES : 1 + random.nextInt(200);
        text.repeat('a' + rank, length).append('\n');
      }
      texts.add(text.toString());
      LineMerger.Source source = merger.newSource(rank == 0);
      writers.add(
          () -> {
            for (int at = 0, end; at < text.length(); at = end) {
              end = Math.min(text.length(), at + 1 + random.nextInt(1 << random.nextInt(17)));
              write(source, text.substring(at, end));
              Thread.sleep(random.nextInt(400) == 0 ? 70 : 0);
            }
            source.end();
            return null;
          });
    }
    try (ExecutorService pool = Executors.newCachedThreadPool()) {
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    }
    merger.finish(new byte[0]);
    for (String text : texts) {
      List<String> own = shown().lines().filter(line -> line.indexOf(text.charAt(0)) >= 0).toList();
      assertThat(own.equals(text.lines().toList())).as("lines of %s", text.charAt(0)).isTrue();
    }
  }
}
