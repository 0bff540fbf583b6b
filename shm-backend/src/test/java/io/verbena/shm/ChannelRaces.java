package io.verbena.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** The channel under jcstress. An outcome that is not listed fails. */
public final class ChannelRaces {
  private static final int CAPACITY = 512;
  private static final int MAIL = 3;
  private static final int SLOT = 15;

  private ChannelRaces() {}

  /** Appends the next frame's word to a number, as a digit. */
  private static long append(long digits, Ends.End reader) {
    long word = reader.receive();
    return word == Ends.NOTHING ? digits : word == Ends.TORN ? Long.MIN_VALUE : 10 * digits + word;
  }

  @JCStressTest
  @Outcome(
      id = {"0", "1", "12", "123"},
      expect = ACCEPTABLE,
      desc = "whole and in order")
  @State
  public static class MailBetweenSlots {
    private final Ends ends = new Ends(CAPACITY);

    @Actor
    public void writer() {
      ends.low.send(1, SLOT);
      ends.low.send(2, MAIL);
      ends.low.send(3, MAIL);
    }

    @Actor
    public void reader(J_Result result) {
      for (int tries = 0; tries < 4; tries++) {
        result.r1 = append(result.r1, ends.high);
      }
    }
  }

  @JCStressTest
  @Outcome(id = "13, 24", expect = ACCEPTABLE, desc = "no mail is overwritten or lost")
  @State
  public static class MailBothWays {
    private final Ends ends = new Ends(CAPACITY);

    private static long talk(Ends.End end, long first, long second) {
      end.send(first, MAIL);
      long digits = append(0, end);
      end.send(second, MAIL);
      return append(digits, end);
    }

    @Actor
    public void low(JJ_Result result) {
      result.r2 = talk(ends.low, 1, 3);
    }

    @Actor
    public void high(JJ_Result result) {
      result.r1 = talk(ends.high, 2, 4);
    }

    @Arbiter
    public void rest(JJ_Result result) {
      result.r1 = append(append(result.r1, ends.high), ends.high);
      result.r2 = append(append(result.r2, ends.low), ends.low);
    }
  }

  @JCStressTest
  @Outcome(
      id = {"0, 12, 340", "1, 12, 345"},
      expect = ACCEPTABLE,
      desc = "reused only once read")
  @State
  public static class FullRing {
    private final Ends ends = new Ends(CAPACITY);

    public FullRing() {
      for (int value = 1; value <= 4; value++) {
        ends.low.send(value, SLOT);
      }
    }

    @Actor
    public void writer(JJJ_Result result) {
      result.r1 = ends.low.send(5, SLOT) ? 1 : 0;
    }

    @Actor
    public void reader(JJJ_Result result) {
      result.r2 = append(append(0, ends.high), ends.high);
    }

    @Arbiter
    public void rest(JJJ_Result result) {
      result.r3 = 10 * append(append(0, ends.high), ends.high) + ends.high.receive();
    }
  }
}
