package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Attribute;
import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Pending;
import io.verbena.Request;
import io.verbena.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What a communicator carries: its name, hints, attributes and error handler. */
final class AttributeCases {
  private AttributeCases() {}

  @Case(ranks = 1)
  static void namesAndHints(Communicator world) {
    try (Communicator original = world.duplicate()) {
      assertThat(world.name()).isNotEmpty().isNotEqualTo(world.self().name());
      assertThat(original.name()).isEmpty();
      original.setName("solver");
      assertThat(expectRefusal(ErrorKind.RANK, () -> original.send(Span.empty(), 1, 0)))
          .hasMessageContaining("solver");

      Map<String, String> hints = new HashMap<>(Map.of("a", "1", "b", "2"));
      original.setInfo(hints);
      hints.clear();
      original.setInfo(Map.of("b", "3"));
      Pending<Communicator> pending = original.duplicateAsync();
      original.setInfo(Map.of("c", "4"));
      try (Communicator copy = pending.get();
          Communicator part = original.split(0, 0)) {
        assertThat(copy.name()).isEmpty();
        assertThat(copy.info()).isEqualTo(Map.of("a", "1", "b", "3"));
        assertThat(part.info()).isEmpty();
      }
    }
  }

  @Case(ranks = 1)
  static void attributesAreCopiedAndDeleted(Communicator world) {
    List<String> deleted = new ArrayList<>();
    Attribute<String> copied =
        Attribute.named("copied", (_, value) -> value + "'", (_, value) -> deleted.add(value));
    Attribute<String> withheld =
        Attribute.named("withheld", (_, _) -> null, (_, value) -> deleted.add(value));
    Attribute<Integer> plain = Attribute.named("plain");
    try (Communicator original = world.duplicate()) {
      original.setAttribute(copied, "a");
      original.setAttribute(withheld, "b");
      original.setAttribute(plain, 5);
      assertThat(original.attribute(plain)).isEqualTo(5);
      assertThat(original.attribute(Attribute.<Integer>named("plain"))).isNull();
      Pending<Communicator> pending = original.duplicateAsync();
      original.setAttribute(copied, "c");
      try (Communicator early = pending.get();
          Communicator late = original.duplicate();
          Communicator part = original.split(0, 0)) {
        assertThat(early.attribute(copied)).isEqualTo("a'");
        assertThat(late.attribute(copied)).isEqualTo("c'");
        assertThat(late.attribute(withheld)).isNull();
        assertThat(late.attribute(plain)).isNull();
        assertThat(part.attribute(copied)).isNull();
        early.setAttribute(copied, null);
        assertThat(early.attribute(copied)).isNull();
      }
    }
    assertThat(deleted).containsExactly("a", "a'", "c'", "c", "b");
  }

  /** The usual way for a library to keep a communicator of its own on the caller's. */
  @Case
  static void callbacksMayCommunicate(Communicator world) {
    List<Long> sums = new ArrayList<>();
    Attribute<Communicator> inner =
        Attribute.named(
            "inner",
            (_, value) -> value.duplicate(),
            (owner, value) -> {
              sums.add(owner.allReduceLong(1, Op.SUM) + value.allReduceLong(10, Op.SUM));
              value.close();
            });
    try (Communicator outer = world.duplicate()) {
      outer.setAttribute(inner, outer.duplicate());
      try (Communicator copy = outer.duplicate()) {
        assertThat(copy.attribute(inner)).isNotSameAs(outer.attribute(inner));
        expectUsable(copy.attribute(inner));
      }
    }
    assertThat(sums).containsExactly(22L, 22L);
  }

  @Case
  static void callbacksThatThrow(Communicator world) {
    RuntimeException cause = new IllegalStateException("not now");
    List<String> deleted = new ArrayList<>();
    Communicator original = world.duplicate();
    original.setAttribute(
        Attribute.named("sound", (_, _) -> "copy", (_, value) -> deleted.add(value)), "original");
    original.setAttribute(
        Attribute.<String>named(
            "faulty",
            (_, _) -> {
              throw cause;
            },
            (_, _) -> {
              throw cause;
            }),
        "value");
    assertThatThrownBy(original::duplicate).isSameAs(cause);
    expectUsable(original);
    assertThatThrownBy(original::close).isSameAs(cause);
    original.close();
    assertThat(deleted).containsOnlyOnce("original");
    expectRefusal(ErrorKind.CLOSED, original::barrier);
  }

  @Case
  static void handlerHearsOfEachFailureOnce(Communicator world) {
    List<Object> heard = new ArrayList<>();
    Thread caller = Thread.currentThread();
    try (Communicator parent = world.duplicate()) {
      assertThat(parent.errorHandler()).isSameAs(ErrorHandler.THROW);
      parent.setErrorHandler(
          (communicator, failure) -> {
            heard.addAll(List.of(communicator, failure, Thread.currentThread()));
            communicator.barrier();
          });
      try (Communicator child = parent.split(0, 0)) {
        parent.setErrorHandler(ErrorHandler.THROW);
        int peer = 1 - child.rank();
        Span two = Span.of(new int[2]);
        Span one = Span.of(new int[1]);
        List<ThrowingCallable> mistakes =
            List.of(
                () -> child.send(one, 9, 0),
                () -> child.async().receive(one, 9, 0),
                () -> child.probe(9, 0),
                () -> child.broadcast(one, 9),
                () -> child.persistent().allReduce(one, Op.REPLACE),
                () -> child.allReduceDouble(1, Op.BITWISE_OR),
                () -> child.split(-9, 0),
                () -> child.sendReceive(two, peer, 0, one, peer, 0),
                () -> child.async().sendReceive(two, peer, 0, one, peer, 0).await(),
                () -> Request.waitAll(child.async().sendReceive(two, peer, 0, one, peer, 0)),
                () -> Request.waitAny(child.async().sendReceive(two, peer, 0, one, peer, 0)));
        for (ThrowingCallable mistake : mistakes) {
          heard.clear();
          assertThatThrownBy(mistake)
              .isInstanceOf(MpiException.class)
              .satisfies(failure -> assertThat(heard).containsExactly(child, failure, caller));
        }
        heard.clear();
        expectRefusal(ErrorKind.RANK, () -> parent.send(one, 9, 0));
        assertThat(heard).isEmpty();
      }
    }
  }

  @Case(ranks = 1)
  static void handlerMayThrowItsOwn(Communicator world) {
    try (Communicator copy = world.duplicate()) {
      copy.setErrorHandler(
          (_, failure) -> {
            throw new IllegalArgumentException(failure);
          });
      assertThatThrownBy(() -> copy.send(Span.empty(), 9, 0))
          .isInstanceOf(IllegalArgumentException.class)
          .hasCauseInstanceOf(MpiException.class);
      expectUsable(copy);
    }
  }
}
