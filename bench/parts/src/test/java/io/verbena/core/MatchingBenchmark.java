package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.parts.Part;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One message paired with its receive, in a queue of so many, each with a tag of its own. */
public class MatchingBenchmark extends Part {
  private static final int SOURCE = 1;

  @Param({"1", "2048"})
  public int depth;

  private final Matcher ofNamed = new Matcher();
  private final Matcher ofWildcards = new Matcher();
  private final Matcher ofMessages = new Matcher();
  private Receive[] named;
  private Receive[] wildcards;
  private Receive late;
  private Arrival[] messages;
  private int turn;

  @Setup
  public void fillQueues() {
    named = new Receive[depth];
    wildcards = new Receive[depth];
    messages = new Arrival[depth];
    late = new Receive(null);
    for (int tag = 0; tag < depth; tag++) {
      named[tag] = new Receive(null).aim(ofNamed, SOURCE, tag, 0);
      ofNamed.post(named[tag]);
      wildcards[tag] = new Receive(null).aim(ofWildcards, Communicator.ANY_SOURCE, tag, 0);
      ofWildcards.post(wildcards[tag]);
      messages[tag] = new Arrival();
      messages[tag].source = SOURCE;
      messages[tag].header = Frames.envelope(0, tag, 0);
      ofMessages.add(messages[tag]);
    }
  }

  @Benchmark
  public void posted() {
    matchAndPostAgain(ofNamed, named);
  }

  @Benchmark
  public void anySource() {
    matchAndPostAgain(ofWildcards, wildcards);
  }

  /** The message comes before its receive. */
  @Benchmark
  public void unexpected() {
    int tag = nextTag();
    Arrival found = ofMessages.post(late.aim(ofMessages, SOURCE, tag, 0));
    require(found == messages[tag], "the receive finds its message");
    ofMessages.add(found);
  }

  private void matchAndPostAgain(Matcher matcher, Receive[] receives) {
    int tag = nextTag();
    Receive found = matcher.match(SOURCE, tag);
    require(found == receives[tag], "the message finds its receive");
    matcher.post(found);
  }

  /** Up and down in turn, so that the one wanted is anywhere in its queue, and seldom first. */
  private int nextTag() {
    turn = turn + 1 == 2 * depth ? 0 : turn + 1;
    return turn < depth ? turn : 2 * depth - 1 - turn;
  }
}
