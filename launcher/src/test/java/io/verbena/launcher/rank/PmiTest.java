package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.launcher.Fuzzer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real servers never say. They have their turn in the tests of whole jobs. */
class PmiTest {
  /** For rank 1 of 2, which joins, asks for a value of two pieces, and finishes. */
  private static final String REPLIES =
      """
      cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0
      cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024
      kvsname=job  cmd=my_kvsname
      cmd=appnum appnum=-1
      cmd=universe_size size=9
      cmd=put_result rc=0
      cmd=barrier_out
      cmd=get_result rc=0 value=z%s
      cmd=get_result value=(vector,(0,2,1))
      cmd=get_result rc=0 msg=success value=m61c3
      cmd=get_result rc=0 value=za9
      cmd=get_result rc=-1 msg=not_found value=unknown
      cmd=finalize_ack
      """
          .formatted("3031".repeat(32));

  /** Hands its text out a few bytes at a time, whatever it is asked. */
  private static final class Recording implements ByteChannel {
    private final ByteBuffer text;

    Recording(String text) {
      this.text = ByteBuffer.wrap(text.getBytes(ISO_8859_1));
    }

    @Override
    public int read(ByteBuffer target) {
      int count = Math.min(37, Math.min(target.remaining(), text.remaining()));
      for (int i = 0; i < count; i++) {
        target.put(text.get());
      }
      return count == 0 ? -1 : count;
    }

    @Override
    public int write(ByteBuffer source) {
      int count = source.remaining();
      source.position(source.limit());
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }

  private static String converse(String replies) throws IOException {
    PmiManager manager =
        new PmiManager(new PmiLine(new Recording(replies)), 1, 2, new BitSet(), "none");
    String seen =
        "%d %d %b %s %s"
            .formatted(
                manager.programNumber(),
                manager.universeSize(),
                manager.spansHosts(),
                manager.get(0, "key"),
                manager.get(0, "missing"));
    manager.finish();
    return seen;
  }

  @Test
  void readsFieldsInAnyOrderAndValuesInPieces() throws IOException {
    assertThat(converse(REPLIES)).isEqualTo("0 9 true aé null");
  }

  @ParameterizedTest
  @CsvSource({
    "put_result rc=0, put_result rc=-1, it refused 'put",
    "cmd=maxes, cmd=other, it answered 'get_maxes'",
    "vallen_max=1024, vallen_max=x, its vallen_max is not a number",
    "keylen_max=64, keylen_max=8, it cannot hold the key",
    "value=za9, value=za, garbled",
    "value=z3031, value=z, no secret",
    "cmd=finalize_ack, '', it answered 'finalize'"
  })
  void namesWhatTheServerGotWrong(String right, String wrong, String cause) {
    assertThatThrownBy(() -> converse(REPLIES.replace(right, wrong))).hasMessageContaining(cause);
  }

  @Test
  void anyRepliesGiveValuesOrAnError() {
    Fuzzer.run(
        List.of(REPLIES),
        List.of(" ", "=", "\n", "\0", "-", "m", "z", "999999999", "rc=1", "cmd=barrier_out\n"),
        32 << 20,
        replies -> {
          try {
            converse(replies);
            return true;
          } catch (IOException | UncheckedIOException e) {
            assertThat(e.getMessage()).matches("\\P{C}{10,400}");
            return false;
          }
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (vector,(0,1,1))                 | [0, 1, 2, 3, 4, 5]
          (vector,(0,2,1))                 | [0, 2, 4]
          (vector,(0,3,2))                 | [2, 3]
          (vector,(0,1,3),(1,1,1))         | [0, 1, 2, 4, 5]
          (vector,(0,999999999,999999999)) | [0, 1, 2, 3, 4, 5]
          (vector,(0,0,1))                 | []
          (vector)                         | []
          """)
  void findsTheRanksOnTheHostOfRankTwo(String mapping, String ranks) {
    assertThat(ProcessMapping.neighbours(mapping, 2, 6)).hasToString(ranks);
  }

  @Test
  void anyMappingPutsARankOnItsOwnHostOrSaysNothing() {
    Fuzzer.run(
        List.of("(vector,(0,2,4),(2,1,1))"),
        List.of("(", ")", ",", "0", "3", "999999999", ",(1,2,3)"),
        32 << 20,
        mapping -> {
          List<Integer> neighbours = ProcessMapping.neighbours(mapping, 7, 20);
          assertThat(neighbours.isEmpty() || neighbours.contains(7)).as(mapping).isTrue();
          return !neighbours.isEmpty();
        });
  }
}
