package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;

/** Every call that accesses a window, on one long. */
enum AccessCall {
  PUT("put"),
  TYPED_PUT("put"),
  GET("get"),
  TYPED_GET("get"),
  ACCUMULATE("accumulate"),
  GET_ACCUMULATE("getAccumulate"),
  FETCH_AND_OP("fetchAndOp"),
  COMPARE_AND_SWAP("compareAndSwap"),
  FETCH_AND_ADD("fetchAndAdd"),
  FETCH_AND_OP_LONG("fetchAndOpLong"),
  COMPARE_AND_SWAP_LONG("compareAndSwapLong"),
  ASYNC_PUT("put"),
  ASYNC_GET("get"),
  ASYNC_ACCUMULATE("accumulate"),
  ASYNC_GET_ACCUMULATE("getAccumulate");

  private final String method;

  AccessCall(String method) {
    this.method = method;
  }

  boolean givesRequest() {
    return name().startsWith("ASYNC");
  }

  /** Expects the call to be refused, and to leave its buffer alone. */
  void expectRefused(
      Communicator world, Window window, int target, long at, ErrorKind kind, Object... values) {
    long[] result = {77};
    expectFailure(world, kind, method, () -> run(window, target, at, Span.of(result)), values);
    assertThat(result).containsExactly(77);
  }

  /** Those that write would change a zero. */
  void run(Window window, int target, long at, Span result) {
    Span one = Span.of(new long[] {1});
    switch (this) {
      case PUT -> window.put(one, target, at);
      case TYPED_PUT -> window.put(one, target, at, LONG, 1);
      case GET -> window.get(result, target, at);
      case TYPED_GET -> window.get(result, target, at, LONG, 1);
      case ACCUMULATE -> window.accumulate(one, target, at, Op.SUM);
      case GET_ACCUMULATE -> window.getAccumulate(one, result, target, at, Op.SUM);
      case FETCH_AND_OP -> window.fetchAndOp(one, result, target, at, Op.SUM);
      case COMPARE_AND_SWAP -> window.compareAndSwap(Span.of(new long[1]), one, result, target, at);
      case FETCH_AND_ADD -> window.fetchAndAdd(target, at, 1);
      case FETCH_AND_OP_LONG -> window.fetchAndOpLong(target, at, 1, Op.MAX);
      case COMPARE_AND_SWAP_LONG -> window.compareAndSwapLong(target, at, 0, 1);
      case ASYNC_PUT -> window.async().put(one, target, at);
      case ASYNC_GET -> window.async().get(result, target, at);
      case ASYNC_ACCUMULATE -> window.async().accumulate(one, target, at, Op.SUM);
      case ASYNC_GET_ACCUMULATE -> window.async().getAccumulate(one, result, target, at, Op.SUM);
    }
  }
}
